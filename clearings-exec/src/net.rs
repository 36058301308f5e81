//! The one way in which Clearings makes an HTTP client.

use std::sync::Arc;
use std::time::Duration;

use clearings_core::Endpoint;
use ureq::tls::TlsConfig;
use ureq::{Agent, Proxy};

/// A client for requests to `endpoint`, each of which must end within `timeout`, body included.
///
/// It follows no redirect and takes no status for an error: the caller looks at the status. It
/// honours the proxy variables, but never for this machine.
pub(crate) fn agent(endpoint: &Endpoint, timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "the post-quantum provider would add a second crypto library")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
        .https_only(!endpoint.is_loopback())
        .proxy(if endpoint.is_loopback() { None } else { Proxy::try_from_env() })
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(timeout))
        .user_agent(concat!("clearings/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent()
}
