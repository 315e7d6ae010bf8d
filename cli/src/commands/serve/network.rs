//! The flags that say where to listen, and whether with TLS.

use std::{
    net::{Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    path::PathBuf,
};

use anyhow::{Context, bail, ensure};
use parlor_server::{AcmeOptions, CertificateFiles, CertificateSource, TlsOptions};
use url::{Host, Url};

const PLAIN_BIND: &str = "127.0.0.1:8080";
const HTTP_PORT: u16 = 80;
const HTTPS_PORT: u16 = 443;
const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

#[derive(clap::Args)]
pub struct Network {
    /// Address and port to listen on; 0.0.0.0:8080 lets other devices join [default: 127.0.0.1:8080, or with TLS port 443 of all addresses]
    #[arg(long, env = "PARLOR_BIND", value_name = "ADDRESS")]
    bind: Option<String>,
    /// Serve HTTPS at this name, with a certificate that Parlor gets and renews; this accepts the authority's terms
    #[arg(long, env = "PARLOR_DOMAIN", value_name = "NAME", conflicts_with = "tls_cert")]
    domain: Option<String>,
    /// The authority that --domain asks
    #[arg(long, env = "PARLOR_ACME_DIRECTORY", value_name = "URL", default_value = LETS_ENCRYPT)]
    acme_directory: Url,
    /// An address at which the authority may write to you
    #[arg(long, env = "PARLOR_ACME_EMAIL", value_name = "EMAIL", requires = "domain")]
    acme_email: Option<String>,
    /// Serve HTTPS with the certificate chain in this PEM file, and load it again when it changes
    #[arg(long, env = "PARLOR_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The PEM file with the key of --tls-cert
    #[arg(long, env = "PARLOR_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// With TLS, where to redirect plain HTTP from [default: port 80, with --domain or without --bind]
    #[arg(long, env = "PARLOR_HTTP_BIND", value_name = "ADDRESS")]
    http_bind: Option<String>,
}

impl Network {
    pub fn read(self) -> anyhow::Result<(SocketAddr, Option<TlsOptions>)> {
        let given = self.bind.as_deref().map(|bind| resolve("--bind", bind)).transpose()?;
        let http_bind = self.http_bind.map(|bind| resolve("--http-bind", &bind)).transpose()?;
        let needs_http = self.domain.is_some() || given.is_none();
        let source = match (self.domain, self.tls_cert.zip(self.tls_key)) {
            (Some(domain), _) => CertificateSource::Acme(AcmeOptions {
                domain: read_domain(&domain)?,
                directory: self.acme_directory,
                email: self.acme_email,
            }),
            (None, Some((chain, key))) => CertificateSource::Files(CertificateFiles { chain, key }),
            (None, None) => {
                ensure!(
                    http_bind.is_none(),
                    "--http-bind needs --domain or --tls-cert; use --bind"
                );
                return Ok((given.map_or_else(|| resolve("--bind", PLAIN_BIND), Ok)?, None));
            }
        };
        let bind = given.unwrap_or_else(all_addresses);
        let http_bind = http_bind.or(needs_http.then(|| SocketAddr::new(bind.ip(), HTTP_PORT)));
        Ok((bind, Some(TlsOptions { source, http_bind })))
    }
}

fn all_addresses() -> SocketAddr {
    let has_ipv6 = UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)).is_ok();
    if has_ipv6 { ([0_u16; 8], HTTPS_PORT).into() } else { ([0_u8; 4], HTTPS_PORT).into() }
}

fn resolve(flag: &str, bind: &str) -> anyhow::Result<SocketAddr> {
    let address = bind.to_socket_addrs().ok().and_then(Iterator::min);
    address
        .with_context(|| format!("{flag} {bind:?} is not an address and port, like 127.0.0.1:8080"))
}

/// A site's address as people type it: with or without `https://` and a last slash.
pub fn read_origin(typed: &str) -> Option<Url> {
    let typed = typed.trim();
    let url = if typed.contains("://") { typed.into() } else { format!("https://{typed}") };
    let url = Url::parse(&url).ok().filter(|url| ["http", "https"].contains(&url.scheme()))?;
    (url.as_str().strip_suffix('/')? == url.origin().ascii_serialization()).then_some(url)
}

fn read_domain(typed: &str) -> anyhow::Result<String> {
    let form = || format!("--domain {typed:?} is not one name, like games.example.org");
    let url = read_origin(typed).with_context(form)?;
    ensure!(url.port().is_none(), "{}; a port goes in --bind", form());
    match url.host() {
        Some(Host::Domain(name)) if name.split_terminator('.').all(is_label) => {
            Ok(name.trim_end_matches('.').into())
        }
        _ => bail!("{}; for an address or a wildcard, use --tls-cert", form()),
    }
}

fn is_label(label: &str) -> bool {
    !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_read_however_it_is_typed_or_refused_with_the_cause() {
        for typed in ["games.example.org", " Games.Example.ORG. ", "https://games.example.org/"] {
            assert_eq!(read_domain(typed).unwrap(), "games.example.org");
        }
        assert_eq!(read_domain("bücher.example").unwrap(), "xn--bcher-kva.example");
        for (typed, cause) in [
            ("games.example.org:8443", "a port goes in --bind"),
            ("192.0.2.1", "use --tls-cert"),
            ("*.example.org", "use --tls-cert"),
            ("..", "not one name"),
            ("a.example,b.example", "not one name"),
            ("example.org/games", "not one name"),
        ] {
            let refusal = read_domain(typed).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
