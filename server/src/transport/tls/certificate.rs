//! The certificate that the node presents. A new one serves new connections, and ends none.

use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use parking_lot::{Mutex, RwLock};
use parlor_shared::day::{Day, Timestamp};
use tokio_rustls::rustls::{
    self,
    crypto::{CryptoProvider, ring},
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};

use crate::platform::clock::system_time;

#[expect(deprecated, reason = "the other libraries use ring, and a second one is not worth it")]
pub fn crypto_provider() -> CryptoProvider {
    ring::default_provider()
}

#[derive(Debug, Clone)]
pub struct Certificate {
    key: Arc<CertifiedKey>,
    begins_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Certificate {
    /// Both are PEM, and may be the same text.
    pub fn read(chain: &[u8], key: &[u8]) -> anyhow::Result<Self> {
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(chain).collect();
        let chain = chain.context("the certificate's PEM is damaged")?;
        ensure!(
            !chain.is_empty(),
            "there is no \"BEGIN CERTIFICATE\"; give the full chain, as PEM"
        );
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| {
            anyhow!("there is no \"BEGIN PRIVATE KEY\"; give the key as PEM, with no password")
        })?;
        let (_, leaf) = x509_parser::parse_x509_certificate(&chain[0])
            .context("the certificate cannot be read")?;
        let begins_at = leaf.validity().not_before.timestamp() * 1000;
        let expires_at = leaf.validity().not_after.timestamp() * 1000;
        let key = CertifiedKey::from_der(chain, key, &crypto_provider());
        let key = key.map_err(|cause| match cause {
            rustls::Error::InconsistentKeys(_) => anyhow!(
                "the key is not that of the first certificate; give the pair that was made \
                 together, with the site's own certificate first in its chain"
            ),
            cause => cause.into(),
        })?;
        Ok(Self { key: key.into(), begins_at, expires_at })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.key.cert == other.key.cert
    }

    /// With a third of its life left, as authorities advise.
    pub fn renewal_at(&self) -> Timestamp {
        self.expires_at - (self.expires_at - self.begins_at) / 3
    }

    pub fn last_day(&self) -> Day {
        Day::containing(self.expires_at)
    }

    pub fn has_expired(&self) -> bool {
        self.expires_at < system_time()
    }
}

#[derive(Debug, Default)]
pub struct CurrentCertificate {
    certificate: RwLock<Option<Certificate>>,
    trouble: Mutex<Option<String>>,
}

impl CurrentCertificate {
    pub fn get(&self) -> Option<Certificate> {
        self.certificate.read().clone()
    }

    pub fn replace(&self, certificate: Certificate) {
        tracing::info!(until = %certificate.last_day(), "serving a certificate");
        *self.certificate.write() = Some(certificate);
        *self.trouble.lock() = None;
    }

    /// The cause and the cure, for the log and the owner's page. The same one is logged once.
    pub fn report(&self, trouble: String) {
        if self.trouble.lock().replace(trouble.clone()).as_ref() != Some(&trouble) {
            tracing::error!("{trouble}");
        }
    }

    pub fn trouble(&self) -> Option<String> {
        self.trouble.lock().clone()
    }
}

impl ResolvesServerCert for CurrentCertificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.get()?.key)
    }
}
