//! The Jinja environment that Ansible sets up: its options and its filters.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Rest, ValueKind};
use minijinja::{AutoEscape, Environment, Error, State, UndefinedBehavior, Value, context};

use super::limits::charge;

/// Each rendering may take so many `steps`.
pub fn environment(steps: u64) -> Environment<'static> {
    let mut environment = Environment::new();
    minijinja_contrib::add_to_environment(&mut environment);
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_fuel(Some(steps));
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build().unwrap_or_default());
    environment.add_global("ansible_managed", "Ansible managed");
    environment.add_filter("comment", |state: &State, it: Value, _: Rest<Value>| {
        charge(state, [&it]).map(|()| format!("# {it}"))
    });
    environment.add_filter("ternary", |test: Value, yes: Value, no: Value| if test.is_true() { yes } else { no });
    environment.add_filter("bool", |state: &State, it: Value| {
        charge(state, [&it]).map(|()| ["true", "yes", "on", "1"].contains(&it.to_string().to_lowercase().as_str()))
    });
    environment.add_filter("to_json", |state: &State, it: Value| {
        charge(state, [&it]).map(|()| serde_json::to_string(&it).unwrap_or_default())
    });
    environment.add_filter("combine", |state: &State, first: Value, others: Rest<Value>, options: Kwargs| {
        let is_recursive = options.get::<Option<bool>>("recursive")?.unwrap_or(false);
        options.assert_all_used()?;
        charge(state, others.iter().chain([&first]))?;
        others.iter().try_fold(first, |all, other| combine(&all, other, is_recursive))
    });
    environment.add_filter("dict2items", |map: Value| -> Result<Value, Error> {
        map.try_iter()?.map(|key| Ok(context! { value => map.get_item(&key)?, key })).collect()
    });
    environment
}

fn combine(old: &Value, new: &Value, is_recursive: bool) -> Result<Value, Error> {
    let merged = |key: Value| {
        let value = match (old.get_item(&key)?, new.get_item(&key)?) {
            (old, new) if new.is_undefined() => old,
            (old, new) if is_recursive && old.kind() == ValueKind::Map && new.kind() == ValueKind::Map => {
                combine(&old, &new, true)?
            }
            (_, new) => new,
        };
        Ok((key, value))
    };
    Ok(Value::from_pairs(old.try_iter()?.chain(new.try_iter()?).map(merged).collect::<Result<Vec<_>, Error>>()?))
}
