//! What a template may cost. The engine's fuel bounds one rendering; this bounds what it does not see.

use std::cell::Cell;

use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, State, Value};

/// A step is an instruction, or 64 bytes that are built.
pub const MOST_STEPS: u64 = 5_000_000;
/// There may be thousands of variables, each rendered several times.
pub const MOST_STEPS_OF_A_VALUE: u64 = 250_000;
pub const MOST_MEGABYTES: usize = 16;
const DEEPEST: usize = 64;
/// What an item of a list or a map is taken to cost, apart from its text.
const ITEM_BYTES: usize = 32;

/// The bytes that values may still take, all together.
pub struct Room(Cell<usize>);

impl Default for Room {
    fn default() -> Self {
        Self(Cell::new(MOST_MEGABYTES << 20))
    }
}

impl Room {
    /// Makes a value and counts it. After one that is too large, none is made any more.
    pub fn build(&self, make: impl FnOnce() -> Result<Value, Error>) -> Result<Value, Error> {
        let made = self.spend(0).and_then(|()| make()).and_then(|value| self.count(&value, 0).map(|()| value));
        made.inspect_err(|error| self.0.set(if error.kind() == ErrorKind::OutOfFuel { 0 } else { self.0.get() }))
    }

    fn spend(&self, bytes: usize) -> Result<(), Error> {
        self.0.set(self.0.get().saturating_sub(bytes));
        if self.0.get() == 0 { Err(ErrorKind::WriteFailure.into()) } else { Ok(()) }
    }

    /// A list that holds another twice counts it twice, since printing it would.
    fn count(&self, value: &Value, depth: usize) -> Result<(), Error> {
        self.spend(if depth > DEEPEST { usize::MAX } else { ITEM_BYTES + value.as_str().map_or(0, str::len) })?;
        match value.kind() {
            ValueKind::Seq | ValueKind::Iterable => value.try_iter()?.try_for_each(|item| self.count(&item, depth + 1)),
            ValueKind::Map => value.try_iter()?.try_for_each(|key| {
                self.count(&key, depth + 1)?;
                value.get_item(&key).map_or(Ok(()), |item| self.count(&item, depth + 1))
            }),
            _ => Ok(()),
        }
    }
}

/// The engine charges a filter of ours only for what it returns, which is too late.
pub fn charge<'v>(state: &State, arguments: impl IntoIterator<Item = &'v Value>) -> Result<(), Error> {
    let room = Room::default();
    for value in arguments {
        room.count(value, 0)?;
    }
    state.consume_fuel((((MOST_MEGABYTES << 20) - room.0.get()) / 64) as u64)
}
