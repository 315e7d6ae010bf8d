//! A server's address, and connections to it, with or without TLS.

use std::{
    fmt,
    io::{self, ErrorKind},
    net::UdpSocket,
    str::FromStr,
    sync::Arc,
};

use anyhow::{Context, anyhow, bail, ensure};
use tokio::net::TcpStream;
use tokio_rustls::{
    TlsConnector,
    client::TlsStream,
    rustls::{ClientConfig, RootCertStore, crypto::ring, pki_types::ServerName},
};
use tokio_util::either::Either;
use url::{Position, Url};

/// `EMFILE`, which has no `ErrorKind`.
const TOO_MANY_OPEN_FILES: i32 = 24;

pub type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

#[derive(Debug, Clone)]
pub struct Endpoint {
    /// As the `Host` header has it.
    authority: String,
    host: String,
    port: u16,
    tls: Option<Arc<ClientConfig>>,
}

impl FromStr for Endpoint {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let form = "write it like http://127.0.0.1:8080 or https://play.example.org";
        let with_scheme =
            if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        let url = Url::parse(&with_scheme).context(form)?;
        ensure!(["/", "/ws"].contains(&url.path()), "Parlor has no such path; {form}");
        let tls = match url.scheme() {
            "http" | "ws" => None,
            "https" | "wss" => Some(trust_system_authorities()?),
            _ => bail!("only http, https, ws and wss are spoken; {form}"),
        };
        Ok(Self {
            authority: url[Position::BeforeHost..Position::AfterPort].to_owned(),
            host: url.host_str().context(form)?.trim_matches(['[', ']']).to_owned(),
            port: url.port_or_known_default().context(form)?,
            tls,
        })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.authority)
    }
}

impl Endpoint {
    pub(crate) fn url(&self) -> String {
        format!("{}://{self}", if self.tls.is_some() { "https" } else { "http" })
    }

    /// Whether what is sent to it is encrypted, or stays on this machine.
    pub fn is_private(&self) -> bool {
        // Only an address of this machine's can be bound.
        self.tls.is_some() || UdpSocket::bind((&*self.host, 0)).is_ok()
    }

    pub(crate) async fn connect(&self) -> anyhow::Result<Stream> {
        let stream = TcpStream::connect((&*self.host, self.port)).await.map_err(explain)?;
        stream.set_nodelay(true)?;
        let Some(tls) = self.tls.clone() else { return Ok(Either::Left(stream)) };
        let name = ServerName::try_from(self.host.clone())?;
        let stream = Box::pin(TlsConnector::from(tls).connect(name, stream)).await;
        Ok(Either::Right(Box::new(stream.context("TLS failed")?)))
    }
}

/// Or those in `SSL_CERT_FILE`, if that is set.
fn trust_system_authorities() -> anyhow::Result<Arc<ClientConfig>> {
    let mut authorities = RootCertStore::empty();
    authorities.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    ensure!(!authorities.is_empty(), "this machine trusts no certificate; set SSL_CERT_FILE");
    #[expect(
        deprecated,
        reason = "the server's libraries use ring, and a second one is not worth it"
    )]
    let config = ClientConfig::builder_with_provider(ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions()?;
    Ok(config.with_root_certificates(authorities).with_no_client_auth().into())
}

/// Some failures to connect are this machine's, and must not pass for the server's.
fn explain(error: io::Error) -> anyhow::Error {
    if matches!(error.kind(), ErrorKind::AddrNotAvailable | ErrorKind::AddrInUse) {
        anyhow!("this machine has used up its ports; widen net.ipv4.ip_local_port_range")
    } else if error.raw_os_error() == Some(TOO_MANY_OPEN_FILES) {
        anyhow!("this process has used up its open files; raise `ulimit -n`")
    } else {
        error.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_in_each_usual_form() {
        for (text, host, port) in
            [("a.test:81", "a.test", 81), ("ws://[::1]:82/ws", "::1", 82), ("http://b", "b", 80)]
        {
            let endpoint: Endpoint = text.parse().unwrap();
            assert_eq!((&*endpoint.host, endpoint.port), (host, port));
        }
        for text in ["ftp://a.test", "http://a.test/game", "http://", "a.test:port"] {
            assert!(text.parse::<Endpoint>().is_err(), "{text}");
        }
    }

    #[test]
    fn plain_http_is_private_only_on_this_machine() {
        let is_private = |text: &str| text.parse::<Endpoint>().unwrap().is_private();
        assert!(is_private("127.0.0.1:80") && is_private("localhost:80"));
        assert!(!is_private("192.0.2.1:80"));
    }

    #[test]
    fn this_machines_own_limits_are_named() {
        let explained = |error: io::Error| explain(error).to_string();
        assert!(explained(ErrorKind::AddrNotAvailable.into()).contains("used up its ports"));
        assert!(explained(io::Error::from_raw_os_error(24)).contains("ulimit -n"));
        assert_eq!(explained(ErrorKind::ConnectionRefused.into()), "connection refused");
    }
}
