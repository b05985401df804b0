//! One GET. Plain HTTP to the host itself is spoken here, so that it needs nothing installed. HTTPS, a proxy, a password
//! and Kerberos are all left to the system's `curl`, so each has one set of rules, which the operator knows already.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use super::Access;
use crate::cluster::traces::instant;
use crate::error::RequestError;
use crate::input::files::{self, MOST_MEGABYTES};

const USUAL_SECONDS: u32 = 20;
const TOO_LONG: RequestError = RequestError::TooLong { megabytes: MOST_MEGABYTES };

/// What is offered to say who asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Nothing,
    /// curl reads it from the netrc file, so it is in no argument.
    Password,
    Kerberos,
}

pub struct Reply {
    pub status: u16,
    /// `Location`, or the address in `Refresh`, which older standbys send in its place.
    pub elsewhere: Option<String>,
    /// The server's clock, in milliseconds since 1970.
    pub date: Option<i64>,
    pub wants_kerberos: bool,
    pub wants_password: bool,
    pub body: Vec<u8>,
}

impl Reply {
    fn new(status: u16, headers: &[(&str, &str)], body: Vec<u8>) -> Self {
        let all = |name: &'static str| {
            headers.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
        };
        let refresh =
            all("refresh").find_map(|value| Some(value.split_once("url=")?.1)).filter(|url| url.starts_with("http"));
        let location = all("location").next().filter(|_| (300..400).contains(&status));
        // Knox writes BASIC in capitals.
        let wants = |scheme: &str| {
            let challenges = all("www-authenticate").flat_map(|value| value.split(','));
            challenges.filter_map(|it| it.split_whitespace().next()).any(|it| it.eq_ignore_ascii_case(scheme))
        };
        let date = all("date").find_map(|date| httpdate::parse_http_date(date).ok()?.duration_since(UNIX_EPOCH).ok());
        Self {
            status,
            date: date.and_then(|date| instant(date.as_millis() as i64)),
            elsewhere: location.or(refresh).map(String::from),
            wants_kerberos: wants("Negotiate"),
            wants_password: wants("Basic"),
            body,
        }
    }
}

/// The variable in which curl will find a proxy for this URL. Whether `no_proxy` exempts the host is curl's to say.
pub fn proxy_variable(url: &str) -> Option<&'static str> {
    // curl passes over HTTP_PROXY, which a request's header can set in a CGI program.
    let own: &[&str] = if url.starts_with("https:") { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    own.iter().copied().chain(["all_proxy", "ALL_PROXY"]).find(is_set)
}

impl Access {
    fn patience(&self) -> u32 {
        self.seconds.unwrap_or(USUAL_SECONDS).max(1)
    }

    fn too_slow(&self) -> RequestError {
        RequestError::TooSlow { seconds: self.patience() }
    }

    pub(super) fn get(&self, url: &str, proof: Proof) -> Result<Reply, RequestError> {
        let purpose = match proof {
            Proof::Kerberos => Some("Kerberos"),
            Proof::Password => Some("--netrc-file"),
            Proof::Nothing if url.starts_with("https:") => Some("HTTPS"),
            Proof::Nothing => proxy_variable(url),
        };
        match purpose {
            Some(purpose) => self.by_curl(url, proof, purpose),
            None => self.directly(url),
        }
    }

    fn directly(&self, url: &str) -> Result<Reply, RequestError> {
        let fault = |error: ureq::Error| match error {
            ureq::Error::Timeout(_) => self.too_slow(),
            ureq::Error::BodyExceedsLimit(_) => TOO_LONG,
            ureq::Error::Io(error) => RequestError::Connection { complaint: error.to_string() },
            ureq::Error::Protocol(_) => RequestError::NotHttp,
            error => RequestError::Client(Arc::new(error)),
        };
        let request = ureq::get(url).header("Accept", "application/json").config();
        // The library would take a proxy from variables that curl passes over.
        let request = request
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(self.patience().into())));
        let mut response = request.build().call().map_err(fault)?;
        let body = response.body_mut().with_config().limit(MOST_MEGABYTES << 20).read_to_vec().map_err(fault)?;
        let headers = response.headers().iter().filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)));
        Ok(Reply::new(response.status().as_u16(), &headers.collect::<Vec<_>>(), body))
    }

    fn by_curl(&self, url: &str, proof: Proof, purpose: &'static str) -> Result<Reply, RequestError> {
        let failed = |error: std::io::Error| RequestError::NoCurl { purpose, cause: error.into() };
        let head = tempfile::NamedTempFile::new().map_err(failed)?;
        let mut curl = Command::new("curl");
        // A user's .curlrc could change the method, or what is written where.
        curl.args(["--disable", "--silent", "--show-error", "--globoff", "--header", "Accept: application/json"]);
        curl.args(["--max-time", &self.patience().to_string(), "--dump-header"]).arg(head.path());
        curl.args(self.ca_cert.iter().flat_map(|file| ["--cacert".as_ref(), file.as_os_str()]));
        match (proof, &self.netrc_file) {
            (Proof::Kerberos, _) => curl.args(["--negotiate", "--user", ":"]),
            (Proof::Password, Some(file)) => curl.arg("--netrc-file").arg(file),
            _ => &mut curl,
        };
        curl.args(["--url", url]);
        let mut child =
            curl.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
        let body = child.stdout.take().map(|mut stdout| files::read_all(url, &mut stdout));
        let mut complaint = String::new();
        let _ = child.stderr.take().map(|stderr| stderr.take(1 << 12).read_to_string(&mut complaint));
        let code = child.wait().map_err(failed)?.code();
        let body = body.and_then(Result::ok).ok_or(TOO_LONG)?.bytes;
        if code != Some(0) {
            return Err(self.fault_of_curl(code, complaint.lines().next().unwrap_or_default(), url, proof));
        }
        // With Kerberos or a proxy's tunnel, curl writes the headers of two replies. The last are the answer's.
        let text = files::read_text(head.path()).map_err(|error| RequestError::Client(Arc::new(error)))?;
        let last = text.trim_end().rsplit("\r\n\r\n").next().unwrap_or_default();
        let status =
            last.split(' ').nth(1).and_then(|status| status.trim().parse().ok()).ok_or(RequestError::NoStatus)?;
        Ok(Reply::new(status, &last.lines().filter_map(|line| line.split_once(':')).collect::<Vec<_>>(), body))
    }

    /// `code` is curl's exit code.
    fn fault_of_curl(&self, code: Option<i32>, complaint: &str, url: &str, proof: Proof) -> RequestError {
        // Of a proxy that it cannot use, curl repeats the address, with the password.
        let may_quote = code == Some(5) || complaint.contains("Unsupported proxy");
        if let Some(variable) = proxy_variable(url).filter(|_| may_quote) {
            return RequestError::BadProxy { variable };
        }
        let complaint = complaint.to_owned();
        match code {
            Some(1 | 8) => RequestError::NotHttp,
            Some(2 | 4) if proof == Proof::Kerberos => RequestError::CurlLacksKerberos { complaint },
            Some(6 | 7) => RequestError::Connection { complaint },
            Some(26) if proof == Proof::Password => RequestError::BadNetrc,
            Some(28) => self.too_slow(),
            Some(60) => RequestError::Untrusted { complaint },
            _ => RequestError::Curl { complaint },
        }
    }
}
