//! One GET. Plain HTTP is spoken here; HTTPS and Kerberos are left to the system's `curl`, which has the system's
//! certificates and the user's tickets.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use super::Access;
use crate::error::RequestError;
use crate::input::files::{self, MOST_MEGABYTES};

const USUAL_SECONDS: u32 = 20;
const TOO_LONG: RequestError = RequestError::TooLong { megabytes: MOST_MEGABYTES };

pub struct Reply {
    pub status: u16,
    /// `Location`, or the address in `Refresh`, which older standbys send in its place.
    pub elsewhere: Option<String>,
    pub wants_kerberos: bool,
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
        let wants_kerberos = all("www-authenticate").any(|value| value.starts_with("Negotiate"));
        Self { status, elsewhere: location.or(refresh).map(String::from), wants_kerberos, body }
    }
}

impl Access {
    fn patience(&self) -> u32 {
        self.seconds.unwrap_or(USUAL_SECONDS).max(1)
    }

    fn too_slow(&self) -> RequestError {
        RequestError::TooSlow { seconds: self.patience() }
    }

    pub(super) fn get(&self, url: &str, negotiates: bool) -> Result<Reply, RequestError> {
        if negotiates || url.starts_with("https:") { self.by_curl(url, negotiates) } else { self.directly(url) }
    }

    fn directly(&self, url: &str) -> Result<Reply, RequestError> {
        let fault = |error: ureq::Error| match error {
            ureq::Error::Timeout(_) => self.too_slow(),
            ureq::Error::BodyExceedsLimit(_) => TOO_LONG,
            ureq::Error::Io(error) => RequestError::Connection(error.into()),
            ureq::Error::Protocol(_) => RequestError::NotHttp,
            error => RequestError::Client(Arc::new(error)),
        };
        let request = ureq::get(url).header("Accept", "application/json").config();
        let request = request
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(self.patience().into())));
        let mut response = request.build().call().map_err(fault)?;
        let body = response.body_mut().with_config().limit(MOST_MEGABYTES << 20).read_to_vec().map_err(fault)?;
        let headers = response.headers().iter().filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)));
        Ok(Reply::new(response.status().as_u16(), &headers.collect::<Vec<_>>(), body))
    }

    fn by_curl(&self, url: &str, negotiates: bool) -> Result<Reply, RequestError> {
        let purpose = if negotiates { "Kerberos" } else { "HTTPS" };
        let failed = |error: std::io::Error| RequestError::NoCurl { purpose, cause: error.into() };
        let head = tempfile::NamedTempFile::new().map_err(failed)?;
        let mut curl = Command::new("curl");
        // A user's .curlrc could change the method, or what is written where.
        curl.args(["--disable", "--silent", "--show-error", "--globoff", "--header", "Accept: application/json"]);
        curl.args(["--max-time", &self.patience().to_string(), "--dump-header"]).arg(head.path());
        curl.args(self.ca_cert.iter().flat_map(|file| ["--cacert".as_ref(), file.as_os_str()]));
        curl.args(negotiates.then_some(["--negotiate", "--user", ":"]).into_iter().flatten()).args(["--url", url]);
        let mut child =
            curl.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
        let body = child.stdout.take().map(|mut stdout| files::read_all(url, &mut stdout));
        let mut complaint = String::new();
        let _ = child.stderr.take().map(|stderr| stderr.take(1 << 12).read_to_string(&mut complaint));
        let code = child.wait().map_err(failed)?.code();
        let body = body.and_then(Result::ok).ok_or(TOO_LONG)?.bytes;
        let complaint = complaint.lines().next().unwrap_or_default().to_owned();
        match code {
            Some(0) => {}
            Some(28) => return Err(self.too_slow()),
            Some(60) => {
                return Err(RequestError::Untrusted { complaint });
            }
            Some(2 | 4) if negotiates => {
                return Err(RequestError::CurlLacksKerberos { complaint });
            }
            _ => return Err(RequestError::Curl { complaint }),
        }
        // With Kerberos, curl writes the headers of two replies. The last are the answer's.
        let text = files::read_text(head.path()).map_err(|error| RequestError::Client(Arc::new(error)))?;
        let last = text.trim_end().rsplit("\r\n\r\n").next().unwrap_or_default();
        let status =
            last.split(' ').nth(1).and_then(|status| status.trim().parse().ok()).ok_or(RequestError::NoStatus)?;
        Ok(Reply::new(status, &last.lines().filter_map(|line| line.split_once(':')).collect::<Vec<_>>(), body))
    }
}
