//! A conversation with a ResourceManager: which questions are asked, of which of an HA pair, and as whom.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Access;
use super::http::Reply;
use crate::algorithms::sort;
use crate::cluster::rest::ClusterReport;
use crate::diagnostic::words;
use crate::error::{ClusterError, ReplyError, RequestError, Unreadable};
use crate::hadoop::keys;

const API: &str = "/ws/v1/cluster";
const UNFINISHED: &str = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING";
const MOST_REDIRECTS: usize = 5;

/// Each application's blacklist takes a question of its own.
const MOST_BLACKLISTS: usize = 20;

struct Manager<'a> {
    access: &'a Access,
    base: String,
    negotiates: bool,
    /// The last failure is one that a restart or a failover also causes.
    may_pass: bool,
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

/// The address without the page of the web interface, or the part of the API, that was copied with it.
fn base_of(url: &str) -> Result<String, Unreadable> {
    let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
    let scheme = scheme.to_ascii_lowercase();
    let rest = rest.split(['?', '#']).next().unwrap_or(rest);
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    if host.contains('@') {
        return Err(ClusterError::HoldsPassword.into());
    } else if host.is_empty() || !["http", "https"].contains(&scheme.as_str()) {
        return Err(ClusterError::NotAnAddress { address: words::address(url) }.into());
    }
    let prefix = path
        .split('/')
        .filter(|part| !part.is_empty())
        .take_while(|part| !["ws", "cluster", "ui2", "proxy", "conf"].contains(part));
    Ok(prefix.fold(format!("{scheme}://{host}"), |base, part| base + "/" + part))
}

impl<'a> Manager<'a> {
    fn at(url: &str, access: &'a Access) -> Result<Self, Unreadable> {
        Ok(Self { access, base: base_of(url)?, negotiates: false, may_pass: false })
    }

    fn report(&mut self, detail: Detail) -> Result<ClusterReport, Unreadable> {
        let mut report = ClusterReport::default();
        // A standby does not redirect `info` and `/conf`, so the scheduler is asked first, to find the active one.
        // Applications and nodes are asked next, so that the three replies are of nearly one moment.
        self.need(&format!("{API}/scheduler"), &mut report)?;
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
        report.name = self.base.clone();
        Ok(report)
    }

    /// A standby's redirect moves the whole conversation to the active one.
    fn get(&mut self, path: &str) -> Result<Reply, Unreadable> {
        for _ in 0..=MOST_REDIRECTS {
            let reply = self.access.get(&format!("{}{}", self.base, self.access.with_user(path)), self.negotiates);
            self.may_pass = reply.is_err();
            let reply = reply.map_err(|why| self.fault(path, why))?;
            match &reply.elsewhere {
                _ if reply.status == 401 && reply.wants_kerberos && !self.negotiates => self.negotiates = true,
                Some(url) if !url.contains(path.split('?').next().unwrap_or(path)) || !url.starts_with("http") => {
                    return Err(self.fault(path, RequestError::LoginPage { address: words::address(url) }));
                }
                Some(url) if self.base.starts_with("https:") && !url.starts_with("https:") => {
                    return Err(self.fault(path, RequestError::Downgrade));
                }
                Some(url) => self.base = base_of(url)?,
                None => return Ok(reply),
            }
        }
        self.may_pass = true;
        Err(self.fault(path, RequestError::NoneActive))
    }

    fn fault(&self, path: &str, cause: RequestError) -> Unreadable {
        ClusterError::Request { url: [&self.base, path.split('?').next().unwrap_or(path)].concat(), cause }.into()
    }

    fn need(&mut self, path: &str, report: &mut ClusterReport) -> Result<(), Unreadable> {
        let reply = self.get(path)?;
        // A standby has no status of its own, so only the words of its page tell it from a failure.
        let says = |words: &str| String::from_utf8_lossy(&reply.body[..reply.body.len().min(500)]).contains(words);
        let is_standby = says("standby RM") || says("any active RM") || says("no active RM");
        self.may_pass = is_standby || reply.status >= 500;
        let why = match reply.status {
            _ if is_standby => RequestError::Standby,
            200 => return report.add(&reply.body).map_err(|why| self.fault(path, RequestError::Reply(Box::new(why)))),
            401 if self.negotiates => RequestError::NeedsTicket,
            401 => RequestError::NeedsUser,
            403 if self.negotiates => RequestError::TicketRefused,
            403 => RequestError::UserRefused,
            404 => RequestError::NoApi,
            status => {
                let fault = ClusterReport::default().add(&reply.body).err();
                let told = fault.filter(|it| matches!(it, ReplyError::RemoteException { .. }));
                RequestError::Status { status, told: told.map(Box::new) }
            }
        };
        Err(self.fault(path, why))
    }

    /// For what only some ResourceManagers serve, or only to some users. The snapshot says what is missing.
    fn want(&mut self, path: &str, report: &mut ClusterReport) {
        let _ = self.need(path, report);
    }
}

/// One look at a cluster that may be in a restart or a failover.
pub fn poll(url: &str, access: &Access, detail: Detail) -> Result<ClusterReport, Unanswered> {
    let mut manager = Manager::at(url, access).map_err(|why| Unanswered { why, may_pass: false })?;
    manager.report(detail).map_err(|why| Unanswered { why, may_pass: manager.may_pass })
}

/// `app` is asked for by itself if it has finished.
pub fn ask(url: &str, access: &Access, app: Option<&str>) -> Result<ClusterReport, Unreadable> {
    let mut manager = Manager::at(url, access)?;
    let mut report = manager.report(Detail::Settings)?;
    if let Some(id) = app.and_then(crate::cluster::application_id).filter(|id| report.app(id).is_none()) {
        manager.want(&format!("{API}/apps/{id}"), &mut report);
    }
    let mut asking: Vec<String> = report
        .apps
        .iter()
        .flatten()
        .filter(|it| it.is_asking())
        .filter_map(|it| crate::cluster::application_id(&it.id).map(String::from))
        .collect();
    sort::by_key(&mut asking, |id| Some(id.as_str()) != app);
    for id in asking.iter().take(MOST_BLACKLISTS) {
        manager.want(&format!("{API}/apps/{id}/appattempts"), &mut report);
    }
    Ok(report)
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_page_of_the_web_interface_will_do() {
        let base = |url| super::base_of(url).ok();
        for url in [
            "http://rm:8088",
            "HTTP://rm:8088/cluster/app/application_1_0001",
            "http://rm:8088/ui2/#/yarn-apps",
            "http://rm:8088/ws/v1/cluster/apps?x=1",
        ] {
            assert_eq!(base(url).as_deref(), Some("http://rm:8088"));
        }
        assert_eq!(base("https://knox/gateway/yarn/ws/v1").as_deref(), Some("https://knox/gateway/yarn"));
        assert_eq!([base("http://ann:secret@rm"), base("ftp://rm"), base("http://")], [None, None, None]);
    }
}
