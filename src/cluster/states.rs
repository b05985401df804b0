//! The states that a ResourceManager reports of applications, nodes and queues.
//!
//! Only those that an answer turns on have a variant. Any other is kept as it was reported, to be shown.

macro_rules! states {
    ($($(#[$about:meta])* $kind:ident { $($variant:ident $name:literal),* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum $kind {
            $($variant,)*
            Other(String),
        }

        impl $kind {
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }
        }

        impl From<String> for $kind {
            fn from(name: String) -> Self {
                match name.as_str() {
                    $($name => Self::$variant,)*
                    _ => Self::Other(name),
                }
            }
        }

        /// For a reply that has no state.
        impl Default for $kind {
            fn default() -> Self {
                Self::Other(String::new())
            }
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    )*};
}

states! {
    /// Hadoop's `YarnApplicationState`.
    AppState { Accepted "ACCEPTED", Running "RUNNING" }

    /// Hadoop's `NodeState`.
    NodeState { Running "RUNNING", Decommissioning "DECOMMISSIONING", Unhealthy "UNHEALTHY", Lost "LOST" }

    /// Hadoop's `QueueState`.
    ReportedQueueState { Running "RUNNING", Draining "DRAINING", Stopped "STOPPED" }
}

impl AppState {
    pub fn has_ended(&self) -> bool {
        ["FINISHED", "FAILED", "KILLED"].contains(&self.name())
    }
}
