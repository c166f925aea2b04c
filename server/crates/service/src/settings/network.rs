//! Addresses as operators write them, and how the settings for the network bear on each other.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use axum::http::uri::Authority;
use ipnet::IpNet;
use rustls::pki_types::DnsName;

use super::{Given, Settings};

impl Settings {
    /// Whether HTTP is served over TLS: with a certificate given, or beyond loopback with no proxy in front.
    pub fn speaks_tls(&self) -> bool {
        self.tls_cert.is_some() || !is_loopback(self.http) && self.behind_proxy.is_empty()
    }

    pub(super) fn widened_for_lan(mut self) -> Self {
        for address in [&mut self.http, &mut self.udp].into_iter().filter(|address| self.lan && is_loopback(**address))
        {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() });
        }
        self
    }

    pub(super) fn network_conflicts(&self) -> impl Iterator<Item = String> {
        let is_plain_url = self.public_url.as_ref().is_some_and(|url| url.starts_with("http:"));
        let conflicts = [
            (self.tls_cert.is_some() != self.tls_key.is_some(), "tls_cert and tls_key go together: give both"),
            (self.lan && !self.behind_proxy.is_empty(), "lan and behind_proxy exclude each other"),
            (is_plain_url && self.speaks_tls(), "public_url must begin with https://, since this server speaks TLS"),
            (
                self.cluster.is_some() && self.tls_cert.is_some() && self.public_url.is_none(),
                "in a cluster, tls_cert needs public_url, so that players are sent to a name on the certificate",
            ),
        ];
        conflicts.into_iter().filter(|(applies, _)| *applies).map(|(_, fault)| fault.into())
    }
}

/// Whether only this machine can reach it. IPv4 loopback written as IPv6 counts too.
pub fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

impl Given {
    pub(super) fn address(&self) -> Result<SocketAddr, String> {
        let address = self.text.trim().replace("localhost:", "127.0.0.1:").parse();
        address.map_err(|_| "expected an IP address and a port, such as 127.0.0.1:8080 or [::1]:8080".into())
    }

    pub(super) fn loopback_address(&self) -> Result<SocketAddr, String> {
        let address = self.address().ok().filter(|address| address.ip().is_loopback());
        address.ok_or("expected a loopback address and a port, such as 127.0.0.1:8082".into())
    }

    pub(super) fn address_ranges(&self) -> Result<Vec<IpNet>, String> {
        let range = |text: &str| match text
            .parse()
            .or_else(|_| text.parse().map(|one: IpAddr| one.to_canonical().into()))
        {
            Ok(range) if IpNet::prefix_len(&range) > 0 => Ok(range),
            Ok(_) => Err("expected the proxy's own addresses: with all of them, any client could claim any address"),
            Err(_) => Err("expected addresses or ranges with commas between them, such as 127.0.0.1,10.0.0.0/24"),
        };
        Ok(self.text.split([',', ' ']).filter(|text| !text.is_empty()).map(range).collect::<Result<_, _>>()?)
    }

    pub(super) fn origin(&self) -> Result<String, String> {
        let expected = "expected http:// or https:// and a host, without a path, such as https://play.example.org";
        web_origin(&self.text.trim().to_lowercase()).ok_or(expected.into())
    }

    pub(super) fn origin_patterns(&self) -> Result<Vec<String>, String> {
        let pattern = |text: &str| match text.split_once("://") {
            None => (text == "*").then(|| text.into()),
            Some(("http" | "https", rest)) if rest.starts_with("*.") => {
                web_origin(&text.replacen("*.", "", 1)).map(|origin| origin.replacen("://", "://*.", 1))
            }
            Some(("http" | "https", _)) => web_origin(text),
            // An app's own, such as `capacitor://localhost`.
            Some((scheme, host)) => reachable_host(host).filter(|_| !scheme.contains('*')).map(|_| text.into()),
        };
        let expected = |text| {
            format!(
                "`{text}` is no origin: expected a scheme and a host, without a path, such as https://game.example.org"
            )
        };
        let text = self.text.to_lowercase();
        text.split([',', ' '])
            .filter(|text| !text.is_empty())
            .map(|text| pattern(text).ok_or_else(|| expected(text)))
            .collect()
    }

    pub(super) fn host_and_port(&self) -> Result<String, String> {
        match reachable_host(&self.text.trim().to_lowercase()) {
            Some((host, Some(port))) => Ok(format!("{host}:{port}")),
            _ => Err("expected a host and a port, such as play.example.org:8081 or [2001:db8::1]:8081".into()),
        }
    }
}

/// Spelled as a browser spells an origin: without the default port or a closing slash.
fn web_origin(text: &str) -> Option<String> {
    let (scheme, rest) = text.split_once("://")?;
    let (_, default_port) = [("http", 80), ("https", 443)].into_iter().find(|(known, _)| *known == scheme)?;
    Some(match reachable_host(rest.trim_end_matches('/'))? {
        (host, Some(port)) if port != default_port => format!("{scheme}://{host}:{port}"),
        (host, _) => format!("{scheme}://{host}"),
    })
}

/// A name or an address that a client could dial, and the port if there is one.
fn reachable_host(text: &str) -> Option<(String, Option<u16>)> {
    let authority: Authority = text.parse().ok()?;
    let port = match text.strip_prefix(authority.host())? {
        "" => None,
        _ => Some(authority.port_u16().filter(|port| *port != 0)?),
    };
    let host = match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) if address.is_unspecified() => return None,
        Ok(IpAddr::V6(address)) => format!("[{address}]"),
        Ok(address) => address.to_string(),
        Err(_) => DnsName::try_from(authority.host()).ok()?.as_ref().into(),
    };
    Some((host, port))
}
