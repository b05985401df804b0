//! A conversation with a ResourceManager: which questions are asked, of which of an HA pair, and as whom.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Access;
use super::address::{Address, without_query};
use super::http::{Proof, Reply, proxy_variable};
use crate::algorithms::sort;
use crate::cluster::application_id;
use crate::cluster::rest::{ClusterReport, LiveApp};
use crate::diagnostic::words;
use crate::error::{ClusterError, ReplyError, RequestError, Unreadable};
use crate::hadoop::keys;
use crate::input::files;

pub(super) const API: &str = "/ws/v1/cluster";
pub(super) const UNFINISHED: &str = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING";
const MOST_REDIRECTS: usize = 5;

/// Each application's blacklist takes a question of its own.
const MOST_BLACKLISTS: usize = 20;

pub(super) struct Manager<'a> {
    access: &'a Access,
    pub(super) address: Address,
    proof: Proof,
    /// Of the last reply.
    pub(super) date: Option<i64>,
}

/// One question that has gone unanswered.
pub(super) struct Failure {
    url: String,
    pub(super) cause: RequestError,
}

impl From<Failure> for Unreadable {
    fn from(Failure { url, cause }: Failure) -> Self {
        let cause = match proxy_variable(&url).filter(|_| cause.may_be_a_proxy_s()) {
            Some(variable) => RequestError::WithProxy { cause: Box::new(cause), variable },
            None => cause,
        };
        ClusterError::Request { url, cause }.into()
    }
}

/// How much is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The queues and the unfinished applications.
    Applications,
    /// Also the nodes and all that tells the settings.
    Settings,
}

pub struct Unanswered {
    pub why: Unreadable,
    /// The ResourceManager is down or none is active, so asking again may help.
    pub may_pass: bool,
}

impl Access {
    /// A path of the API, with the user in its query.
    pub fn with_user(&self, path: &str) -> String {
        let Some(user) = &self.user_name else { return path.to_owned() };
        let joint = if path.contains('?') { '&' } else { '?' };
        format!("{path}{joint}user.name={}", utf8_percent_encode(user, NON_ALPHANUMERIC))
    }
}

impl<'a> Manager<'a> {
    pub(super) fn at(url: &str, access: &'a Access) -> Result<Self, Unreadable> {
        if let Some(path) = &access.netrc_file {
            // curl reads it anew for each request, which a pipe does not allow.
            if !path.is_file() {
                return Err(ClusterError::NoNetrc { path: path.clone() }.into());
            }
            // Reading it makes it an input, which no output may replace.
            files::read(path)?;
        }
        let proof = if access.netrc_file.is_some() { Proof::Password } else { Proof::Nothing };
        Ok(Self { access, address: Address::new(url)?, proof, date: None })
    }

    fn report(&mut self, detail: Detail) -> Result<ClusterReport, Failure> {
        let mut report = ClusterReport::default();
        // A standby does not redirect `info` and `/conf`, so the scheduler is asked first, to find the active one.
        // Applications and nodes are asked next, so that the three replies are of nearly one moment.
        self.find_scheduler(&mut report)?;
        self.need(&format!("{API}/apps?states={UNFINISHED}"), &mut report)?;
        if detail == Detail::Settings {
            self.need(&format!("{API}/nodes"), &mut report)?;
            self.need(&format!("{API}/info"), &mut report)?;
            self.want(&format!("{API}/get-node-labels"), &mut report);
            self.want("/conf", &mut report);
            if report.site.as_ref().is_none_or(|site| site.iter().any(|(key, _)| key == keys::STORE.name)) {
                self.want(&format!("{API}/scheduler-conf"), &mut report);
            }
        }
        report.name = self.address.name();
        Ok(report)
    }

    /// Where the address has no API, it may be Knox's, whose services are then tried in turn.
    pub(super) fn find_scheduler(&mut self, report: &mut ClusterReport) -> Result<(), Failure> {
        let path = format!("{API}/scheduler");
        let mut first = match self.need(&path, report) {
            Err(failure @ Failure { cause: RequestError::NoApi, .. }) => failure,
            outcome => return outcome,
        };
        for address in self.address.behind_knox() {
            self.address = address;
            let Err(failure) = self.need(&path, report) else { return Ok(()) };
            match (&first.cause, &failure.cause) {
                // A topology has one login, and each wrong password may count towards locking the account.
                (_, RequestError::PasswordRefused) => return Err(failure),
                (_, RequestError::NoApi) => {}
                (RequestError::NoApi, _) => first = failure,
                _ => {}
            }
        }
        Err(first)
    }

    /// A standby's redirect moves the whole conversation to the active one.
    fn get(&mut self, path: &str) -> Result<Reply, RequestError> {
        for _ in 0..=MOST_REDIRECTS {
            let route = self.address.route(path).ok_or(RequestError::NoApi)?;
            let reply = self.access.get(&(self.address.name() + &self.access.with_user(route)), self.proof)?;
            let is_served_by_password = self.proof == Proof::Password && reply.wants_password;
            if reply.status == 401 && reply.wants_kerberos && self.proof != Proof::Kerberos && !is_served_by_password {
                self.proof = Proof::Kerberos;
            } else if let Some(url) = &reply.elsewhere {
                self.address = self.redirected(path, without_query(url))?;
            } else {
                self.date = reply.date;
                return Ok(reply);
            }
        }
        Err(RequestError::NoneActive)
    }

    /// Only a redirect to the same question at another address is followed.
    fn redirected(&self, path: &str, url: &str) -> Result<Address, RequestError> {
        let asks_the_same = |other: &Address| {
            other.route(without_query(path)).is_some_and(|route| url.trim_end_matches('/').ends_with(route))
        };
        let Some(other) = Address::new(url).ok().filter(asks_the_same) else {
            return Err(RequestError::LoginPage { address: words::address(url) });
        };
        // A netrc file's default entry fits every host, and a host's entry fits each of its ports.
        if self.access.netrc_file.is_some() && !other.has_origin_of(&self.address) {
            Err(RequestError::PasswordWouldLeave { address: other.name() })
        } else if self.address.is_secure() && !other.is_secure() {
            Err(RequestError::Downgrade)
        } else {
            Ok(other)
        }
    }

    pub(super) fn need(&mut self, path: &str, report: &mut ClusterReport) -> Result<(), Failure> {
        let outcome = self.get(path).and_then(|reply| self.take(&reply, report));
        outcome.map_err(|cause| {
            let route = self.address.route(path).unwrap_or(path);
            Failure { url: self.address.name() + without_query(route), cause }
        })
    }

    fn take(&self, reply: &Reply, report: &mut ClusterReport) -> Result<(), RequestError> {
        // A standby has no status of its own, so only the words of its page tell it from a failure.
        let says = |words: &str| String::from_utf8_lossy(&reply.body[..reply.body.len().min(500)]).contains(words);
        let is_standby = says("standby RM") || says("any active RM") || says("no active RM");
        Err(match (reply.status, self.proof) {
            _ if is_standby => RequestError::Standby,
            (200, _) => return report.add(&reply.body).map_err(|why| RequestError::Reply(Box::new(why))),
            (401, Proof::Kerberos) => RequestError::NeedsTicket,
            (401, Proof::Password) => RequestError::PasswordRefused,
            (401, Proof::Nothing) if reply.wants_password || self.address.is_knox_service() => {
                RequestError::NeedsPassword
            }
            (401, Proof::Nothing) => RequestError::NeedsUser,
            (403, Proof::Kerberos) => RequestError::TicketRefused,
            (403, Proof::Password) => RequestError::LoginRefused,
            (403, Proof::Nothing) => RequestError::UserRefused,
            (404, _) => RequestError::NoApi,
            (407, _) => RequestError::ProxyNeedsPassword,
            (500.., _) if says("Service connectivity error") => RequestError::GatewayCutOff,
            (status, _) => {
                let fault = ClusterReport::default().add(&reply.body).err();
                let told = fault.filter(|it| matches!(it, ReplyError::RemoteException { .. }));
                RequestError::Status { status, told: told.map(Box::new) }
            }
        })
    }

    /// The blacklists of applications that ask for containers, and the containers of those that hold the room. It ends at the
    /// first question that gets no reply, so that a slow ResourceManager is not waited for again and again.
    fn add_attempts(&mut self, app: Option<&str>, report: &mut ClusterReport) -> Result<(), Failure> {
        let subject = app.and_then(|name| report.find(name).ok());
        // An id becomes part of an address.
        let id = |app: &LiveApp| application_id(&app.id).map(String::from);
        let holders: Vec<String> = report.worth_listing(subject).into_iter().filter_map(id).collect();
        let mut asking: Vec<String> = report.apps.iter().flatten().filter(|it| it.is_asking()).filter_map(id).collect();
        sort::by_key(&mut asking, |id| subject.is_none_or(|subject| subject.id != *id));
        asking.truncate(MOST_BLACKLISTS);
        asking.retain(|id| !holders.contains(id));
        for id in holders.iter().chain(&asking) {
            self.add_attempt(id, holders.contains(id), report)?;
        }
        Ok(())
    }

    /// It fails only where no reply comes.
    pub(super) fn add_attempt(
        &mut self,
        id: &str,
        with_containers: bool,
        report: &mut ClusterReport,
    ) -> Result<(), Failure> {
        let mut ask = |path: String, report: &mut ClusterReport| match self.need(&path, report) {
            Err(Failure { cause: RequestError::Status { .. }, .. }) => Ok(()),
            Err(failure) if failure.cause.may_pass() => Err(failure),
            _ => Ok(()),
        };
        ask(format!("{API}/apps/{id}/appattempts"), report)?;
        match report.attempts.get(id).filter(|_| with_containers) {
            Some(attempt) => ask(format!("{API}/apps/{id}/appattempts/{}/containers", attempt.id), report),
            None => Ok(()),
        }
    }

    /// For what only some ResourceManagers serve, or only to some users. The snapshot says what is missing.
    pub(super) fn want(&mut self, path: &str, report: &mut ClusterReport) {
        let _ = self.need(path, report);
    }
}

/// One look at a cluster that may be in a restart or a failover.
pub fn poll(url: &str, access: &Access, detail: Detail) -> Result<ClusterReport, Unanswered> {
    let mut manager = Manager::at(url, access).map_err(|why| Unanswered { why, may_pass: false })?;
    manager.report(detail).map_err(|failure| Unanswered { may_pass: failure.cause.may_pass(), why: failure.into() })
}

/// `app` is the application in question, by its id or its name. It is asked for by itself if it has finished.
pub fn ask(url: &str, access: &Access, app: Option<&str>) -> Result<ClusterReport, Unreadable> {
    let mut manager = Manager::at(url, access)?;
    let mut report = manager.report(Detail::Settings)?;
    if let Some(id) = app.and_then(application_id).filter(|id| report.app(id).is_none()) {
        manager.want(&format!("{API}/apps/{id}"), &mut report);
    }
    // The answer stands without these, and says where it rests on containers that were not listed.
    let _ = manager.add_attempts(app, &mut report);
    Ok(report)
}
