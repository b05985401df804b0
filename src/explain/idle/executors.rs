//! How many containers of one size an application gets when it is alone on the cluster.
//!
//! No formula gives that. The AM takes its part of one node, each node holds only whole containers, a user at the limit
//! gets one container more, and a reservation counts as used. So the application is played until it stops growing.

use super::{Bench, IdleCluster, Person};
use crate::cluster::{Action, Event, MOST_SECONDS, Size, Submission};
use crate::diagnostic::Reason;
use crate::engine::AppId;
use crate::error::{ScenarioError, ShowError, Unreadable};
use crate::explain::Reasons;
use crate::explain::submitter::Route;
use crate::hadoop::{OwnedPartition, Partition, Resources};
use crate::queues::Queue;
use crate::queues::placement::{self, Subject};

const MOST_CONTAINERS: u32 = 1_000_000;
/// Every node is offered in each second, so an application that gets nothing for this long will get nothing more.
const QUIET_SECONDS: u32 = 15;
/// A user who has no weight and no limit of their own.
const ANYONE: Person = Person { name: "someone", groups: Some(&[]) };

/// What the application asks for.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub container: &'a Size,
    /// The minimum allocation unless given.
    pub am: Option<&'a Size>,
    /// The queue's default label unless given.
    pub label: Option<&'a Partition>,
}

pub struct Executors {
    /// Where they run, and the sizes of the AM and of each as granted. `None` if the application never asks for them.
    pub granted: Option<(OwnedPartition, Resources, Resources)>,
    pub on_idle_cluster: u64,
    /// How many of those fit beside the AM in the queue's guarantee, which is what a busy cluster leaves it.
    pub within_guarantee: u64,
    /// What keeps it from one more, with that in words.
    pub stopped_by: Option<(Reason, String)>,
}

impl IdleCluster<'_> {
    /// For a user whose submission takes this route. Whether the ACLs let the user in is not asked.
    pub fn executors_of(self, person: Person, route: &Route, job: Job) -> Result<Executors, Unreadable> {
        self.count(self.bench(person), person, route, job)
    }

    /// For any user of a leaf, or of the first leaf that a parent creates, wherever the mappings would send that user.
    pub fn executors_in(self, queue: &Queue, job: Job) -> Result<Executors, Unreadable> {
        let mut bench = self.bench(ANYONE);
        let route = Route::to(self.config(), queue, ANYONE.name);
        let mappings = &mut bench.config.placement.mappings;
        // A managed parent takes only what a mapping sends to it, so one mapping is kept, and made to do that.
        mappings.truncate(usize::from(queue.is_managed_parent()));
        for mapping in mappings {
            mapping.subject = Subject::AnyUser;
            mapping.action = placement::Action::Place { target: route.queue_sent().to_owned(), create: true };
        }
        bench.config.placement.overrides.value = true;
        self.count(bench, ANYONE, &route, job)
    }

    fn count(self, mut bench: Bench, person: Person, route: &Route, job: Job) -> Result<Executors, Unreadable> {
        let config = self.config();
        let types = &config.cluster.types;
        let nodes = self.real_nodes().ok_or(ScenarioError::NoNodes)?;
        let all = types.sum(nodes.totals(types).values());
        let least = job.container.resources(types).zip(&config.cluster.minimum_allocation, i64::max);
        // It asks for more than could ever fit, so that something always stops it.
        let asked =
            u32::try_from(config.calculator().how_many(&all, &least)).unwrap_or(u32::MAX).min(MOST_CONTAINERS) + 1;
        let am = job.am.cloned().unwrap_or_else(|| self.smallest());
        let tasks = Some((asked, job.container.clone()));
        let mut submission = Submission::endless(route.application_sent(), person.name, route.queue_sent(), am, tasks)
            .map_err(|fault| Unreadable::located("show", fault))?;
        bench.config.cluster.acls_enabled.value = false;
        bench.config.cluster.priority_acls_enabled.value = false;
        submission.label = job.label.map(ToOwned::to_owned);
        bench.workload.apps.push(submission);
        bench.workload.events.push(Event { at: 0, action: Action::Submit(0) });
        for queue in &mut bench.config.queues {
            queue.default_lifetime.value = -1;
        }
        let mut engine = self.engine(&bench);
        let id = AppId::at(0);
        let mut running = 0;
        loop {
            let until = engine.view().now() + QUIET_SECONDS;
            if until > MOST_SECONDS || running >= MOST_CONTAINERS.into() {
                return Err(ShowError::TooManyContainers { most: running }.into());
            }
            engine.play(Some(until))?;
            let view = engine.view();
            let app = view.app(id);
            if app.has_expired {
                return Err(ShowError::Expired { queue: view.queue(app.queue).path.to_owned() }.into());
            } else if app.running() == running {
                break;
            }
            running = app.running();
        }
        let view = engine.view();
        let app = view.app(id);
        let wanted = view.wanted(id).filter(|_| app.started_at.is_some() && app.refused_request.is_none());
        let within_guarantee = wanted.map_or(0, |wanted| {
            let room = view.account(app.queue, wanted.partition).guaranteed.minus(app.am_size);
            u64::try_from(config.calculator().how_many(&room, wanted.size)).unwrap_or(0).min(running)
        });
        Ok(Executors {
            granted: wanted
                .map(|it| (view.partition(it.partition).name.to_owned(), app.am_size.clone(), it.size.clone())),
            on_idle_cluster: running,
            within_guarantee,
            stopped_by: view.why(id).map(|why| (why.reason(), Reasons(view).why(id, &why))),
        })
    }
}
