//! What the settings mean for a server that others can reach: its certificate, and the address to share.

use std::net::{IpAddr, SocketAddr};
use std::path::Path;

use anyhow::Context;
use pulsegate_gateway::gateway::http::{AllowedOrigins, Exposure, Proxies, Tls};
use pulsegate_world::journal::Folder;

use super::StateFolder;
use crate::settings::{SELF_SIGNED, Settings, is_loopback};

pub fn exposure(settings: &Settings) -> anyhow::Result<Exposure> {
    let tls = match settings.tls_cert.as_ref().zip(settings.tls_key.as_ref()) {
        Some((cert, key)) => Some(Tls::from_files(cert, key)?),
        None if settings.speaks_tls() => Some(self_signed(settings)?),
        None => None,
    };
    let is_reached_by_others = !is_loopback(settings.http) || !settings.behind_proxy.is_empty();
    if is_reached_by_others && is_loopback(settings.udp) && settings.public_udp.is_none() {
        tracing::warn!("UDP listens on loopback, so on other machines only WebSocket clients can play (see --udp)");
    }
    if !is_reached_by_others
        && tls.is_none()
        && settings.public_url.as_ref().is_some_and(|url| url.starts_with("https"))
    {
        tracing::warn!(
            "without --behind-proxy, all players share the proxy's address, its limits and its wrong passwords"
        );
    }
    let origins = AllowedOrigins { patterns: settings.allow_origin.clone(), loopback: !is_reached_by_others };
    Ok(Exposure {
        tls,
        proxies: Proxies(settings.behind_proxy.clone()),
        public_url: settings.public_url.clone(),
        origins,
    })
}

fn self_signed(settings: &Settings) -> anyhow::Result<Tls> {
    let in_state = |state: &Path| {
        // First, because a newer build's folder is left untouched.
        StateFolder::format(state)?;
        Folder(state.into()).make("")?;
        anyhow::Ok(state.join(SELF_SIGNED))
    };
    let file = settings.self_signed.clone().map_or_else(|| in_state(&settings.state), Ok);
    let file = file.with_context(|| format!("cannot use the state folder {}", settings.state.display()))?;
    let public: Option<axum::http::Uri> = settings.public_url.as_deref().map(str::parse).transpose()?;
    let names = ["localhost", "127.0.0.1", "::1"].into_iter().chain(public.iter().filter_map(|url| url.host()));
    let addresses = addresses_of(settings.http)?.into_iter().map(|address| address.ip().to_string());
    Tls::self_signed(&file, names.map(|name| name.trim_matches(['[', ']']).into()).chain(addresses).collect())
}

/// Where a listener is reached: at least one address, and the likeliest first.
pub fn addresses_of(bound: SocketAddr) -> anyhow::Result<Vec<SocketAddr>> {
    if !bound.ip().is_unspecified() {
        return Ok(vec![bound]);
    }
    let interfaces = if_addrs::get_if_addrs().context("cannot list this machine's addresses")?;
    let own = interfaces.iter().filter(|interface| interface.is_oper_up()).map(if_addrs::Interface::ip);
    Ok(shareable(own, bound.is_ipv6()).into_iter().map(|address| (address, bound.port()).into()).collect())
}

fn shareable(own: impl Iterator<Item = IpAddr>, with_ipv6: bool) -> Vec<IpAddr> {
    let is_usable = |address: &IpAddr| match address {
        IpAddr::V4(address) => !address.is_loopback(),
        // A URL cannot name the interface of a link-local address.
        IpAddr::V6(address) => with_ipv6 && !address.is_loopback() && !address.is_unicast_link_local(),
    };
    let mut addresses: Vec<_> = own.filter(is_usable).collect();
    // Home routers hand out 192.168, and containers' bridges take 172.
    addresses.sort_by_key(|address| match address {
        IpAddr::V4(address) if address.octets()[..2] == [192, 168] => 0,
        IpAddr::V4(address) if address.is_link_local() || address.is_private() && address.octets()[0] == 172 => 2,
        IpAddr::V4(_) => 1,
        IpAddr::V6(_) => 3,
    });
    if addresses.is_empty() { vec![[127, 0, 0, 1].into()] } else { addresses }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_to_share_is_the_lans_and_not_a_bridges() {
        let pick = |own: &str, with_ipv6| {
            let picked = shareable(own.split(' ').map(|address| address.parse().unwrap()), with_ipv6);
            picked.iter().map(IpAddr::to_string).collect::<Vec<_>>().join(" ")
        };
        let own = "127.0.0.1 ::1 fe80::1 2001:db8::1 172.17.0.1 10.8.0.2 192.168.1.20";
        assert_eq!(pick(own, false), "192.168.1.20 10.8.0.2 172.17.0.1");
        assert_eq!(pick(own, true), "192.168.1.20 10.8.0.2 172.17.0.1 2001:db8::1");
        assert_eq!(pick("127.0.0.1", true), "127.0.0.1");
    }
}
