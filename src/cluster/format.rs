//! The keys of a scenario and of a tenants file, declared once. The reader's messages and the JSON Schema both come from here.

use serde_json::{Map, Value, json};

use crate::diagnostic::words::{self, quoted};
use crate::document::{Fault, Node};
use FieldKind::{
    Amount, Boolean, Count, Each, FileOrSettings, Integer, Memory, One, Scalar, SiteOrNone, Text, Time, TimeOrDone,
    Work,
};

pub struct Form {
    /// How a message names it.
    pub noun: &'static str,
    pub keys: &'static [Key],
}

impl Form {
    /// The key that `name` is most likely a slip for.
    pub fn nearest_key(&self, name: &str) -> Option<&'static str> {
        words::closest(name, self.keys.iter().map(|key| key.name))
    }
}

impl Node {
    /// Each key that `form` lacks, with its value and a fault. Notes may stand anywhere.
    pub fn strays<'a>(&'a self, form: &'a Form) -> Result<impl Iterator<Item = (&'a Self, &'a Self, Fault)>, Fault> {
        let known = || form.keys.iter().map(|key| key.name);
        Ok(self.entries()?.iter().filter_map(move |(key, value)| {
            let name = key.text().unwrap_or_default();
            if known().any(|known| known == name) || name.starts_with("note") {
                return None;
            }
            let hint = form.nearest_key(name).map_or_else(
                || format!("it takes {}", known().collect::<Vec<_>>().join(", ")),
                |meant| format!("did you mean \"{meant}\"?"),
            );
            Some((key, value, key.fault(format!("{} has the unknown key {}; {hint}", form.noun, quoted(name)))))
        }))
    }

    /// Refuses any key that `form` lacks.
    pub fn exactly(&self, form: &Form) -> Result<&Self, Fault> {
        self.strays(form)?.next().map_or(Ok(self), |(.., fault)| Err(fault))
    }
}

pub struct Key {
    pub name: &'static str,
    kind: FieldKind,
    about: &'static str,
}

enum FieldKind {
    Text,
    Scalar,
    Boolean,
    Count,
    Integer,
    Memory,
    /// Memory, or a percentage.
    Amount,
    Time,
    TimeOrDone,
    /// A time, or stretches.
    Work,
    FileOrSettings,
    SiteOrNone,
    One(&'static Form),
    /// A tenant within a tenant.
    Nested,
    List(&'static FieldKind),
    /// A map with keys of the operator's choosing.
    Each(&'static FieldKind),
}

macro_rules! forms {
    ($($form:ident $noun:literal { $($name:literal: $kind:expr, $about:literal;)* })*) => {
        $(pub static $form: Form = Form { noun: $noun, keys: &[$(Key { name: $name, kind: $kind, about: $about }),*] };)*
    };
}

forms! {
    SCENARIO "the scenario" {
        "config": FileOrSettings, "The scheduler's file, relative to the scenario, or its settings; capacity-scheduler.xml unless given";
        "site": SiteOrNone, "A yarn-site.xml, its settings, or false for none; the cluster's unless given";
        "hadoop": Scalar, "The release, unless --hadoop names another; the cluster's unless given";
        "set": Each(&Scalar), "Settings on top of the site's";
        "users": Each(&FieldKind::List(&Text)), "Each user's groups, the primary one first";
        "labels": FieldKind::List(&One(&LABEL)), "Node labels; one that is not listed is exclusive";
        "nodes": FieldKind::List(&One(&NODES)), "Groups of equal nodes, named node1, node2 and so on; the cluster's unless given";
        "events": FieldKind::List(&One(&EVENT)), "What happens, and when";
        "until": TimeOrDone, "The last second played, or done to play until nothing more can happen; a minute after the last event unless given";
        "trace": Boolean, "Lists every container in the JSON result";
        "expect": FieldKind::List(&One(&EXPECTATION)), "What capsched test holds the run to";
        "version": Scalar, "The version of a snapshot's format, 1";
        "unseen": FieldKind::List(&Text), "Marks a snapshot, and lists what it could not see: release, nodes, applications, application-sizes, groups, mappings or site";
        "unknown": FieldKind::List(&Text), "Remarks that are repeated with each answer";
        "host": One(&HOST), "The hardware of a node, for cgroups";
        "cgroup": Count, "The version of cgroups, 1 or 2; the site's unless given";
        "container": One(&GRANTED), "A container as it was granted, for capsched cgroup";
        "$schema": Text, "This schema, for editors";
    }
    HOST "a host" {
        "cores": Count, "Physical cores";
        "processors": Count, "Logical processors";
    }
    GRANTED "a container" {
        "memory": Memory, "1024 MB unless given";
        "vcores": Count, "1 unless given";
        "opportunistic": Boolean, "It runs only on what others leave";
    }
    LABEL "a label" {
        "name": Text, "The label";
        "exclusive": Boolean, "When false, its idle nodes are lent to requests without a label";
    }
    NODES "a group of nodes" {
        "count": Count, "How many; 1 unless given";
        "memory": Memory, "Each node's memory";
        "vcores": Count, "Each node's vcores";
        "resources": Each(&Count), "Custom resources, such as yarn.io/gpu";
        "label": Text, "The nodes' partition";
        "rack": Text, "The nodes' rack";
        "host": Text, "What a report calls the node";
    }
    EVENT "an event" {
        "at": Time, "When; 0 unless given";
        "submit": One(&SUBMISSION), "Submits an application";
        "found": One(&FOUND), "Puts an application in place as a snapshot found it, past every limit";
        "reserve": One(&BOOKING), "Books containers ahead of time in a reservable queue";
        "create_queue": Text, "Creates this leaf from its parent's template";
        "draining": Text, "Makes this stopped queue DRAINING, though it has no application";
        "repeat": Count, "Submits this many, named NAME-1, NAME-2 and so on";
        "every": Time, "The time between them";
        "refresh": Text, "Runs refreshQueues with this file";
        "stop_queue": Text, "Runs refreshQueues with this queue's state set to STOPPED";
        "start_queue": Text, "Runs refreshQueues with this queue's state set to RUNNING";
        "kill": Text, "Kills this application";
        "move": Text, "Moves this application";
        "to": Text, "The queue that it moves to";
        "by": Text, "Who kills or moves it; its owner unless given";
        "add_nodes": One(&NODES), "Adds nodes";
        "remove_node": Text, "Takes this node away";
        "unhealthy": Text, "This node reports that it is unhealthy";
        "relabel": Text, "Gives this node another label";
        "label": Text, "The node's new label; empty for none";
        "resize": Text, "Gives this node another size";
        "release": Text, "This application gives back its newest containers";
        "increase": Text, "This application asks to enlarge its oldest smaller containers";
        "decrease": Text, "This application shrinks its oldest larger containers";
        "count": Count, "How many containers; 1 unless given";
        "memory": Memory, "The new size's memory";
        "vcores": Count, "The new size's vcores";
        "resources": Each(&Count), "The new size's custom resources";
    }
    SUBMISSION "a submission" {
        "name": Text, "The application; app1, app2 and so on unless given";
        "user": Text, "Who submits; user unless given";
        "queue": Text, "The queue that it names; default unless given";
        "priority": Integer, "Its priority";
        "label": Text, "The label of all its containers";
        "am": One(&MASTER), "Its ApplicationMaster";
        "containers": FieldKind::List(&One(&CONTAINERS)), "What its AM asks for; with none it runs for ever";
        "stages": FieldKind::List(&One(&CONTAINERS)), "Further requests, each made when all the containers before it have completed";
        "recorded": Boolean, "It really ran in that queue, so ACLs and mappings that turn on unknown groups or on its name are passed over";
        "demand_unknown": Boolean, "Its requests are only the mean of what it was once given, so a run says which of its answers are bounds";
        "blacklist": FieldKind::List(&Text), "Nodes and racks that its AM refuses";
        "reservation": Text, "The booking that it runs in; its queue is the reservable one";
        "repeat": Count, "As on the event";
        "every": Time, "As on the event";
    }
    BOOKING "a booking" {
        "name": Text, "The booking, and its queue";
        "user": Text, "Who books; user unless given";
        "queue": Text, "The reservable queue";
        "arrival": Time, "The earliest start, from the start of the scenario; now unless given";
        "deadline": Time, "The latest end; one duration after the arrival unless given";
        "duration": Time, "How long each container is needed";
        "containers": One(&BOOKED), "What is booked";
        "gang": Count, "How many of them must run at once; all unless given";
    }
    BOOKED "booked containers" {
        "count": Count, "How many; 1 unless given";
        "memory": Memory, "1024 unless given";
        "vcores": Count, "1 unless given";
    }
    TENANTS "the tenants file" {
        "version": Count, "The version of this format, 1";
        "tenants": FieldKind::List(&One(&TENANT)), "The queues below root";
        "settings": Each(&Scalar), "Further keys of capacity-scheduler.xml, in full or from root";
        "site": Each(&Scalar), "Keys of yarn-site.xml";
        "$schema": Text, "This schema, for editors";
    }
    TENANT "a tenant" {
        "name": Text, "Its queue";
        "capacity": Amount, "Its guarantee, in percent of its parent's";
        "max_capacity": Amount, "Its maximum, in percent of its parent's; 100 unless given";
        "am_share": Amount, "The percent of it that AMs may hold; its parent's, or 10, unless given";
        "max_container_vcores": Integer, "Most vcores for a container; -1 is no limit. It counts only with max_container_memory";
        "max_container_memory": Scalar, "Most memory for a container, such as 16g; -1 is no limit. It counts only with max_container_vcores";
        "max_running_apps": Integer, "Most running applications in it and below it; -1 is no limit, 0 is none";
        "max_running_apps_per_user": Integer, "The same for each user";
        "max_pending_apps": Integer, "Most pending applications in it and below it; one more is rejected";
        "allocation": Text, "FIFO or FAIR among one user's applications; its parent's, or FIFO, unless given";
        "pool": Text, "The pool of its containers: a node label, or default";
        "am_pool": Text, "The pool of its AMs; that of its containers unless given";
        "cross_pool": Boolean, "Containers may go to its other pool when their own has no room";
        "am_cross_pool": Boolean, "The same for AMs";
        "activity": Text, "ACTIVE, or INACTIVE to accept applications and leave them pending";
        "state": Text, "OPEN, or CLOSED to reject them";
        "tenants": FieldKind::List(&FieldKind::Nested), "The queues below it";
    }
    MASTER "an AM" {
        "memory": Memory, "1024 unless given";
        "vcores": Count, "1 unless given";
        "resources": Each(&Count), "Custom resources";
        "label": Text, "The AM's label";
        "startup": Time, "How long it takes from its launch to its first request; no time unless given";
        "shutdown": Time, "How long it stays after its last container has completed; no time unless given";
        "duration": Time, "It runs at least so long, and then ends even if it has no containers";
    }
    CONTAINERS "a request" {
        "count": Count, "How many; 1 unless given";
        "memory": Memory, "1024 unless given";
        "vcores": Count, "1 unless given";
        "resources": Each(&Count), "Custom resources";
        "duration": Time, "How long each runs; for ever unless given";
        "label": Text, "Their label";
        "nodes": FieldKind::List(&Text), "Preferred nodes";
        "relax_locality": Boolean, "When false, only those nodes will do";
        "launch": Boolean, "When false, the AM never launches them, so they expire";
        "work": Work, "In the place of duration: they are kept until they have run so long in sum, as executors are";
        "after": Count, "They are asked for once so many of the application's containers have completed";
        "delay": Time, "They are asked for so much later than they otherwise would be";
    }
    STRETCH "a stretch of work" {
        "count": Count, "How many containers it can keep busy, or 0 for a pause; the request's count unless given";
        "time": Time, "How long one container would take over it, or how long the pause is";
    }
    FOUND "a found application" {
        "name": Text, "The application";
        "user": Text, "Its owner";
        "queue": Text, "Its leaf, by the full path";
        "priority": Integer, "Its priority";
        "held_by": Text, "queue-am-limit, user-am-limit or max-parallel-apps, if it has not been activated";
        "limit": Text, "The AM limit that held it back, as MEMORY:VCORES";
        "type": Text, "MAPREDUCE, SPARK or TEZ, if it is one of those";
        "age": Time, "How long ago it was submitted";
        "last_container": Time, "How long ago it got the newest container that it still has, other than its AM's";
        "tasks": Count, "How many containers it runs beside its AM, which those without ids only stand for";
        "progress": Count, "In percent, as its AM reports it";
        "am": One(&FOUND_CONTAINERS), "Its ApplicationMaster";
        "containers": FieldKind::List(&One(&FOUND_CONTAINERS)), "What it holds, and what it asks for";
        "blacklist": FieldKind::List(&Text), "Nodes and racks that its AM refuses";
    }
    FOUND_CONTAINERS "found containers" {
        "count": Count, "How many, running or not; 1 unless given";
        "memory": Memory, "1024 unless given";
        "vcores": Count, "1 unless given";
        "resources": Each(&Count), "Custom resources";
        "duration": Time, "How much longer each runs; for ever unless given";
        "label": Text, "Their label";
        "nodes": FieldKind::List(&Text), "Preferred nodes";
        "relax_locality": Boolean, "When false, only those nodes will do";
        "runs_on": FieldKind::List(&Text), "The node of each one that runs";
        "reserved_on": FieldKind::List(&Text), "The nodes that are reserved for the others";
        "ids": FieldKind::List(&Text), "The id of each one that runs";
        "ages": FieldKind::List(&Time), "How long each one has run";
        "priority": Integer, "The priority that the AM gave them, which tells MapReduce's maps from its reducers";
        "constraint": Text, "Their placement constraint. No node meets it, unless most_per_node is given";
        "most_per_node": Count, "A node meets the constraint while it has fewer of the application's containers";
    }
    EXPECTATION "an expectation" {
        "name": Text, "How a report names it";
        "app": Text, "An application, or the name of a repeated submission for all of them";
        "queue": Text, "A queue with all below it, for what it holds or for its applications";
        "user": Text, "A user, or each of her applications; with queue, her part of it";
        "label": Text, "The partition; unless given, all together for what is held, and the queue's usual one for its guarantee and maximum";
        "at": Time, "The second that is looked at; the last unless given";
        "lands_in": Text, "The application is in this queue; for a user without events, one that she submits would be";
        "may_submit": FieldKind::List(&Text), "The queues that accept an application of the user, or the users whom the queue accepts";
        "may_not_submit": FieldKind::List(&Text), "The queues that no application of the user can get into, or the users whom the queue keeps out";
        "guarantee_at_least": Scalar, "The queue's guarantee, such as 350g, 25%, 80 vcores or 350g:80";
        "maximum_at_most": Scalar, "The queue's maximum, written as guarantee_at_least is";
        "state": Text, "REJECTED, ACCEPTED, RUNNING, FINISHED or KILLED";
        "reason": Text, "Why it is rejected or waits, such as acl-denied";
        "starts_within": Time, "Its AM starts at most so long after its submission";
        "finishes_within": Time, "It finishes at most so long after its submission";
        "wait_p50": Time, "The AMs of 50% of the applications start at most so long after their submission";
        "wait_p90": Time, "The AMs of 90% of the applications start at most so long after their submission";
        "wait_p95": Time, "The AMs of 95% of the applications start at most so long after their submission";
        "wait_p99": Time, "The AMs of 99% of the applications start at most so long after their submission";
        "finish_p50": Time, "50% of the applications finish at most so long after their submission";
        "finish_p90": Time, "90% of the applications finish at most so long after their submission";
        "finish_p95": Time, "95% of the applications finish at most so long after their submission";
        "finish_p99": Time, "99% of the applications finish at most so long after their submission";
        "preempted_at_most": Count, "It has lost at most so many containers to preemption";
        "holds_at_least": Amount, "Memory in use, such as 16g or 25% of the partition";
        "holds_at_most": Amount, "Memory in use";
    }
}

static STRETCHES: FieldKind = FieldKind::List(&One(&STRETCH));

pub fn schema() -> Value {
    schema_of(&SCENARIO, "capsched scenario")
}

pub fn tenants_schema() -> Value {
    let mut schema = schema_of(&TENANTS, "capsched tenants");
    schema["$defs"] = json!({ "tenant": of_kind(&One(&TENANT)) });
    schema["properties"]["tenants"] = of_kind(&FieldKind::List(&FieldKind::Nested));
    schema
}

fn schema_of(form: &'static Form, title: &str) -> Value {
    let mut schema = json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": title });
    if let (Value::Object(schema), Value::Object(rest)) = (&mut schema, of_kind(&One(form))) {
        schema.extend(rest);
    }
    schema
}

fn of_kind(kind: &FieldKind) -> Value {
    let with_unit = |pattern: &str| json!({ "type": ["number", "string"], "minimum": 0, "pattern": pattern });
    let time = "[0-9.]+|([0-9.]+ ?(d|h|m|min|s|sec) ?)+";
    match kind {
        Text => json!({ "type": "string" }),
        Scalar => json!({ "type": ["string", "number", "boolean"] }),
        Boolean => json!({ "type": "boolean" }),
        Count => json!({ "type": "integer", "minimum": 0 }),
        Integer => json!({ "type": "integer" }),
        Memory => with_unit("^[0-9.]+ ?([mgtMGT]i?[bB]?)?$"),
        Amount => with_unit("^[0-9.]+ ?([mgtMGT]i?[bB]?|%)?$"),
        Time => with_unit(&format!("^({time})$")),
        TimeOrDone => with_unit(&format!("^(done|{time})$")),
        Work => json!({ "anyOf": [of_kind(&Time), of_kind(&STRETCHES)] }),
        FileOrSettings => json!({ "type": ["string", "object"], "additionalProperties": of_kind(&Scalar) }),
        SiteOrNone => json!({ "type": ["string", "object", "boolean"], "additionalProperties": of_kind(&Scalar) }),
        FieldKind::Nested => json!({ "$ref": "#/$defs/tenant" }),
        FieldKind::List(FieldKind::Nested) => json!({ "type": "array", "items": of_kind(&FieldKind::Nested) }),
        FieldKind::List(item) => {
            // A lone value is a list of one. `items` bears only on a list, and the rest only on what is not one.
            let mut schema = of_kind(item);
            schema["items"] = schema.clone();
            schema["type"] = json!(["array", schema["type"]]);
            schema
        }
        Each(value) => json!({ "type": "object", "additionalProperties": of_kind(value) }),
        One(form) => {
            let property = |key: &Key| {
                let mut schema = of_kind(&key.kind);
                schema["description"] = key.about.into();
                (key.name.to_owned(), schema)
            };
            let properties: Map<String, Value> = form.keys.iter().map(property).collect();
            json!({ "type": "object", "properties": properties, "patternProperties": { "^note": {} }, "additionalProperties": false })
        }
    }
}
