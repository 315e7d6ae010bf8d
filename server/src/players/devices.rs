//! Bringing a player to another device, and signing one out.

use parlor_shared::{
    day::Timestamp,
    protocol::api::{Devices, Guest, Key},
};

use super::Players;
use crate::{
    codes,
    error::{Error, Result},
    limits::MAX_DEVICES,
    live::{SocketNews, Topic},
    store::{Account, NewToken},
    tokens::{self, DeviceId},
};

/// 100 bits, since it lasts for good and is stored under a fast hash.
const RECOVERY_CODE_LENGTH: usize = 20;
/// 60 bits, for ten minutes.
const PAIRING_CODE_LENGTH: usize = 12;
const PAIRING_MS: i64 = 10 * 60_000;

/// Browsers name their ancestors too, so the first match counts.
const BROWSERS: [(&str, &str); 8] = [
    ("Edg", "Edge"),
    ("OPR/", "Opera"),
    ("SamsungBrowser", "Samsung Internet"),
    ("Firefox", "Firefox"),
    ("FxiOS", "Firefox"),
    ("Chrom", "Chrome"),
    ("CriOS", "Chrome"),
    ("Safari", "Safari"),
];
const SYSTEMS: [(&str, &str); 7] = [
    ("Android", "Android"),
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Windows", "Windows"),
    ("CrOS", "ChromeOS"),
    ("Macintosh", "Mac"),
    ("Linux", "Linux"),
];

/// The secret for the device, and what is stored of it.
pub(super) fn new_token(user_agent: &str) -> (String, NewToken) {
    let token = tokens::random::<32>();
    let hash = tokens::hash(&token);
    (token, NewToken { hash, label: label(user_agent) })
}

/// Only our own words are kept, which is enough to tell one's devices apart.
fn label(user_agent: &str) -> String {
    let names = [&BROWSERS[..], &SYSTEMS].into_iter().filter_map(|marks| {
        marks.iter().find(|(mark, _)| user_agent.contains(mark)).map(|(_, name)| *name)
    });
    names.collect::<Vec<_>>().join(", ")
}

impl Players {
    pub async fn devices(&self, player: &Account) -> Result<Devices> {
        let store = &self.0.store;
        Ok(Devices {
            devices: store.devices(player).await?,
            has_recovery_code: store.has_recovery_code(player.id).await?,
        })
    }

    pub async fn sign_out(&self, player: &Account, device: Option<DeviceId>) -> Result<()> {
        match device {
            Some(id) if self.0.store.remove_device(player.id, id).await? => {
                let news = SocketNews::SignOut { player: player.id, device };
                self.0.live.publish(&Topic::sockets(), &news);
                Ok(())
            }
            _ => Err(Error::not_found("device")),
        }
    }

    pub async fn new_recovery_code(&self, player: &Account) -> Result<Key> {
        self.new_key(player, RECOVERY_CODE_LENGTH, None).await
    }

    pub async fn new_pairing_code(&self, player: &Account) -> Result<Key> {
        self.new_key(player, PAIRING_CODE_LENGTH, Some(self.0.clock.now() + PAIRING_MS)).await
    }

    /// Takes a recovery code or a pairing code.
    pub async fn recover(&self, typed: &str, user_agent: &str) -> Result<Guest> {
        let unknown = || Error::not_found("code; it may be mistyped, used, replaced or expired");
        let hash = tokens::hash(&codes::read(typed).ok_or_else(unknown)?);
        let (token, stored) = new_token(user_agent);
        let player = self.0.store.redeem_key(hash, stored, MAX_DEVICES, self.0.clock.now()).await?;
        player.ok_or_else(unknown)?;
        Ok(Guest { me: self.authenticate(Some(&token)).await?.me(), token })
    }

    async fn new_key(
        &self,
        player: &Account,
        length: usize,
        expires_at: Option<Timestamp>,
    ) -> Result<Key> {
        let code = codes::generate(length);
        self.0.store.set_key(player.id, tokens::hash(&code), expires_at).await?;
        Ok(Key { code: codes::grouped(&code), expires_at })
    }
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn a_device_is_named_by_browser_and_system() {
        let phone = "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 Chrome/130.0 Safari/537.36";
        assert_eq!(label(phone), "Chrome, Android");
        assert_eq!(label("Mozilla/5.0 (iPhone; like Mac OS X) Safari/604.1"), "Safari, iPhone");
        assert_eq!(label("<script>"), "");
    }
}
