//! The value of `--allow`, `--map` and their opposites.

use crate::diagnostic::words::{acts, quoted};
use crate::edit::{Grant, Person};

#[derive(Debug, thiserror::Error)]
pub enum NotPeople {
    #[error("write a user as u:NAME and a group as g:NAME, as in u:ann,g:risk or etl=u:ann; {} is neither", quoted(.0))]
    NoKind(String),
    #[error("{} cannot be a name in an ACL or a mapping", quoted(.0))]
    BadName(String),
}

/// `[QUEUE=]WHO,…`. The queue may also come last, as in `u:ann=etl`, or as a mapping has it in `u:ann:etl`.
pub fn grant(text: &str) -> Result<Grant, NotPeople> {
    let is_people = |text: &str| ["u:", "g:"].iter().any(|kind| text.trim_start().starts_with(kind));
    let as_mapping = || text.rsplit_once(':').filter(|(people, _)| is_people(people) && !text.contains(','));
    let (queue, people) = match text.split_once('=').or_else(as_mapping) {
        Some((people, queue)) if is_people(people) => (Some(queue), people),
        Some((queue, people)) => (Some(queue), people),
        None => (None, text),
    };
    Ok(Grant {
        queue: queue.map(|it| it.trim().to_owned()),
        people: people.split(',').map(person).collect::<Result<_, _>>()?,
    })
}

fn person(text: &str) -> Result<Person, NotPeople> {
    let (kind, name) = text.trim().split_once(':').unwrap_or_default();
    let name = name.trim().to_owned();
    // An ACL's first space ends its users, but a group's name may have one.
    let is_bad = name.is_empty()
        || name.contains(|c| ":*%".contains(c) || acts(c) || c == ' ' && kind == "u")
        || name.contains("${");
    match kind {
        "u" | "g" if is_bad => Err(NotPeople::BadName(name)),
        "u" => Ok(Person::User(name)),
        "g" => Ok(Person::Group(name)),
        _ => Err(NotPeople::NoKind(text.to_owned())),
    }
}
