//! A certificate in files that another program renews.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use parlor_shared::day::DAY_MS;

use super::certificate::{Certificate, CurrentCertificate};
use crate::platform::clock::system_time;

const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// Short enough for a certificate that lasts six days.
const WARNING_MS: i64 = DAY_MS;

#[derive(Clone)]
pub struct CertificateFiles {
    pub chain: PathBuf,
    pub key: PathBuf,
}

impl CertificateFiles {
    pub async fn load(&self) -> anyhow::Result<Certificate> {
        let read = async |flag: &str, path: &Path| {
            let bytes = tokio::fs::read(path).await;
            bytes.with_context(|| format!("cannot read {flag} {}", path.display()))
        };
        let chain = read("--tls-cert", &self.chain).await?;
        let key = read("--tls-key", &self.key).await?;
        Certificate::read(&chain, &key).with_context(|| {
            format!("cannot use {} with {}", self.chain.display(), self.key.display())
        })
    }

    /// A pair that does not load, such as one that is half written, leaves the old one in use.
    pub async fn follow_forever(self, current: Arc<CurrentCertificate>) {
        loop {
            match self.load().await {
                Err(cause) => {
                    current.report(format!("{cause:#}. The certificate from before stays in use"))
                }
                Ok(found) => self.adopt(found, &current),
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    fn adopt(&self, found: Certificate, current: &CurrentCertificate) {
        let is_ending = found.expires_at - system_time() < WARNING_MS;
        let warning = format!(
            "the certificate in {} {} on {}; renew it, and Parlor will load the new one",
            self.chain.display(),
            if found.has_expired() { "expired" } else { "expires" },
            found.last_day()
        );
        let has_recovered = !is_ending && current.trouble().is_some();
        if has_recovered || current.get().is_none_or(|it| !it.is_same(&found)) {
            current.replace(found);
        }
        if is_ending {
            current.report(warning);
        }
    }
}
