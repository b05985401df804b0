//! A reply of the REST API, or a `sched-conf` body for it, that cannot be understood.

use std::sync::Arc;

use crate::diagnostic::words::{self, quoted};

/// Each sentence completes "FILE cannot be used:".
#[derive(Clone, Debug, thiserror::Error)]
pub enum ReplyError {
    #[error("it is empty")]
    Empty,
    #[error("it is a web page")]
    WebPage,
    #[error("it is neither JSON nor XML")]
    NeitherJsonNorXml,
    #[error("its JSON is broken: {0}")]
    Json(Arc<serde_json::Error>),
    #[error("its XML is broken: {0}")]
    Xml(#[from] BrokenXml),
    #[error("it passes the limit of {0} values")]
    TooManyValues(usize),
    #[error("it passes the limit of {queues} queues, or of {path_bytes} bytes in a queue's path")]
    TooManyQueues { queues: usize, path_bytes: usize },
    #[error("it is an error, {}", quoted(.message))]
    RemoteException { message: String },
    #[error("it is none of a ResourceManager's")]
    Foreign,
    #[error("it is of {scheduler}, and capsched models only the Capacity Scheduler")]
    OtherScheduler { scheduler: &'static str },
    #[error("it has no finished application with its memorySeconds; ask for apps?states=FINISHED")]
    NoFinishedApps,
    #[error("it is neither a Scheduler Load Simulator file, nor a ResourceManager's log or its list of apps or nodes")]
    NoWorkload,
    #[error("{} stands where Hadoop expects {}, as in <params><entry><key>…</key><value>…</value></entry></params>", quoted(.key), words::list(.expected.iter(), "or"))]
    StrayKey { key: String, expected: &'static [&'static str] },
    #[error("an entry has no key")]
    EntryWithoutKey,
    #[error("{part} has no queue-name")]
    NoQueueName { part: &'static str },
    #[error("remove-queue takes a queue's path alone")]
    RemovalWithKeys,
}

/// What is wrong with the XML of a reply.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BrokenXml {
    #[error(transparent)]
    Syntax(#[from] quick_xml::Error),
    #[error(transparent)]
    Attribute(#[from] quick_xml::events::attributes::AttrError),
    #[error(transparent)]
    Entity(#[from] quick_xml::escape::EscapeError),
    #[error("an element is closed twice")]
    ClosedTwice,
    #[error("it passes the limit of {0} levels")]
    TooDeep(usize),
    #[error("it ends too soon")]
    CutShort,
}
