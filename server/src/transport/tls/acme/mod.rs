//! Gets and renews a certificate from an ACME authority, such as Let's Encrypt.

mod advice;
mod challenges;
mod pace;
mod storage;

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, ensure};
use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Identifier, NewAccount, NewOrder, Order,
    OrderStatus, RetryPolicy,
};
use parlor_shared::day::Timestamp;
use tokio::time::{sleep, timeout};
use url::Url;

pub use self::challenges::Challenges;
use self::storage::{ACCOUNT, CERTIFICATE, ORDERS, Storage};
use super::certificate::{Certificate, CurrentCertificate};
use crate::platform::{clock::system_time, plural::counted};

const TIME_FOR_ORDER: Duration = Duration::from_mins(5);
const POLLING: RetryPolicy = RetryPolicy::new().timeout(Duration::from_mins(2));
/// The machine may sleep, or have its clock set.
const LONGEST_SLEEP: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub struct AcmeOptions {
    /// In lower case, and in ASCII.
    pub domain: String,
    pub directory: Url,
    pub email: Option<String>,
}

pub struct Acme {
    options: AcmeOptions,
    storage: Storage,
    challenges: Challenges,
    current: Arc<CurrentCertificate>,
}

impl Acme {
    /// Takes up the stored certificate, if there is one.
    pub fn open(
        options: AcmeOptions,
        data_dir: &Path,
        challenges: Challenges,
        current: Arc<CurrentCertificate>,
    ) -> anyhow::Result<Self> {
        let storage = Storage::open(data_dir, &options)?;
        let stored = storage.read(CERTIFICATE).and_then(|pem| Certificate::read(&pem, &pem).ok());
        if let Some(stored) = stored.filter(|stored| !stored.has_expired()) {
            current.replace(stored);
        }
        Ok(Self { options, storage, challenges, current })
    }

    pub async fn renew_forever(self) {
        loop {
            let due_at = self.current.get().map_or(0, |certificate| certificate.renewal_at());
            match u64::try_from(due_at - system_time()) {
                Ok(left @ 1..) => sleep(Duration::from_millis(left).min(LONGEST_SLEEP)).await,
                _ => self.renew().await,
            }
        }
    }

    async fn renew(&self) {
        let domain = &self.options.domain;
        let mut trouble = format!("a certificate for {domain} was ordered too often this hour");
        for failures in 0.. {
            let delay = pace::delay(self.orders(), failures, system_time());
            if !delay.is_zero() {
                let minutes = counted(delay.as_secs().div_ceil(60) as i64, "minute");
                self.current.report(format!("{trouble}. The next try is in {minutes}"));
                sleep(delay).await;
            }
            let ordered = timeout(TIME_FOR_ORDER, self.order()).await;
            let Err(failure) = ordered.map_err(anyhow::Error::from).flatten() else { return };
            if advice::refusal(&failure) == Some("accountDoesNotExist") {
                self.storage.remove(ACCOUNT);
            }
            let cure = advice::cure(&failure, &self.options);
            trouble = format!("cannot get a certificate for {domain}: {failure:#}. {cure}");
        }
    }

    fn orders(&self) -> Vec<Timestamp> {
        let stored = self.storage.read(ORDERS).and_then(|json| serde_json::from_slice(&json).ok());
        pace::of_the_last_hour(stored.unwrap_or_default(), system_time())
    }

    async fn order(&self) -> anyhow::Result<()> {
        let orders = [self.orders(), vec![system_time()]].concat();
        self.storage.write(ORDERS, &serde_json::to_vec(&orders)?)?;
        tracing::info!(domain = self.options.domain, "ordering a certificate");
        let names = [Identifier::Dns(self.options.domain.clone())];
        let mut order = self.account().await?.new_order(&NewOrder::new(&names)).await?;
        self.answer_challenge(&mut order).await?;
        if !matches!(order.poll_ready(&POLLING).await, Ok(OrderStatus::Ready)) {
            return Err(cause_of_failure(&mut order).await?.into());
        }
        let pem = order.finalize().await? + &order.poll_certificate(&POLLING).await?;
        let certificate = Certificate::read(pem.as_bytes(), pem.as_bytes())?;
        let renewal_at = certificate.renewal_at();
        let stored = self.storage.write(CERTIFICATE, pem.as_bytes());
        self.current.replace(certificate);
        if let Err(cause) = stored {
            self.current.report(format!("{cause:#}; until that works, each start orders anew"));
        }
        ensure!(renewal_at > system_time(), "the new certificate is already near its end");
        Ok(())
    }

    async fn account(&self) -> anyhow::Result<Account> {
        let stored = self.storage.read(ACCOUNT).and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(credentials) = stored {
            return Ok(Account::builder()?.from_credentials(credentials).await?);
        }
        let contact = self.options.email.as_ref().map(|email| format!("mailto:{email}"));
        let wanted = NewAccount {
            contact: &Vec::from_iter(contact.as_deref()),
            terms_of_service_agreed: true,
            only_return_existing: false,
        };
        let directory = self.options.directory.to_string();
        let (account, credentials) = Account::builder()?.create(&wanted, directory, None).await?;
        self.storage.write(ACCOUNT, &serde_json::to_vec(&credentials)?)?;
        Ok(account)
    }

    async fn answer_challenge(&self, order: &mut Order) -> anyhow::Result<()> {
        let mut authorizations = order.authorizations();
        while let Some(authorization) = authorizations.next().await {
            let mut authorization = authorization?;
            if authorization.status == AuthorizationStatus::Pending {
                let challenge = authorization.challenge(ChallengeType::Http01);
                let mut challenge = challenge.context("the authority offers no HTTP challenge")?;
                self.challenges.set(&challenge.token, challenge.key_authorization().as_str());
                challenge.set_ready().await?;
            }
        }
        Ok(())
    }
}

/// An order says only that it is invalid. Its challenge says why.
async fn cause_of_failure(order: &mut Order) -> anyhow::Result<instant_acme::Error> {
    let mut authorizations = order.authorizations();
    let mut authorization =
        authorizations.next().await.ok_or_else(|| anyhow!("an empty order"))??;
    let challenges = &authorization.refresh().await?.challenges;
    let problem = challenges.iter().find_map(|challenge| challenge.error.clone());
    Ok(problem.map_or(instant_acme::Error::Timeout(None), Into::into))
}
