//! One property, as written.

use compact_str::CompactString;

use crate::diagnostic::Span;

/// Later layers override earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Layer {
    /// `yarn-site.xml` and `resource-types.xml`.
    Site,
    /// A scenario's `set`: part of the site, but not held back by `<final>`.
    Scenario,
    Scheduler,
    /// `--set`, which beats everything.
    Override,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PropertyId(pub(super) u32);

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    /// `None` for a missing or empty `<value>`, which Hadoop drops.
    pub value: Option<CompactString>,
    pub is_final: bool,
    pub description: Option<Box<str>>,
    /// The whole element.
    pub span: Span,
    pub name_span: Span,
    /// The name's span when there is no `<value>`.
    pub value_span: Span,
    pub layer: Layer,
}

/// Which files a part of the ResourceManager sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Everything but `capacity-scheduler.xml`.
    Site,
    Scheduler,
}
