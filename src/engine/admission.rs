//! A submission's way into a queue: placement, the request's size and label, priority, ACLs, then the queue's limits.

use super::SizeBounds;
use super::ids::{AppId, MemberId, PartitionId, QueueSerial};
use super::state::{App, Attempt, Master, Stage, Tasks};
use super::{Decision, Engine, Rejection};
use crate::cluster::{Size, Submission};
use crate::hadoop::{Partition, Resources};
use crate::queues::placement::{Applicant, Misplaced, Placed};
use crate::queues::{Found, Limits, Queue, QueueKind, Right, RunState, Uncreated};

impl<'w> Engine<'w> {
    /// Makes a record of an application, as rejected until it is let in.
    pub(super) fn enrol(&mut self, submission: &'w Submission) -> AppId {
        self.apps.push_and_get_key(App {
            submission,
            stage: Stage::Rejected,
            rejection: None,
            queue: QueueSerial::ROOT,
            attempts: 0,
            ended_at: None,
            preemptions: 0,
            has_expired: false,
            has_outlived_booking: false,
            master: Master::default(),
            is_on_record: false,
            queue_name: String::new(),
            stored_queue: None,
            member: MemberId::default(),
            priority: 0,
            am_size: self.nothing.clone(),
            am_label: None,
            is_asking: false,
            attempt: Attempt::default(),
            held_back: None,
            traced: None,
        })
    }

    pub fn submit(&mut self, submission: &'w Submission) -> AppId {
        let number = self.enrol(submission);
        match self.admit_submission(number).and_then(|leaf| self.check_pending(number, leaf).map(|()| leaf)) {
            Ok(leaf) => {
                let app = &mut self.apps[number];
                app.stage = Stage::Accepted;
                app.queue = leaf;
                app.master.tasks = vec![Tasks::default(); submission.asks.len()].into();
                self.record(number, |_| Decision::Accepted);
                self.start_attempt(number);
                self.ask_for_am(number);
            }
            Err(rejection) => {
                self.apps[number].rejection = Some(Box::new(rejection));
                self.record(number, |_| Decision::Rejected);
            }
        }
        number
    }

    /// Hadoop: `RMAppManager.submitApplication`.
    fn admit_submission(&mut self, number: AppId) -> Result<QueueSerial, Rejection> {
        let submission = self.apps[number].submission;
        let user = &*submission.user;
        let groups = self.groups(&submission.user);
        let who = Applicant { user, groups, application: &submission.name, queue: &submission.queue };
        let is_new = submission.found.is_none();
        if is_new {
            self.check_reservation_acls(submission)?;
        }
        let placed = match submission {
            Submission { found: Some(_), .. } => Ok(None),
            Submission { is_recorded: true, .. } => self.place_recorded(who),
            _ => self.config().place(who),
        };
        let placed = placed.map_err(|Misplaced(mapping)| Rejection::PlacementRejected(mapping))?;
        let config = self.config();
        let (first_name, name) = config.names_of_queue(who, placed.as_ref());
        let queue = config.find_as_hadoop(&first_name).one();
        let am_pool = queue.and_then(|queue| Some(&*queue.tenant.as_ref()?.ams.pool.value));
        let (am_size, am_label) =
            self.check_request(queue, &submission.asks[0].size, submission.am_label().or(am_pool))?;
        let am_size = self.granted(&am_size, queue);
        let highest = self.live.tuning.highest_priority;
        // That it ran is better evidence of access than groups that nobody has given.
        let is_checked = is_new && (!submission.is_recorded || self.setup.users.contains_key(user));
        let has_acls = config.cluster.acls_enabled.value && is_checked;
        let has_priority_acls = config.cluster.priority_acls_enabled.value && is_checked;
        let priority = match queue.and_then(|queue| queue.leaf.as_ref()) {
            Some(leaf) => leaf.priority(submission.priority, highest, has_priority_acls.then_some((user, groups))),
            None => Some(submission.priority.unwrap_or(0).min(highest)),
        };
        let priority =
            priority.ok_or_else(|| Rejection::PriorityDenied { user: user.to_owned(), queue: first_name.clone() })?;
        let found = config.find_as_hadoop(&name).one();
        let to_create = self.live.to_create_for(&name, placed.as_ref());
        let holder = if self.profile.submits_by_mapped_path() { found } else { queue };
        let access = if has_acls { self.check_access(user, holder, placed.as_ref(), &to_create) } else { Ok(()) };
        if let Err(rejection) = access {
            self.apps[number].is_on_record = self.profile.leaves_check_submit_acl();
            return Err(rejection);
        }
        let queue_name =
            found.filter(|_| self.profile.submits_by_mapped_path()).map_or(name.clone(), |queue| queue.path.clone());
        let app = &mut self.apps[number];
        app.is_on_record = true;
        app.queue_name = queue_name;
        app.priority = priority;
        app.am_size = am_size;
        app.am_label = am_label;
        app.stored_queue = Some(first_name);
        let to_create = match to_create {
            Some(Ok(new)) if self.profile.creates_queues_early() => match self.create(new) {
                Ok(_) => self.live.to_create_for(&name, placed.as_ref()),
                Err(why) => Some(Err(why)),
            },
            other => other,
        };
        // Before 3.5, the application for which a queue is created escapes its lifetime.
        let lifetime = self.config().find_as_hadoop(&name).one().map_or(0, |queue| queue.default_lifetime.value);
        let leaf = self.enter_scheduler(submission, &name, placed.as_ref(), to_create)?;
        if let Ok(lifetime @ 1..) = u32::try_from(lifetime) {
            self.agenda.timers.expire_at(self.now.saturating_add(lifetime), number, None);
        }
        Ok(leaf)
    }

    /// An application that really ran names the queue that it was placed in. The mappings move it only where they can be
    /// followed without its name or unknown groups. Otherwise it goes to that queue, which is created if it has to be.
    fn place_recorded(&mut self, who: Applicant) -> Result<Option<Placed>, Misplaced> {
        let config = self.config();
        let placement = &config.placement;
        let knows_groups = self.setup.users.contains_key(who.user);
        if !placement.turns_on_names()
            && (knows_groups || !placement.turns_on_groups())
            && let Some(placed) = config.place(who)?
        {
            return Ok(Some(placed));
        }
        // Before 3.3 a queue is reported by its short name, and only a mapping knows the parent of a created one.
        Ok(self.leaf_at(who.queue).err().and_then(|_| self.config().place_on_recovery(who)))
    }

    /// A queue that is yet to be created is judged by its parent's lists, and from 3.4 by its template's too.
    fn check_access(
        &self,
        user: &str,
        queue: Option<&Queue>,
        placed: Option<&Placed>,
        to_create: &Option<Result<Vec<Queue>, Uncreated>>,
    ) -> Result<(), Rejection> {
        let config = self.config();
        let groups = self.groups(user);
        let new = to_create
            .as_ref()
            .and_then(|new| new.as_deref().ok())
            .filter(|_| self.profile.has_mapping_rules())
            .unwrap_or(&[]);
        let parent = || {
            new.first()
                .and_then(|first| config.parent(first))
                .or_else(|| config.find_as_hadoop(placed?.parent.as_ref()?).one())
        };
        let Some(holder) = queue.or_else(parent) else { return Ok(()) };
        let by_template = |right| new.iter().any(|queue| queue.acl(right).value.allows(user, groups));
        if self.may_submit(holder, user) || [Right::Submit, Right::Administer].into_iter().any(by_template) {
            Ok(())
        } else {
            Err(Rejection::AclDenied { user: user.to_owned(), queue: new.last().unwrap_or(holder).path.clone() })
        }
    }

    pub(super) fn may_submit(&self, queue: &Queue, user: &str) -> bool {
        [Right::Submit, Right::Administer]
            .into_iter()
            .any(|right| self.live.lists(queue, right, user, self.groups(user)))
    }

    /// Hadoop: `CapacityScheduler.addApplication`.
    fn enter_scheduler(
        &mut self,
        submission: &Submission,
        name: &str,
        placed: Option<&Placed>,
        to_create: Option<Result<Vec<Queue>, Uncreated>>,
    ) -> Result<QueueSerial, Rejection> {
        let user = &*submission.user;
        let is_new = submission.found.is_none();
        let booked =
            submission.reservation.as_ref().map(|booking| self.booked_leaf(name, booking)).transpose()?.flatten();
        let limit = self.config().cluster.applications.value;
        if self.queues[QueueSerial::ROOT].applications >= limit {
            return Err(Rejection::MaxApplications { queue: None, limit });
        }
        let leaf = match to_create.map(|new| self.create(new?)) {
            Some(Ok(leaf)) => leaf,
            Some(Err(Uncreated::NoSuchParent | Uncreated::NotAllowed)) | None => {
                booked.map_or_else(|| self.leaf_named(name), Ok)?
            }
            Some(Err(why)) => {
                return Err(Rejection::NotCreated { path: placed.map_or(name.to_owned(), Placed::path), why });
            }
        };
        let config = self.config();
        if let Some(queue) = self.queues[leaf].id.map(|id| &config[id])
            && is_new
            && !submission.is_recorded
            && config.lacks_mapping(queue, placed)
        {
            return Err(Rejection::NotMapped(queue.path.clone()));
        }
        self.enter_leaf(leaf, user)?;
        Ok(leaf)
    }

    /// A plan stands for the leaf that holds what is not booked. Hadoop looks for that under the name that it was given.
    pub(super) fn leaf_named(&self, name: &str) -> Result<QueueSerial, Rejection> {
        let config = self.config();
        match config.find_as_hadoop(name) {
            Found::One(queue) if queue.is_leaf() => Ok(self.serial(queue.id)),
            Found::One(plan) if plan.kind.value == QueueKind::Plan => {
                match config.find_as_hadoop(&format!("{name}-default")).one() {
                    Some(leaf) if leaf.is_leaf() => Ok(self.serial(leaf.id)),
                    _ => Err(Rejection::PlanMisnamed {
                        name: name.to_owned(),
                        works: if name == plan.path { &plan.name } else { &plan.path }.clone(),
                    }),
                }
            }
            Found::One(queue) => Err(Rejection::NotALeaf(queue.path.clone())),
            Found::Ambiguous(queues) => {
                let paths = queues.iter().map(|queue| queue.path.clone()).collect();
                Err(Rejection::AmbiguousQueue { name: name.to_owned(), paths })
            }
            Found::Missing => {
                let short = config.at_path(name).map(|queue| queue.name.as_str());
                Err(Rejection::UnknownQueue {
                    name: name.to_owned(),
                    meant: short.or_else(|| config.closest(name)).map(String::from),
                })
            }
        }
    }

    /// Tests the states and the application limits, and counts one more application in the leaf and above.
    ///
    /// Hadoop: `AbstractLeafQueue.validateSubmitApplication`.
    pub(super) fn enter_leaf(&mut self, leaf: QueueSerial, user: &str) -> Result<(), Rejection> {
        let check_state =
            |engine: &Self, queue: QueueSerial| match engine.queues[queue].id.map(|id| engine.live.state(id)) {
                Some(RunState::Running) | None => Ok(()),
                Some(state) => Err(Rejection::QueueStopped { queue: engine.queues[queue].path.clone(), state }),
            };
        check_state(self, leaf)?;
        let limits = self.limits(leaf).filter(Limits::enforces_applications);
        let (all, each) =
            limits.map_or((i32::MAX, i32::MAX), |limits| (limits.applications(), limits.applications_per_user()));
        if self.queues[leaf].held_apps() >= all {
            return Err(Rejection::MaxApplications { queue: Some(self.queues[leaf].path.clone()), limit: all });
        }
        let member = self.member(leaf, user);
        let own = &self.queues[leaf].users.members[member];
        if own.waiting_apps + own.active_apps >= each {
            return Err(Rejection::MaxApplicationsPerUser {
                user: user.to_owned(),
                queue: self.queues[leaf].path.clone(),
                limit: each,
            });
        }
        for queue in self.lineage(leaf) {
            check_state(self, queue)?;
        }
        self.upwards(leaf, |queue| queue.applications += 1);
        Ok(())
    }

    pub(super) fn member(&mut self, leaf: QueueSerial, user: &str) -> MemberId {
        let weight = self.queues[leaf].id.map_or(1.0, |id| self.config()[id].user_weight(user));
        self.queues[leaf].users.enter(user, weight, &self.nothing)
    }

    pub(super) fn largest(&self, queue: Option<&Queue>) -> Resources {
        self.config().largest_container(queue, self.roster.largest.as_ref())
    }

    pub(super) fn size_bounds(&self, queue: Option<&Queue>, resource: usize) -> SizeBounds {
        SizeBounds {
            cluster: self.config().cluster.largest_request[resource],
            queue: self.config().largest_of_leaf(queue).map(|size| size[resource]),
            node: self.roster.largest.as_ref().map(|size| size[resource]),
        }
    }

    /// The size of a valid request, rounded up. Only an AM's is then cut to its queue's maximum.
    pub(super) fn granted(&self, size: &Resources, queue: Option<&Queue>) -> Resources {
        self.config().cluster.granted(size, &self.largest(queue)).unwrap_or_else(|_| size.clone())
    }

    /// A request's size and partition. The partition is open while there is no queue whose default would apply.
    pub(super) fn check_request(
        &self,
        queue: Option<&Queue>,
        size: &Size,
        label: Option<&Partition>,
    ) -> Result<(Resources, Option<PartitionId>), Rejection> {
        if let Some(label) = label.filter(|label| !label.is_default() && !self.setup.labels_enabled) {
            return Err(Rejection::LabelsOff(label.to_owned()));
        }
        let cluster = &self.config().cluster;
        let largest = self.largest(queue);
        let size = size.resources(&cluster.types);
        cluster.granted(&size, &largest).map_err(|resource| Rejection::RequestTooLarge {
            resource,
            asked: size[resource],
            most: largest[resource],
            bounds: self.size_bounds(queue, resource),
        })?;
        let Some(queue) = queue else { return Ok((size, label.and_then(|label| self.partition(label)))) };
        let label = label.or(queue.default_label.as_ref().map(|label| &*label.value)).unwrap_or(Partition::DEFAULT);
        if !queue.may_use(label) {
            return Err(Rejection::LabelNotAccessible { label: label.to_owned(), queue: queue.path.clone() });
        }
        let partition = self.partition(label).filter(|&partition| self.partitions[partition].is_declared);
        Ok((size, Some(partition.ok_or_else(|| Rejection::UnknownLabel(label.to_owned()))?)))
    }
}
