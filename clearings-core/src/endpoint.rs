//! The URLs that Clearings may send a request to.

use url::{Host, Url};

use crate::Error;

/// A URL that is HTTPS, or plain HTTP to this machine, and that holds no credentials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint(Url);

impl Endpoint {
    /// Refuses any other URL. The refusal does not repeat it, as it may hold a password.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let invalid = |cause| {
            let hint = "Give a whole URL, such as `https://example.com/v1`.";
            Error::with_hint(format!("The URL is not valid: {cause}."), hint)
        };
        let endpoint = Self(Url::parse(text).map_err(invalid)?);
        let url = &endpoint.0;
        if !(url.scheme() == "https" || url.scheme() == "http" && endpoint.is_loopback()) {
            return Err(Error::with_hint(
                "The URL must start with `https://`.",
                "Plain `http://` is only for localhost, 127.0.0.1 and [::1].",
            ));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::with_hint(
                "The URL may not hold a user name or password.",
                "Keep the secret in an environment variable, and give that variable's name.",
            ));
        }
        Ok(endpoint)
    }

    /// The URL.
    pub fn url(&self) -> &Url {
        &self.0
    }

    /// Whether it names this machine.
    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.0)
    }
}

/// Whether a URL names this machine.
pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_stays_on_this_machine() {
        for (allowed, refused) in [
            ("https://a.example/v1", "http://a.example/v1"),
            ("http://LOCALHOST:8080/", "http://localhost.example/"),
            ("http://127.0.0.1:1/", "http://127.0.0.1.example/"),
            ("http://[::1]/", "ftp://localhost/"),
            ("https://a.example/?user=a", "https://user:password@a.example/"),
            ("http://localhost", "localhost:8080"),
        ] {
            assert!(Endpoint::parse(allowed).is_ok(), "{allowed}");
            assert!(Endpoint::parse(refused).is_err(), "{refused}");
        }
    }
}
