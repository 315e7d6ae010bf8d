//! A browser keeps every token that it was given, and plays as the newest that is known.
//!
//! So signing out brings back the player from before, and a token that an older backup does not
//! know works again once the right database is back.

use parlor_shared::protocol::api::Session;

use super::{Newcomer, Players, account::Account, store};
use crate::platform::error::Result;

/// The player's, and those that the browser has set aside.
pub const MAX_TOKENS_PER_BROWSER: usize = 16;

struct HeldToken {
    token: String,
    /// `None` if this database does not know the token.
    account: Option<Account>,
}

/// Newest first.
pub struct Browser(Vec<HeldToken>);

impl Browser {
    pub fn tokens(&self) -> Vec<String> {
        self.0.iter().map(|held| held.token.clone()).collect()
    }

    /// Whom it plays as, and by which token.
    pub fn current(&self) -> Option<(&Account, &str)> {
        self.0.iter().find_map(|held| Some((held.account.as_ref()?, &*held.token)))
    }

    /// Those whom it has set aside.
    pub fn others(&self, player: &Account) -> impl Iterator<Item = &Account> {
        self.accounts()
            .filter(|other| other.id != player.id && other.population == player.population)
    }

    fn accounts(&self) -> impl Iterator<Item = &Account> {
        self.0.iter().filter_map(|held| held.account.as_ref())
    }
}

impl Players {
    /// It counts as a visit by each of the players, so that none who is set aside is erased as idle.
    pub async fn browser(&self, tokens: Vec<String>) -> Result<Browser> {
        let mut held = Vec::new();
        for token in tokens {
            held.push(HeldToken { account: self.visitor(&token).await?, token });
        }
        Ok(Browser(held))
    }

    pub async fn add_guest_to(
        &self,
        browser: &mut Browser,
        newcomer: Newcomer<'_>,
    ) -> Result<Session> {
        self.make_room(browser).await?;
        let (account, token) = self.add_one(newcomer).await?;
        let session = Session { is_new: true, ..account.session() };
        browser.0.insert(0, HeldToken { token, account: Some(account) });
        Ok(session)
    }

    /// A browser holds one token for a player, so that it is one device and signs out once.
    pub async fn sign_in(
        &self,
        browser: &mut Browser,
        code: &str,
        user_agent: &str,
    ) -> Result<Session> {
        let owner = self.owner_of_code(code).await?;
        if browser.current().is_some_and(|(current, _)| current.id == owner.id) {
            return Ok(owner.session());
        }
        let earlier = browser.accounts().find(|account| account.id == owner.id).cloned();
        let token = self.redeem_code(&owner, code, user_agent).await?;
        if let Some(earlier) = earlier {
            self.sign_out(&earlier, earlier.device, false).await?;
            browser.0.retain(|held| held.account.as_ref() != Some(&earlier));
        }
        self.make_room(browser).await?;
        browser.0.insert(0, HeldToken { token, account: Some(owner.clone()) });
        Ok(owner.session())
    }

    /// A full browser forgets its oldest token that is not the last way in to a player.
    async fn make_room(&self, browser: &mut Browser) -> Result<()> {
        if browser.0.len() < MAX_TOKENS_PER_BROWSER {
            return Ok(());
        }
        for (place, held) in browser.0.iter().enumerate().rev() {
            let is_spare = match &held.account {
                Some(account) => store::has_another_way_in(&self.node.db, account).await?,
                None => true,
            };
            if is_spare {
                browser.0.remove(place);
                return Ok(());
            }
        }
        browser.0.pop();
        Ok(())
    }
}
