//! An AM that has passed the AM limits. Its message has only its own queue's figures, and these bound what is free.

use super::{Evidence, USUAL_STEP};
use crate::cluster::Size;
use crate::cluster::paste::{LastNode, Share, SkipClue};
use crate::diagnostic::Reason;
use crate::diagnostic::words::{decimal, memory};
use crate::explain::Explanation;
use crate::hadoop::in_steps;
use crate::hadoop::keys;

/// Percentages are floats, and so are taken to be equal within this.
const SLACK: f64 = 0.01;

/// A queue that holds this much of a limit has nearly reached it, in percent.
const NEARLY: f64 = 90.0;

/// The memory of a partition as one queue sees it, in MB.
pub struct Room {
    pub held: Size,
    /// What the queue leaves of the partition. Other queues may hold some of that.
    pub free: i64,
    /// What the queue may still take, up to its maximum.
    pub below_maximum: i64,
    /// The AM's size where the text gives it.
    pub am: Option<i64>,
    /// The smallest container.
    pub step: i64,
}

impl Room {
    /// An AM of unknown size is taken not to fit only where no more than the smallest one would, at a limit that has
    /// nearly been reached. Had it fitted, it would have started.
    fn is_too_little(&self, left: i64) -> bool {
        let is_nearly_reached = self.held.memory as f64 >= (self.held.memory + left) as f64 * NEARLY / 100.0;
        self.am.map_or(is_nearly_reached && left < 2 * self.step, |am| left < am)
    }
}

impl Evidence<'_> {
    pub(in crate::explain) fn room(self, share: &Share) -> Room {
        let of_total = |percent: f64| (share.total.memory as f64 * percent.min(100.0) / 100.0).round() as i64;
        let by_percent = || {
            let vcores = (share.total.vcores as f64 * share.used.min(100.0) / 100.0) as i64;
            Size::bounded(of_total(share.used), vcores, [])
        };
        let held = share.held.clone().unwrap_or_else(by_percent);
        let rounded = |am: i64| self.known_step().map_or(am, |step| in_steps(am, step));
        Room {
            free: (share.total.memory - held.memory).max(0),
            below_maximum: (of_total(share.maximum) - held.memory).max(0),
            am: self.paste.am.as_ref().map(|am| rounded(am.memory)),
            step: self.known_step().unwrap_or(USUAL_STEP),
            held,
        }
    }

    fn place(self) -> String {
        self.paste.partition.in_words()
    }

    pub(super) fn activated(
        self,
        share: Option<&Share>,
        remark: Option<SkipClue>,
        last: Option<&LastNode>,
    ) -> Explanation {
        let by_figures = share.and_then(|share| self.by_figures(share));
        // The scheduler tests the partition and the queue's maximum before it comes to the user.
        let mut answer = match (by_figures, remark) {
            (Some(answer), None | Some(SkipClue::Locality)) => answer,
            (_, Some(remark)) => self.by_remark(remark),
            (None, None) => self.left_open(share),
        };
        answer.working.splice(..0, share.map(|share| self.holding(share)));
        answer.working.extend(last.map(|node| {
            let [free, total] = [&node.free, &node.total].map(|size| memory(size.memory));
            let am = self.paste.am.as_ref().filter(|am| am.memory > node.free.memory);
            let too_little = am.map_or(String::new(), |am| format!(", and its AM needs {}", memory(am.memory)));
            format!("The last node that it was offered, {}, had {free} free of {total}{too_little}", node.name)
        }));
        answer
    }

    fn holding(self, share: &Share) -> String {
        let [used, guaranteed, maximum] = [share.used, share.guaranteed, share.maximum].map(|it| decimal(it, 2));
        let is_over = share.guaranteed > 0.0 && share.used > share.guaranteed * 1.05;
        let against = if is_over {
            format!("{} times its guarantee of {guaranteed}%", decimal(share.used / share.guaranteed, 1))
        } else {
            format!("with a guarantee of {guaranteed}%")
        };
        format!(
            "It has passed the AM limits. Of {}, which has {}, {} holds {used}%, {against}, and may hold {maximum}%",
            self.place(),
            memory(share.total.memory),
            self.queue()
        )
    }

    /// `None` where the figures leave room.
    fn by_figures(self, share: &Share) -> Option<Explanation> {
        let (queue, place) = (self.queue(), self.place());
        let room = self.room(share);
        let has_maximum = share.maximum < 100.0 - SLACK;
        let (reason, why, advice) = if share.total.memory == 0 {
            let advice = if self.paste.partition.is_default() {
                "Every healthy node has a label, if there is any: give the queue a default-node-label-expression"
            } else {
                "Give that label to a node, or submit it with another label"
            };
            (Reason::NoNodes, format!("{place} has no nodes"), advice.to_owned())
        } else if share.maximum == 0.0 {
            let advice = format!("Give {queue} and the queues above it a capacity in {place}, and refresh");
            (Reason::NoPartitionCapacity, format!("{queue} has no capacity in {place}"), advice)
        } else if share.used >= 100.0 - SLACK {
            (Reason::PartitionFull, format!("{queue} holds all of {place}"), self.make_room())
        } else if has_maximum && (share.used + SLACK >= share.maximum || room.is_too_little(room.below_maximum)) {
            let how = if share.used + SLACK >= share.maximum { "at" } else { "too near" };
            let advice = format!(
                "Raise {} of {queue} or of the queue above it that has one, and refresh; or end some of its applications",
                keys::MAXIMUM_CAPACITY.name
            );
            (Reason::QueueMaximum, format!("{queue} is {how} its maximum of {}%", decimal(share.maximum, 2)), advice)
        } else if room.held.memory > 0 && room.is_too_little(room.free) {
            (Reason::PartitionFull, self.nearly_full(share, &room), self.make_room())
        } else {
            return None;
        };
        let mut answer = Explanation { advice: vec![advice], ..self.waits(Some(reason), &why) };
        let left = if reason == Reason::QueueMaximum { room.below_maximum } else { room.free };
        if matches!(reason, Reason::QueueMaximum | Reason::PartitionFull)
            && left > 0
            && share.used + SLACK < share.maximum
        {
            self.add_size_of_am(&mut answer, &room, left);
        }
        Some(answer)
    }

    fn nearly_full(self, share: &Share, room: &Room) -> String {
        let [held, total, free] = [room.held.memory, share.total.memory, room.free].map(memory);
        format!(
            "{} is nearly full: {} alone holds {held} of {total}, so at most {free} is free",
            self.place(),
            self.queue()
        )
    }

    fn make_room(self) -> String {
        format!("End or shrink applications of {}, or add nodes", self.queue())
    }

    fn add_size_of_am(self, answer: &mut Explanation, room: &Room, left: i64) {
        match room.am {
            Some(am) => answer.working.push(format!("At most {left} MB is left for it, and its AM needs {am} MB")),
            None => answer.unknown.push(format!(
                "The text does not give the AM's size. At most {left} MB is left for it, and no AM is smaller than {} MB{}.",
                room.step,
                if self.known_step().is_some() { "" } else { ", unless yarn-site.xml sets another minimum" }
            )),
        }
    }

    fn by_remark(self, remark: SkipClue) -> Explanation {
        let (why, advice) = match remark {
            SkipClue::UserLimit => (
                format!("{} is at the user limit of {}", self.user(), self.queue()),
                format!(
                    "Raise {} of that queue and refresh, or end another of this user's applications",
                    keys::USER_FACTOR.name
                ),
            ),
            SkipClue::Locality => (
                "the last node that it was offered is on its blacklist, or not one that it takes".to_owned(),
                "The page of its attempt lists the blacklisted nodes".to_owned(),
            ),
        };
        Explanation { advice: vec![advice], ..self.waits(Some(remark.reason()), &why) }
    }

    fn left_open(self, share: Option<&Share>) -> Explanation {
        let why = match share {
            Some(share) if share.used >= NEARLY => {
                format!("{}, and that may be too little on any one node", self.nearly_full(share, &self.room(share)))
            }
            Some(share) if share.used == 0.0 && share.guaranteed >= 100.0 - SLACK => format!(
                "{} is guaranteed all of {} and holds nothing, so the AM should start at a \
                 node's next heartbeat, if any node is large enough",
                self.queue(),
                self.place()
            ),
            _ => "it has passed the AM limits, and the message does not say what keeps it from a node".to_owned(),
        };
        let mut answer = self.waits(None, &why);
        answer.unknown.push(
            "It may be partition-full, no-node-fits, user-limit, or the maximum of the queue or an ancestor, if the AM \
             would pass that. The message has nothing on other queues, users or nodes."
                .to_owned(),
        );
        answer
    }
}
