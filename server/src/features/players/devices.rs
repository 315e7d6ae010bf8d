//! Bringing a player to another device, and signing one out.

use parlor_shared::protocol::api::{Devices, Guest, Key};

use super::{
    Players,
    account::{Account, DeviceId},
    messages::publish_sign_out,
    store::{self, NewToken},
};
use crate::platform::{
    codes,
    error::{Error, Result},
    tokens,
};

const TOKEN_BYTES: usize = 32;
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

/// Whether it has the form of a device's token.
pub fn is_token(text: &str) -> bool {
    text.len() == TOKEN_BYTES * 2 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The secret for the device, and what is stored of it.
pub fn new_token(user_agent: &str) -> (String, NewToken) {
    let token = tokens::random::<TOKEN_BYTES>();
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

fn hash_of_code(typed: &str) -> Result<[u8; 32]> {
    let code = codes::read(typed).ok_or_else(|| Error::not_found("code; it is mistyped"))?;
    Ok(tokens::hash(&code))
}

impl Players {
    pub async fn devices(&self, player: &Account) -> Result<Devices> {
        let db = &self.node.db;
        Ok(Devices {
            devices: store::list_devices(db, player).await?,
            has_recovery_code: store::has_recovery_code(db, player.id).await?,
        })
    }

    /// With `unless_last`, it is refused if the player could never get back in.
    pub async fn sign_out(
        &self,
        player: &Account,
        device: Option<DeviceId>,
        unless_last: bool,
    ) -> Result<()> {
        let device = device.ok_or_else(|| Error::not_found("device"))?;
        store::remove_device(&self.node.db, player.id, device, unless_last).await?;
        publish_sign_out(&self.node.pubsub, player.id, Some(device));
        Ok(())
    }

    /// It replaces the player's recovery code at once.
    pub async fn new_recovery_code(&self, player: &Account) -> Result<Key> {
        let code = codes::generate(RECOVERY_CODE_LENGTH);
        store::set_recovery_key(&self.node.db, player, tokens::hash(&code)).await?;
        Ok(Key { code: codes::grouped(&code), expires_at: None })
    }

    /// It works, in case it is written down. Until it is confirmed it may never have been seen, so
    /// it replaces no code and does not count as one.
    pub async fn new_unconfirmed_code(&self, player: &Account) -> Result<Key> {
        let code = codes::generate(RECOVERY_CODE_LENGTH);
        let now = self.node.clock.now();
        store::add_unconfirmed_key(&self.node.db, player.id, tokens::hash(&code), now).await?;
        Ok(Key { code: codes::grouped(&code), expires_at: None })
    }

    pub async fn confirm_recovery_code(&self, player: &Account, typed: &str) -> Result<()> {
        store::confirm_recovery_key(&self.node.db, player, hash_of_code(typed)?).await
    }

    pub async fn new_pairing_code(&self, player: &Account) -> Result<Key> {
        let code = codes::generate(PAIRING_CODE_LENGTH);
        let expires_at = self.node.clock.now() + PAIRING_MS;
        store::set_pairing_key(&self.node.db, player, tokens::hash(&code), expires_at).await?;
        Ok(Key { code: codes::grouped(&code), expires_at: Some(expires_at) })
    }

    /// Takes a recovery code or a pairing code.
    pub async fn recover(&self, typed: &str, user_agent: &str) -> Result<Guest> {
        let owner = self.owner_of_code(typed).await?;
        Ok(Guest { me: owner.me(), token: self.redeem_code(&owner, typed, user_agent).await? })
    }

    pub async fn owner_of_code(&self, typed: &str) -> Result<Account> {
        let owner =
            store::player_with_key(&self.node.db, hash_of_code(typed)?, self.node.clock.now())
                .await?;
        owner.refuse_if_banned()?;
        Ok(owner)
    }

    /// Returns the new device's token.
    pub async fn redeem_code(
        &self,
        owner: &Account,
        typed: &str,
        user_agent: &str,
    ) -> Result<String> {
        let (token, stored) = new_token(user_agent);
        let hash = hash_of_code(typed)?;
        for device in
            store::redeem_key(&self.node.db, owner.id, hash, stored, self.node.clock.now()).await?
        {
            publish_sign_out(&self.node.pubsub, owner.id, Some(device));
        }
        Ok(token)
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
