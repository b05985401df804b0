//! What Hadoop and its clients print about an application, in each release's wording.

use regex_lite::{Captures, Regex};

use super::{AppState, Size};
use crate::diagnostic::Reason;
use crate::hadoop::OwnedPartition;

/// A status report, a client's log or a lone message.
#[derive(Clone, Debug, Default)]
pub struct Paste {
    pub app: Option<String>,
    pub user: Option<String>,
    pub queue: Option<String>,
    pub state: Option<AppState>,
    /// The AM's partition; empty for the default one.
    pub partition: OwnedPartition,
    pub am: Option<Size>,
    /// The last message that says something.
    pub clue: Option<Clue>,
}

#[derive(Clone, Debug)]
pub enum Clue {
    /// With the limit where it gives one.
    Rejected {
        reason: RejectionClue,
        limit: Option<i64>,
    },
    /// `is_am` is `None` where the message does not say.
    TooLarge {
        asked: Size,
        most: Size,
        is_am: Option<bool>,
    },
    AmLimit {
        is_users: bool,
        limit: Size,
        queue_limit: Size,
        used: Size,
    },
    NoNodes,
    /// Its AM waits for a container. Shares are the queue's, in percent of the partition.
    Activated {
        total: Size,
        used: f64,
        maximum: f64,
        remark: Option<SkipClue>,
    },
    /// The scheduler has done its part for the AM.
    Launching,
    /// Spark's driver runs, and has no executors.
    NoExecutors,
    FairScheduler,
}

/// Why a message says that a submission was rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectionClue {
    UnknownQueue,
    AmbiguousQueue,
    NotALeaf,
    QueueStopped,
    AclDenied,
    PriorityDenied,
    MaxApplicationsPerUser,
    MaxApplications,
    PlacementRejected,
    QueueNotCreated,
    LabelNotAccessible,
}

impl RejectionClue {
    pub fn reason(self) -> Reason {
        match self {
            Self::UnknownQueue => Reason::UnknownQueue,
            Self::AmbiguousQueue => Reason::AmbiguousQueue,
            Self::NotALeaf => Reason::NotALeaf,
            Self::QueueStopped => Reason::QueueStopped,
            Self::AclDenied => Reason::AclDenied,
            Self::PriorityDenied => Reason::PriorityDenied,
            Self::MaxApplicationsPerUser => Reason::MaxApplicationsPerUser,
            Self::MaxApplications => Reason::MaxApplications,
            Self::PlacementRejected => Reason::PlacementRejected,
            Self::QueueNotCreated => Reason::QueueNotCreated,
            Self::LabelNotAccessible => Reason::LabelNotAccessible,
        }
    }
}

/// Why a message says that an activated AM was passed over on the last node that it was offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipClue {
    UserLimit,
    Locality,
}

impl SkipClue {
    pub fn reason(self) -> Reason {
        match self {
            Self::UserLimit => Reason::UserLimit,
            Self::Locality => Reason::Locality,
        }
    }
}

/// The kinds of message that are looked for in a paste.
enum Message {
    Rejected(RejectionClue),
    Waits,
    TooLarge,
}

/// Each pattern may name the `user`, the `queue`, a `limit` and a `label`.
const REJECTIONS: [(RejectionClue, &str); 18] = [
    (RejectionClue::UnknownQueue, r"by user (?:: )?(?<user>\S+) to unknown queue ?: (?<queue>\S+)"),
    (RejectionClue::AmbiguousQueue, r"by user (?:: )?(?<user>\S+) to ambiguous queue ?: (?<queue>\S+)"),
    (RejectionClue::NotALeaf, r"by user (?:: )?(?<user>\S+) to non-leaf queue ?: (?<queue>\S+)"),
    (RejectionClue::QueueStopped, r"Queue (?<queue>\S+) is STOPPED"),
    (RejectionClue::AclDenied, r"User (?<user>\S+) does not have permission to submit \S+ to queue (?<queue>\S+)"),
    (RejectionClue::AclDenied, r"User (?<user>\S+) cannot submit applications to queue (?<queue>[^\s(]+)"),
    (
        RejectionClue::PriorityDenied,
        r"User (?<user>\S+) .{0,80}?does not have permission to submit/update \S+ for (?<limit>\d+)",
    ),
    (
        RejectionClue::MaxApplicationsPerUser,
        r"Queue (?<queue>\S+) already has (?<limit>\d+) applications from user (?<user>\S+)",
    ),
    (RejectionClue::MaxApplications, r"Queue (?<queue>\S+) already has (?<limit>\d+) applications,"),
    (RejectionClue::MaxApplications, r"Maximum system application limit reached"),
    (RejectionClue::PlacementRejected, r"rejected by a mapping rule|mapping contains invalid or non-leaf queue"),
    (RejectionClue::PlacementRejected, r"No groups found for user (?<user>\S+)"),
    (RejectionClue::PlacementRejected, r"by user : (?<user>\S+) to specified queue : (?<queue>\S+) is prohibited"),
    (RejectionClue::QueueNotCreated, r"submission by user : (?<user>\S+) to queue : (?<queue>\S+) failed"),
    (RejectionClue::LabelNotAccessible, r"cluster do not contain ?, label= ?(?<label>[\w-]+)"),
    (RejectionClue::LabelNotAccessible, r"node label not enabled but request contains label expression"),
    (
        RejectionClue::LabelNotAccessible,
        r"queue=(?<queue>\S+) doesn't have permission to access all labels.{0,80}?request=(?<label>[\w-]+)",
    ),
    (RejectionClue::QueueNotCreated, r"Auto queue creation.{0,80}?(?:failed|not enabled)"),
];

/// What an activated AM's message can add.
const REMARKS: [(SkipClue, &str); 3] = [
    (SkipClue::UserLimit, "User capacity has reached its maximum limit"),
    (SkipClue::Locality, "as its black listed"),
    (SkipClue::Locality, "request locality is not matching"),
];

fn last<'t>(pattern: &str, text: &'t str) -> Option<Captures<'t>> {
    Regex::new(pattern).ok()?.captures_iter(text).last()
}

fn last_text(pattern: &str, text: &str) -> Option<String> {
    Some(last(pattern, text)?.get(1)?.as_str().to_owned())
}

/// The first amount such as `<memory:1024, vCores:1, yarn.io/gpu: 2>` after `name`.
fn size_after(name: &str, text: &str) -> Option<Size> {
    let mut size = Size::default();
    let list = text.split_once(name)?.1.trim_start_matches([' ', '=']).strip_prefix('<')?.split_once('>')?.0;
    for (name, amount) in list.split(',').filter_map(|item| item.split_once(':')) {
        let amount = amount.trim().trim_end_matches(char::is_alphabetic).parse().ok()?;
        match name.trim() {
            "memory" => size.memory = amount,
            "vCores" => size.vcores = amount,
            name => _ = size.custom.insert(name.to_owned(), amount),
        }
    }
    Size::new(size.memory, size.vcores, size.custom).ok()
}

fn megabytes(memory: i64) -> Option<Size> {
    Size::new(memory, 1, Default::default()).ok()
}

/// The first application id in a text.
pub fn application_id(text: &str) -> Option<&str> {
    Some(Regex::new(r"application_\d+_\d+").ok()?.find(text)?.as_str())
}

impl Paste {
    pub fn read(text: &str) -> Self {
        let text = &text.replace('\r', "\n");
        let field = |name: &str| last_text(&format!(r"(?im)(?:^|\s){name}[ \t]*:[ \t]*(\S+)[ \t]*$"), text);
        // A terminal or a mail wraps lines anywhere, and the web page escapes its brackets.
        let flat = text.split_whitespace().collect::<Vec<_>>().join(" ").replace("&lt;", "<").replace("&gt;", ">");
        let am =
            last_text(r"Will allocate AM container, with (\d+) MB", &flat).and_then(|mb| megabytes(mb.parse().ok()?));
        let mut paste = Self {
            app: last_text(r"(application_\d+_\d+)", &flat),
            user: field("user"),
            queue: field("queue"),
            state: field("(?:YarnApplication)?State")
                .or_else(|| last_text(r"\(state: ([A-Z_]+)\)", &flat))
                .map(AppState::from),
            am,
            ..Self::default()
        };
        let waits = r"Application is (?:added to the scheduler|Activated)|AM container is launched|Scheduler has assigned a container|since it's unmanaged|Initial job has not accepted any resources";
        let sizes = r"Invalid resource request.{0,400}?(?:maximum allowed allocation=|max(?:Memory|VirtualCores)=)|Required \w+ memory.{0,200}?is above the max threshold";
        let patterns = REJECTIONS
            .into_iter()
            .map(|(reason, pattern)| (Message::Rejected(reason), pattern))
            .chain([(Message::Waits, waits), (Message::TooLarge, sizes)]);
        let found = patterns.filter_map(|(kind, pattern)| Some((kind, last(pattern, &flat)?)));
        let start = |captures: &Captures| captures.get(0).map_or(0, |whole| whole.start());
        if let Some((kind, captures)) = found.max_by_key(|(_, captures)| start(captures)) {
            let rest = &flat[start(&captures)..];
            paste.clue = match kind {
                Message::Waits => paste.wait(rest),
                Message::TooLarge => too_large(rest),
                Message::Rejected(reason) => Some(paste.rejected(reason, &captures)),
            };
        }
        paste
    }

    fn rejected(&mut self, reason: RejectionClue, captures: &Captures) -> Clue {
        let part = |name| Some(captures.name(name)?.as_str().trim_end_matches(['.', ',', '"', '\'']).to_owned());
        self.user = part("user").or(self.user.take());
        // The queue that a message says is stopped may be an ancestor of the one named.
        let own = self.queue.take();
        let told = part("queue");
        self.queue = if reason == RejectionClue::QueueStopped { own.or(told) } else { told.or(own) };
        self.partition = part("label").unwrap_or_default().into();
        Clue::Rejected { reason, limit: part("limit").and_then(|limit| limit.parse().ok()) }
    }

    fn wait(&mut self, text: &str) -> Option<Clue> {
        let partition = last_text(r"AM Partition = ([\w-]+)", text);
        self.partition = partition.unwrap_or_default().into();
        self.am = size_after("AM Resource Request", text).or(self.am.take());
        let percent = |name: &str| last_text(&format!(r"Absolute {name} capacity = ([\w.-]+) ?%"), text)?.parse().ok();
        Some(if text.starts_with("Initial job") {
            Clue::NoExecutors
        } else if !text.starts_with("Application is") {
            Clue::Launching
        } else if text.contains("(Resource request: <") || text.contains("maxRunningApps") {
            Clue::FairScheduler
        } else if text.contains("cluster resource is empty") {
            Clue::NoNodes
        } else if text.starts_with("Application is Activated") {
            let remark = REMARKS.into_iter().find(|(_, words)| text.contains(words)).map(|(reason, _)| reason);
            let total = size_after("Partition Resource", text)?;
            Clue::Activated { total, used: percent("used")?, maximum: percent("max")?, remark }
        } else {
            let is_users = text.contains("User's AM resource limit exceeded");
            let queue_limit = size_after("Queue Resource Limit for AM", text)?;
            let limit =
                if is_users { size_after("User AM Resource Limit of the queue", text)? } else { queue_limit.clone() };
            let used =
                size_after("Queue AM Resource Usage", text).filter(|_| text.contains("AM resource limit exceeded"))?;
            Clue::AmLimit { is_users, limit, queue_limit, used }
        })
    }
}

fn too_large(text: &str) -> Option<Clue> {
    let numbers = |text: &str| -> Vec<i64> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
    };
    if let Some((parts, most)) =
        text.strip_prefix("Required ").and_then(|rest| rest.split_once("is above the max threshold"))
    {
        let asked = megabytes(numbers(parts).into_iter().fold(0, i64::saturating_add))?;
        return Some(Clue::TooLarge {
            asked,
            most: megabytes(*numbers(most).first()?)?,
            is_am: Some(parts.starts_with("AM")),
        });
    }
    // Before 2.10 the message has only the resource at fault.
    let alone = |[memory, vcores]: [&str; 2]| {
        let amount = |name: &str| numbers(text.split_once(name)?.1).first().copied();
        amount(memory).and_then(megabytes).or_else(|| Size::new(1024, amount(vcores)?, Default::default()).ok())
    };
    let asked =
        size_after("Requested resource=", text).or_else(|| alone(["requestedMemory=", "requestedVirtualCores="]))?;
    let most = size_after("maximum allowed allocation=", text).or_else(|| alone(["maxMemory=", "maxVirtualCores="]))?;
    Some(Clue::TooLarge { asked, most, is_am: None })
}
