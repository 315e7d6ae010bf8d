//! Whose address a request counts against.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// An IPv4 address, or an IPv6 /64, since one subscriber has all of that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

const FORWARDED_FOR: &str = "x-forwarded-for";

/// The proxies whose `X-Forwarded-For` is believed.
#[derive(Debug, Clone, Default)]
pub struct TrustedProxies(pub Vec<IpNet>);

impl TrustedProxies {
    pub(crate) fn include(&self, ip: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&ip.to_canonical()))
    }

    /// Each proxy appends whom it heard from, so the list is true from its end up to the first
    /// stranger. What stands before that is the stranger's own claim.
    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        let lines = headers.get_all(FORWARDED_FOR).iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer;
        while self.include(client)
            && let Some(hop) = hops.next().and_then(read_hop)
        {
            client = hop;
        }
        client.into()
    }

    /// Whether a request has come through a proxy that is not named. Anyone on the internet can
    /// send the header, so only a private address is taken for a proxy.
    pub(crate) fn omit(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        let is_private = match peer.to_canonical() {
            IpAddr::V4(ip) => ip.is_loopback() || ip.is_private(),
            IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local(),
        };
        is_private && headers.contains_key(FORWARDED_FOR) && !self.include(peer)
    }
}

/// Some proxies add the port.
fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    #[test]
    fn a_forwarded_address_counts_only_as_far_as_trusted_proxies_vouch_for_it() {
        let proxies = TrustedProxies(vec!["10.0.0.0/24".parse().unwrap()]);
        let cases: [(&str, &[&str], &str); 9] = [
            ("192.0.2.1", &["192.0.2.9"], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["192.0.2.9, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.9", "192.0.2.1:4711, 10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["ក, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.9, unknown"], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["::ffff:192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["[2001:db8:0:1:2:3:4:5]:80"], "2001:db8:0:1::"),
            ("2001:db8:0:1::9", &["192.0.2.1"], "2001:db8:0:1::"),
        ];
        for (peer, lines, client) in cases {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers
                    .append("x-forwarded-for", HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            let found = proxies.client(peer.parse().unwrap(), &headers);
            assert_eq!(found, Address(client.parse().unwrap()), "{peer} {lines:?}");
        }
    }

    #[test]
    fn only_a_private_address_that_forwards_is_taken_for_an_unnamed_proxy() {
        let proxies = TrustedProxies(vec!["10.0.0.0/24".parse().unwrap()]);
        let mut headers = HeaderMap::new();
        assert!(!proxies.omit("127.0.0.1".parse().unwrap(), &headers));
        headers.append(FORWARDED_FOR, HeaderValue::from_static("192.0.2.9"));
        for (peer, is_omitted) in [
            ("::ffff:127.0.0.1", true),
            ("10.0.1.1", true),
            ("fd00::1", true),
            ("10.0.0.1", false),
            ("192.0.2.1", false),
        ] {
            assert_eq!(proxies.omit(peer.parse().unwrap(), &headers), is_omitted, "{peer}");
        }
    }
}
