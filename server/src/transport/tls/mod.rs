//! HTTPS: with a certificate from an ACME authority, or from files.

mod acme;
mod certificate;
mod files;
mod redirect;

use std::{net::SocketAddr, path::Path, sync::Arc};

use axum::Router;
use tokio_rustls::{TlsAcceptor, rustls::ServerConfig};

use self::acme::{Acme, Challenges};
pub use self::{
    acme::AcmeOptions,
    certificate::{CurrentCertificate, crypto_provider},
    files::CertificateFiles,
};
use crate::platform::tasks::Tasks;

#[derive(Clone)]
pub struct TlsOptions {
    pub source: CertificateSource,
    /// Where plain HTTP is redirected from, and where an authority checks the name.
    pub http_bind: Option<SocketAddr>,
}

#[derive(Clone)]
pub enum CertificateSource {
    Acme(AcmeOptions),
    Files(CertificateFiles),
}

pub struct Tls {
    pub acceptor: TlsAcceptor,
    pub certificate: Arc<CurrentCertificate>,
    source: CertificateSource,
    challenges: Challenges,
}

impl Tls {
    /// Fails if the files cannot be used.
    pub async fn new(source: CertificateSource) -> anyhow::Result<Self> {
        let certificate = Arc::new(CurrentCertificate::default());
        if let CertificateSource::Files(files) = &source {
            certificate.replace(files.load().await?);
        }
        let mut config = ServerConfig::builder_with_provider(crypto_provider().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(certificate.clone());
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        let acceptor = Arc::new(config).into();
        Ok(Self { acceptor, certificate, source, challenges: Challenges::default() })
    }

    /// The site's address, if its certificate tells it.
    pub fn url(&self, port: u16) -> Option<String> {
        match &self.source {
            CertificateSource::Acme(options) => Some(redirect::https_url(&options.domain, port)),
            CertificateSource::Files(_) => None,
        }
    }

    /// What answers plain HTTP. `port` is that of HTTPS.
    pub fn redirect(&self, public_url: Option<String>, port: u16) -> Router {
        redirect::router(public_url, port, self.certificate.clone()).merge(self.challenges.router())
    }

    /// Call it once plain HTTP is served.
    pub fn keep_fresh(&self, data_dir: &Path, tasks: &Tasks) -> anyhow::Result<()> {
        let current = self.certificate.clone();
        match self.source.clone() {
            CertificateSource::Files(files) => tasks.spawn(files.follow_forever(current)),
            CertificateSource::Acme(options) => {
                let acme = Acme::open(options, data_dir, self.challenges.clone(), current)?;
                tasks.spawn(acme.renew_forever());
            }
        }
        Ok(())
    }
}
