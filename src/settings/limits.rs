//! How much the files of one configuration may hold, so that what is made of them fits in memory.

use super::{Builder, Settings, View};
use crate::error::{LimitError, Unreadable};
use crate::hadoop::Release;

pub const MOST_PROPERTIES: usize = 250_000;
const MOST_SUPPRESSIONS: usize = 10_000;
const MOST_VALUE_MEGABYTES: usize = 1;
pub(super) const MOST_VALUE_BYTES: usize = MOST_VALUE_MEGABYTES << 20;
const MOST_SUBSTITUTED_MEGABYTES: usize = 16;
pub(super) const MOST_RULES_MEGABYTES: usize = 2;

/// Cheap enough to ask after every element.
#[inline]
pub(super) fn while_reading(builder: &Builder) -> Result<(), Unreadable> {
    if builder.properties.len() + builder.asides.lost_names.len() + builder.faults.len() > MOST_PROPERTIES {
        Err(LimitError::Properties(MOST_PROPERTIES).into())
    } else {
        Ok(())
    }
}

pub(super) fn once_read(settings: &Settings) -> Result<(), LimitError> {
    if settings.asides.directives.iter().flat_map(|(text, ..)| text.split(',')).count() > MOST_SUPPRESSIONS {
        return Err(LimitError::Suppressions(MOST_SUPPRESSIONS));
    }
    let length = |id| settings[id].value.as_deref().map_or(0, str::len);
    let mut substituted = 0;
    for (id, property) in settings.all() {
        let has_variables = settings.literal(id).is_none();
        let added_in = |release, view| settings.expand(release, view, id).through.into_iter().map(length).sum();
        // The releases differ in what they substitute, and the site's keys in what they see.
        let most_in = |release| usize::max(added_in(release, View::Site), added_in(release, View::Scheduler));
        let added = if has_variables {
            most_in(Release::V2_10.profile()).max(most_in(Release::default().profile()))
        } else {
            0
        };
        substituted += added;
        if length(id) + added > MOST_VALUE_BYTES {
            return Err(LimitError::Value { key: property.name.clone(), megabytes: MOST_VALUE_MEGABYTES });
        } else if substituted > MOST_SUBSTITUTED_MEGABYTES << 20 {
            return Err(LimitError::Variables { megabytes: MOST_SUBSTITUTED_MEGABYTES });
        }
    }
    Ok(())
}
