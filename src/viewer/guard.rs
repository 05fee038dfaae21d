//! Keeps other web sites out: a page elsewhere may send a request here, or point its own name at this machine.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName, StatusCode, header};

use super::answer::{JSON, Refusal, Reply};

/// The names by which the server may be called, on any port, since a tunnel may have another.
pub(crate) struct Hosts {
    bound: IpAddr,
    allowed: Vec<String>,
}

impl Hosts {
    /// Each of `allowed` is as [`Hosts::name`] gives it.
    pub fn new(bound: IpAddr, allowed: &[String]) -> Self {
        Self { bound, allowed: allowed.to_vec() }
    }

    /// The name in `NAME` or `NAME:PORT`, in lower case; `None` if it is neither.
    pub fn name(host: &str) -> Option<String> {
        let name = match host.rsplit_once(':') {
            Some((name, port)) if port.parse::<u16>().is_ok() => name,
            _ => host,
        };
        let is_name =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        (is_name || address(name).is_some()).then(|| name.to_ascii_lowercase())
    }

    fn has(&self, name: &str) -> bool {
        ["localhost", "127.0.0.1", "[::1]"].contains(&name)
            || self.allowed.iter().any(|allowed| allowed == name)
            || address(name).is_some_and(|address| address == self.bound || self.bound.is_unspecified())
    }

    /// Refuses a request for another host, or from another's page.
    pub(super) fn check(&self, headers: &HeaderMap) -> Reply<()> {
        let refuse = |message: String| Err(Refusal::new(StatusCode::FORBIDDEN, message));
        let host = text(headers, &header::HOST).unwrap_or_default();
        if !Self::name(&host).is_some_and(|name| self.has(&name)) {
            return refuse(format!(
                "the viewer does not answer to the host `{host:.100}`. Use localhost, or start it with --allow-host."
            ));
        }
        let is_own = |origin: &str| {
            ["http", "https"].iter().any(|scheme| origin.eq_ignore_ascii_case(&format!("{scheme}://{host}")))
        };
        match text(headers, &header::ORIGIN) {
            Some(origin) if !is_own(&origin) => refuse(format!(
                "the viewer does not answer a page of `{origin:.100}`. Use its own page, or a script that sends no Origin."
            )),
            _ => Ok(()),
        }
    }
}

/// Refuses a body that a form could send, which a browser does without asking.
pub(super) fn check_json(headers: &HeaderMap) -> Reply<()> {
    let given = text(headers, &header::CONTENT_TYPE).unwrap_or_default();
    if given.split(';').next().is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(JSON)) {
        return Ok(());
    }
    let message = "the body is not marked as JSON. Send the header `Content-Type: application/json`.";
    Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message))
}

/// A header. One that comes twice is joined, and so matches nothing.
fn text(headers: &HeaderMap, name: &HeaderName) -> Option<String> {
    let values: Vec<_> =
        headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes())).collect();
    (!values.is_empty()).then(|| values.join(", "))
}

/// An IP address as a URL has it.
fn address(name: &str) -> Option<IpAddr> {
    match name.strip_prefix('[') {
        Some(rest) => rest.strip_suffix(']')?.parse().ok().map(IpAddr::V6),
        None => name.parse().ok().map(IpAddr::V4),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_a_host_only_if_the_server_listens_on_it() {
        let has = |bound: &str, host: &str| {
            Hosts::name(host).is_some_and(|name| Hosts::new(bound.parse().unwrap(), &[]).has(&name))
        };
        assert!(has("192.0.2.1", "192.0.2.1:80") && has("2001:db8::1", "[2001:DB8:0::1]:80"));
        assert!(has("0.0.0.0", "192.0.2.7") && has("::", "[2001:db8::7]"));
        assert!(!has("192.0.2.1", "192.0.2.7") && !has("127.0.0.1", "192.0.2.7:80"));
        assert!(!has("0.0.0.0", "rover.example") && !has("0.0.0.0", "192.0.2.7.example"));
    }
}
