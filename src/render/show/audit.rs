//! `show --access`: everyone who can submit or administer anywhere in a part of the tree.

use std::collections::HashMap;

use super::Shown;
use super::layout::Page;
use super::rights::{Closed, membership};
use crate::algorithms::sort;
use crate::diagnostic::words::{self, count};
use crate::error::{ShowError, Unreadable};
use crate::hadoop::keys;
use crate::lint::QueuePattern;
use crate::queues::{Acl, Config, Enforcement, Grant, Queue, Right};
use crate::render::markdown::escape;
use crate::render::queues::in_order;
use crate::render::{Terminal, sheet};

pub struct Audit<'a> {
    shown: &'a Shown<'a>,
    pub(super) pattern: &'a str,
    /// Those that take applications, or create queues that do.
    pub(super) queues: Vec<&'a Queue>,
    /// Submitting, then administering.
    pub(super) rights: [Holders<'a>; 2],
}

/// Who has one right in some of the queues.
pub(super) struct Holders<'a> {
    pub right: Right,
    /// The one that reaches most queues comes first.
    pub grants: Vec<Reaching<'a>>,
    /// Whether the right can be used in any of the queues now.
    pub is_usable: bool,
    /// Everyone whom the lists name, for the queues in which it can.
    pub listed: Acl,
    /// For each user whose groups were given, whether that user has the right somewhere. `None` is "cannot tell".
    pub known_users: Vec<(&'a str, Option<bool>)>,
}

/// A list, and the queues in which it counts.
pub(super) struct Reaching<'a> {
    pub grant: Grant,
    pub open: Vec<&'a Queue>,
    /// Those to which nobody can submit now.
    pub closed: Vec<&'a Queue>,
}

/// The queues that take applications at or below those that a pattern or a name stands for.
fn select<'c>(config: &'c Config, text: &str) -> Result<Vec<&'c Queue>, Unreadable> {
    // `root.prod.**` is meant to cover root.prod itself where that is a leaf, or creates its children.
    let stem = text.strip_suffix(".**").unwrap_or(text);
    let is_wild = |text: &str| text.contains(['*', '?', '[', '{']);
    let named = config.named(stem);
    let is_top: Box<dyn Fn(&Queue) -> bool> = if named.is_ok() || !is_wild(stem) {
        let top = named?.id;
        Box::new(move |queue| queue.id == top)
    } else {
        let full = match stem.split_once('.').filter(|(first, _)| !is_wild(first)) {
            Some((first, rest)) => format!("{}.{rest}", config.named(first)?.path),
            None => stem.to_owned(),
        };
        let pattern = QueuePattern::try_from(full)
            .map_err(|cause| ShowError::Pattern { pattern: text.to_owned(), cause: cause.to_string() })?;
        // A wildcard matches itself, so the pattern's last part stands for the names that it matches.
        let name = stem.rsplit('.').next().unwrap_or(stem).to_owned();
        let may_create =
            move |pattern: &QueuePattern, queue: &Queue| pattern.matches(&format!("{}.{name}", queue.path));
        Box::new(move |queue| pattern.matches(&queue.path) || queue.creates_queues() && may_create(&pattern, queue))
    };
    let mut all = in_order(config);
    all.retain(|queue| queue.takes_applications() && config.lineage(queue).any(&is_top));
    if all.is_empty() { Err(ShowError::NoMatch { pattern: text.to_owned() }.into()) } else { Ok(all) }
}

impl<'a> Holders<'a> {
    pub(super) fn of(shown: &'a Shown, queues: &[&'a Queue], right: Right) -> Self {
        let mut grants: Vec<Reaching> = Vec::new();
        let mut places = HashMap::new();
        let mut is_usable = false;
        let mut known_users = Vec::from_iter(shown.input.users.keys().map(|user| (user.as_str(), Some(false))));
        for &queue in queues {
            let own = shown.access().grants(queue, right);
            let is_open = right == Right::Administer || shown.closed(queue).is_none();
            is_usable |= is_open;
            for (user, answer) in known_users.iter_mut().filter(|(_, answer)| *answer != Some(true)) {
                let here = shown.has_right(queue, right, &own, user);
                *answer = if here == Some(false) { *answer } else { here };
            }
            for grant in own {
                let at = *places.entry((grant.key(), grant.holder().map(String::from))).or_insert(grants.len());
                if at == grants.len() {
                    grants.push(Reaching { grant, open: Vec::new(), closed: Vec::new() });
                }
                let reaching = &mut grants[at];
                if is_open { &mut reaching.open } else { &mut reaching.closed }.push(queue);
            }
        }
        sort::by(&mut grants, |a, b| b.open.len().cmp(&a.open.len()));
        let listed = Acl::of_grants(grants.iter().filter(|it| !it.open.is_empty()).map(|it| &it.grant));
        Self { right, grants, is_usable, listed, known_users }
    }

    fn verb(&self) -> &'static str {
        if self.right == Right::Submit { "submit" } else { "administer" }
    }
}

impl<'a> Audit<'a> {
    pub fn new(shown: &'a Shown, pattern: &'a str) -> Result<Self, Unreadable> {
        let queues = select(shown.config, pattern)?;
        let rights = [Right::Submit, Right::Administer].map(|right| Holders::of(shown, &queues, right));
        Ok(Self { shown, pattern, queues, rights })
    }

    fn answer(&self, holders: &Holders) -> String {
        let who =
            if holders.is_usable { self.shown.holders(holders.right, &holders.listed) } else { "nobody".to_owned() };
        format!("Who can {} in {}: {who}", holders.verb(), self.pattern)
    }

    /// What else decides, or bears on, who gets in.
    pub(super) fn remarks(&self) -> Vec<String> {
        let Self { shown, queues, .. } = self;
        let config = shown.config;
        let paths = |test: &dyn Fn(&Queue) -> bool| {
            Some(words::list(queues.iter().filter(|it| test(it)).map(|it| &it.path), "and")).filter(|it| !it.is_empty())
        };
        let mut all =
            Vec::from_iter([Right::Submit, Right::Administer].into_iter().find_map(|it| shown.about_enforcement(it)));
        for closed in [Closed::Stopped, Closed::NoApplications] {
            let own = paths(&|queue| shown.closed(queue) == Some(closed));
            all.extend(own.map(|paths| format!("Nobody can submit to a queue that {}: {paths}.", closed.words())));
        }
        if self.rights[0].grants.iter().any(|it| it.grant.is_of_created_queue()) {
            all.push(shown.about_templates().to_owned());
        }
        all.extend(
            paths(&|queue| shown.access().priority_lists(queue).is_some())
                .map(|paths| format!("In {paths}, a user must also be in an entry of {}.", keys::PRIORITY_ACL.name)),
        );
        all.extend(
            paths(&Queue::is_managed_parent)
                .map(|paths| format!("The leaves of {paths} take only applications that a mapping sends to them.")),
        );
        if config.placement.overrides.value && !config.placement.mappings.is_empty() {
            all.push(
                "Mappings override the queue that an application names, so some of these users may be sent elsewhere. --user NAME tells where."
                    .to_owned(),
            );
        }
        if !config.profile.checks_move_target() {
            all.push(format!(
                "Hadoop {} does not check these lists when a user moves an application here from another queue.",
                config.profile
            ));
        }
        all.push(format!(
            "To administer is to kill or move the applications of others. {} allows that, but not to submit.",
            keys::ADMIN_ACL.name
        ));
        all
    }

    fn reach_in_words(&self, reaching: &Reaching) -> String {
        let paths = |queues: &[&Queue]| queues.iter().map(|it| it.path.as_str()).collect::<Vec<_>>().join(", ");
        let holder = reaching.grant.holder().unwrap_or_default();
        let open = match &reaching.open[..] {
            [] => return format!("in {} once that takes applications", paths(&reaching.closed)),
            _ if reaching.grant.is_of_created_queue() => return format!("in {holder}"),
            [only] => only.path.clone(),
            [_, _] if self.queues.len() == 2 => "both queues".to_owned(),
            all if all.len() == self.queues.len() => format!("all {} queues", all.len()),
            all if all.len() <= 3 => paths(all),
            all => format!("{} of {holder}", count(all.len(), "queue")),
        };
        format!("in {open}")
    }

    fn known_users(&self, holders: &Holders) -> Option<String> {
        let users = &self.shown.input.users;
        let is_enforced = self.shown.access().enforcement(holders.right) != Enforcement::Off;
        let describe = |&(user, answer): &(&str, Option<bool>)| {
            let how = users.get(user).and_then(|groups| membership(&holders.listed, user, groups));
            match (answer, how.filter(|_| is_enforced && !holders.listed.everyone)) {
                (Some(false), _) => None,
                (None, _) => Some(format!("{user} (cannot tell)")),
                (_, Some(how)) => Some(format!("{user} ({how})")),
                _ => Some(user.to_owned()),
            }
        };
        let all = holders.known_users.iter().filter_map(describe).collect::<Vec<_>>().join(", ");
        (!users.is_empty()).then(|| format!("Of the known users: {}.", if all.is_empty() { "none" } else { &all }))
    }

    /// An item for each list. A cluster that does not show its lists has only defaults to print, which would mislead.
    fn items(&self, holders: &Holders) -> Vec<String> {
        let condition = match self.shown.access().enforcement(holders.right) {
            Enforcement::Unseen => return Vec::new(),
            Enforcement::Off => "if ACLs were on: ",
            _ => "",
        };
        let item = |it: &Reaching| {
            let source = self.shown.source_of(&it.grant);
            format!("{condition}{}, {}, by {source}", it.grant.acl.value, self.reach_in_words(it))
        };
        holders.grants.iter().map(item).collect()
    }

    pub fn text(&self, terminal: Terminal) -> String {
        let mut page = Page::new(self.shown, terminal);
        page.line("", &self.shown.title());
        for holders in &self.rights {
            page.heading(&self.answer(holders));
            for item in self.items(holders) {
                page.line("  - ", &item);
            }
            if let Some(line) = self.known_users(holders) {
                page.line("  ", &line);
            }
        }
        let paths = words::list(self.queues.iter().map(|queue| &queue.path), "and");
        page.heading(&format!("This covers {}: {paths}", count(self.queues.len(), "queue")));
        for remark in self.remarks() {
            page.line("  ", &remark);
        }
        page.into_text()
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("# {}\n", escape(&self.shown.title()));
        for holders in &self.rights {
            text += &format!("\n## {}\n\n", escape(&self.answer(holders)));
            text.extend(self.items(holders).iter().map(|item| format!("- {}\n", escape(item))));
            text.extend(self.known_users(holders).map(|line| format!("\n{}\n", escape(&line))));
        }
        text + &self.remarks().iter().map(|remark| format!("\n{}\n", escape(remark))).collect::<String>()
    }

    /// A row for each queue, right, and user or group of a list. Where the lists do not decide, a row for everyone says so.
    pub fn csv(&self) -> String {
        let head = ["queue", "right", "kind", "name", "effective", "key", "set_on", "origin"];
        let mut rows = vec![head.map(String::from).to_vec()];
        for (queue, holders) in self.queues.iter().flat_map(|queue| self.rights.iter().map(move |it| (queue, it))) {
            let access = self.shown.access();
            let enforcement = access.enforcement(holders.right);
            let is_closed = holders.right == Right::Submit && self.shown.closed(queue).is_some();
            let mut by_priority = access.priority_lists(queue).filter(|_| holders.right == Right::Submit);
            let is_narrowed = by_priority.as_mut().is_some_and(|lists| !lists.any(|list| list.everyone));
            let mut add = |kind: &str, name: &str, is_sure: bool, source: [&str; 3]| {
                let effective = if is_closed {
                    "no"
                } else if is_sure && !is_narrowed {
                    "yes"
                } else {
                    "unknown"
                };
                let cells = [queue.path.as_str(), holders.verb(), kind, name, effective].into_iter().chain(source);
                rows.push(cells.map(sheet::as_text).collect());
            };
            let grants =
                if enforcement == Enforcement::Unseen { Vec::new() } else { access.grants(queue, holders.right) };
            if enforcement != Enforcement::On {
                let key = if enforcement == Enforcement::Elsewhere { &keys::AUTHORIZER } else { &keys::ACLS_ENABLED };
                add("everyone", "", enforcement == Enforcement::Off, [key.name, "", ""]);
            }
            for grant in &grants {
                let Acl { everyone, users, groups } = &grant.acl.value;
                let users = users.iter().map(|name| ("user", name.as_str()));
                let groups = groups.iter().map(|name| ("group", name.as_str()));
                let origin = self.shown.origin(grant.acl.origin);
                for (kind, name) in everyone.then_some(("everyone", "")).into_iter().chain(users).chain(groups) {
                    let source = [grant.key(), grant.holder().unwrap_or_default(), &origin];
                    add(kind, name, enforcement != Enforcement::Elsewhere, source);
                }
            }
        }
        sheet::csv(rows)
    }
}
