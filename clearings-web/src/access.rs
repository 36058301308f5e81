//! Who may ask: the link's holder, at the exact address, and for a change from the page itself.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN};
use actix_web::http::{ConnectionType, StatusCode};
use actix_web::middleware::{DefaultHeaders, Next};
use actix_web::web::{self, Data};
use ring::{hmac, rand};
use serde::{Deserialize, Serialize};

use crate::api::Refused;
use crate::state::State;

/// Marks a request that a page makes by itself, which does not keep the server alive.
const BACKGROUND: &str = "clearings-background";

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// A server's address, and the token that opens it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    /// The port on 127.0.0.1.
    pub port: u16,
    /// 256 random bits, in hexadecimal.
    pub token: String,
}

impl Link {
    pub(crate) fn random(port: u16) -> std::io::Result<Self> {
        let bits = rand::generate::<[u8; 32]>(&rand::SystemRandom::new())
            .map_err(|_| std::io::Error::other("the system gave no random bytes"))?;
        Ok(Self { port, token: bits.expose().iter().map(|byte| format!("{byte:02x}")).collect() })
    }

    fn host(&self) -> String {
        SocketAddr::from((Ipv4Addr::LOCALHOST, self.port)).to_string()
    }

    /// The page's origin.
    pub fn origin(&self) -> String {
        format!("http://{}", self.host())
    }

    /// What a person opens. A browser never sends the fragment to a server.
    pub fn url(&self) -> String {
        format!("{}/#token={}", self.origin(), self.token)
    }

    /// Compares in constant time, which ring offers only for signatures.
    fn is_token(&self, given: &str) -> bool {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.token.as_bytes());
        hmac::verify(&key, given.as_bytes(), hmac::sign(&key, self.token.as_bytes()).as_ref())
            .is_ok()
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("port", &self.port).finish_non_exhaustive()
    }
}

/// The headers of every response.
pub(crate) fn headers() -> DefaultHeaders {
    DefaultHeaders::new()
        .add(("content-security-policy", POLICY))
        .add(("x-content-type-options", "nosniff"))
        .add(("referrer-policy", "same-origin"))
        .add(("cross-origin-opener-policy", "same-origin"))
        .add(("cross-origin-resource-policy", "same-origin"))
        .add(("cache-control", "no-store"))
}

/// Guards everything. Another name for this address may be a web page's, rebound to loopback.
pub(crate) async fn require_host(
    state: Data<State>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    if header(&request, HOST) == Some(state.link.host().as_str()) {
        return next.call(request).await;
    }
    let message = format!("The workbench answers only at {}.", state.link.origin());
    Ok(refuse(request, Refused::new(StatusCode::FORBIDDEN, "wrong_host", message)))
}

/// Guards the API, before any body is read.
pub(crate) async fn require_link(
    state: Data<State>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let token = header(&request, AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    if !token.is_some_and(|token| state.link.is_token(token)) {
        return Ok(refuse(
            request,
            no_link("unauthorized", "The link's token is missing or wrong."),
        ));
    }
    let origin = state.link.origin();
    let needs_origin = !request.method().is_safe() || request.headers().contains_key(ORIGIN);
    if needs_origin && header(&request, ORIGIN) != Some(origin.as_str()) {
        let message = format!("This request needs the header `Origin: {origin}`.");
        return Ok(refuse(request, Refused::new(StatusCode::FORBIDDEN, "wrong_origin", message)));
    }
    let lifetime = state.lifetime.clone();
    if web::block(move || state.has_expired()).await? {
        return Ok(refuse(request, no_link("expired", "This link has expired.")));
    }
    if !request.headers().contains_key(BACKGROUND) {
        lifetime.touch();
    }
    next.call(request).await
}

/// A header's value, if it was given exactly once.
fn header(request: &ServiceRequest, name: HeaderName) -> Option<&str> {
    let mut values = request.headers().get_all(name);
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

fn no_link(code: &str, message: &str) -> Refused {
    Refused::new(StatusCode::UNAUTHORIZED, code, message)
        .with_hint("`clearings workbench` prints a link that works.")
}

/// Closes the connection too, so that a refused caller holds none of the few there are.
fn refuse(request: ServiceRequest, refused: Refused) -> ServiceResponse {
    let mut response = request.error_response(refused);
    response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    response
}
