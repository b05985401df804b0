//! Questions that `show` cannot answer.

use crate::diagnostic::words;
use crate::hadoop::keys;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ShowError {
    #[error("{flag} cannot be printed in this format; choose {formats}")]
    Format { flag: &'static str, formats: &'static str },
    #[error("--user needs a name")]
    NoUser,
    #[error("no queue that takes applications matches {pattern}; `capsched show` lists the queues")]
    NoMatch { pattern: String },
    #[error("{pattern} is no pattern of queues: {cause}")]
    Pattern { pattern: String, cause: String },
    #[error("the cluster has no resource {}; declare it in {}", words::quoted(.name), keys::RESOURCE_TYPES.name)]
    UnknownResource { name: String },
    #[error(
        "more than {most} containers of this size fit, which is too many to count; give a larger size or fewer nodes"
    )]
    TooManyContainers { most: u64 },
    #[error(
        "the containers cannot be counted, since the lifetime of {queue} kills the application before it has them all"
    )]
    Expired { queue: String },
}
