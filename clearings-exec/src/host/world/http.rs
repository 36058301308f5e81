//! What `http.get` reads: a granted endpoint, or an example's replies.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::time::Duration;

use clearings_core::json::abridge;
use clearings_core::{
    Endpoint, Failure, FailureCode, Fixtures, Grants, HttpFixture, HttpGrant, Problem, ProblemKind,
};
use gix::bstr::ByteSlice;
use serde_json::Value;
use url::Url;

use super::{in_memory, unreadable};
use crate::deadline::Deadline;
use crate::protocol::Opened;
use crate::{linux, net};

const MAX_REQUESTS: usize = 100;
/// The most that one call's replies may hold between them.
const MAX_REPLY_BYTES: u64 = 64 << 20;
const MAX_URL_BYTES: usize = 8 << 10;
/// A shorter token turns up in a reply by chance.
const MIN_ECHOED_BYTES: usize = 8;

/// A query, which has one value for each key.
pub(in crate::host) type Parameters = BTreeMap<String, String>;

/// One call's requests. Each is made once, so that every read of it gives the same reply.
pub(super) struct Endpoints<'a> {
    grants: &'a Grants,
    deadline: Deadline<'a>,
    replies: HashMap<(String, Parameters), Result<Opened, Failure>>,
    bytes_left: u64,
    /// The tokens that have been sent.
    pub(super) tokens: Vec<String>,
    /// What the receipt should say of the replies.
    pub(super) problems: Vec<Problem>,
}

impl<'a> Endpoints<'a> {
    pub(super) fn new(grants: &'a Grants, deadline: Deadline<'a>) -> Self {
        let (replies, tokens, problems) = <_>::default();
        Self { grants, deadline, replies, bytes_left: MAX_REPLY_BYTES, tokens, problems }
    }

    pub(super) fn get(&mut self, name: &str, query: &Parameters) -> Result<Opened, Failure> {
        let (label, key) = (format!("http:{name}"), (name.to_owned(), query.clone()));
        if !self.replies.contains_key(&key) {
            if self.replies.len() == MAX_REQUESTS {
                return Err(unreadable(&label, &format!("a call has {MAX_REQUESTS} requests")));
            }
            let reply = self.fetch(name, query).and_then(|body| in_memory(&body));
            self.replies.insert(key.clone(), reply);
        }
        let reply = self.replies[&key].as_ref().map_err(Failure::clone)?;
        let file = linux::read_only(&reply.file).map_err(|error| unreadable(&label, &error))?;
        Ok(Opened { file, size: reply.size, exit_code: None })
    }

    fn fetch(&mut self, name: &str, query: &Parameters) -> Result<Vec<u8>, Failure> {
        let label = format!("http:{name}");
        let grant = self.grants.http.get(name).ok_or_else(|| {
            let hint = format!("A person can allow it with `clearings grant http {name} URL`.");
            Failure::new(FailureCode::Denied, format!("`{label}` is not granted.")).with_hint(hint)
        })?;
        let endpoint = Endpoint::parse(&grant.url).map_err(|error| unreadable(&label, &error))?;
        let url = with_query(&label, grant, &endpoint, query)?;
        let token = grant.token_env.as_deref().map(|name| token(&label, name)).transpose()?;
        self.tokens.extend(token.clone());

        // The call's own deadline comes first. This one ends the abandoned thread.
        let timeout = self.deadline.remaining().unwrap_or_default() + Duration::from_secs(1);
        let mut request = net::agent(&endpoint, timeout).get(url.as_str());
        if let Some(token) = &token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let limit = self.bytes_left;
        let reply = self.deadline.wait_for(move || receive(request.call(), limit))?;
        let body = reply.map_err(|cause| unreadable(&label, &cause))?;
        self.bytes_left -= body.len() as u64;

        let is_echoed =
            |token: &String| token.len() >= MIN_ECHOED_BYTES && body.contains_str(token);
        let Some(token) = token.filter(is_echoed) else { return Ok(body) };
        let message = "The reply repeats the token, which was replaced.";
        self.problems.push(Problem::new(ProblemKind::LeftOut, label, message));
        Ok(body.replace(token, "[redacted]"))
    }
}

fn with_query(
    label: &str,
    grant: &HttpGrant,
    endpoint: &Endpoint,
    query: &Parameters,
) -> Result<Url, Failure> {
    let mut url = endpoint.url().clone();
    for (key, value) in query {
        if !grant.query.contains(key) {
            let key = abridge(key, 80);
            let message = format!("The grant of `{label}` does not list the query key `{key}`.");
            let hint = format!("A person can grant it again with `--query {key}`.");
            return Err(Failure::new(FailureCode::Denied, message).with_hint(hint));
        }
        url.query_pairs_mut().append_pair(key, value);
    }
    if url.as_str().len() > MAX_URL_BYTES {
        return Err(unreadable(label, &format!("its URL is over {} KiB", MAX_URL_BYTES >> 10)));
    }
    Ok(url)
}

fn token(label: &str, variable: &str) -> Result<String, Failure> {
    let token = std::env::var(variable).unwrap_or_default().trim().to_owned();
    if token.is_empty() {
        return Err(unreadable(label, &format!("its token's variable `{variable}` is not set"))
            .with_hint("Set it where Clearings is started: in the shell, or for the MCP server."));
    }
    Ok(token)
}

/// The whole body of a successful reply, or why there is none.
fn receive(
    reply: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    limit: u64,
) -> Result<Vec<u8>, String> {
    let reply = reply.map_err(|error| error.to_string())?;
    let status = reply.status();
    if status.is_redirection() {
        return Err(format!("it answered {status}, and no redirect is followed"));
    } else if !status.is_success() {
        return Err(format!("it answered {status}"));
    }
    let (mut body, mut reader) = (Vec::new(), reply.into_body().into_reader().take(limit + 1));
    reader.read_to_end(&mut body).map_err(|error| format!("its reply was cut short ({error})"))?;
    if body.len() as u64 > limit {
        return Err(format!("a call's replies may hold {} MiB in all", MAX_REPLY_BYTES >> 20));
    }
    Ok(body)
}

/// An example's reply to a query. `1` and `"1"` are the same there, as they are in a URL.
pub(in crate::host) fn made_up<'a>(
    fixtures: &'a Fixtures,
    name: &str,
    query: &Parameters,
) -> Option<&'a HttpFixture> {
    let spell = |(key, value): (&String, &Value)| {
        (key.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    let mut replies = fixtures.http.get(name)?.iter();
    replies.find(|reply| reply.query.iter().map(spell).collect::<Parameters>() == *query)
}
