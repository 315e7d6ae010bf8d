//! Players: guests from the first second, known by a token.

mod account;
mod browser;
mod credentials;
mod devices;
mod messages;
mod names;
pub mod routes;
pub mod store;

use std::sync::Arc;

use parlor_shared::protocol::{Audience, ErrorCode, PlayerId, api::Guest};
use serde_json::Value;

use self::store::{NewPlayer, VISIT_INTERVAL};
pub use self::{
    account::{Account, DeviceId},
    browser::Browser,
    credentials::{AnyAccount, forget_token, token},
    messages::{SignedOut, publish_sign_out, sign_out_topic},
    names::generate_name,
};
use crate::platform::{
    clock::millis,
    error::{Error, Result},
    node::Node,
    population::Population,
    tasks::spawn_detached,
    tokens,
};

const WATCH_CODE_BYTES: usize = 8;

/// What a new player's first request says of them.
#[derive(Clone, Copy, Default)]
pub struct Newcomer<'a> {
    pub user_agent: &'a str,
    pub reads_khmer: bool,
}

pub fn new_watch_code() -> String {
    tokens::random::<WATCH_CODE_BYTES>()
}

/// A name as it is stored.
pub fn tidy_name(wanted: &str) -> Result<String> {
    names::tidy(wanted).map_err(|why| Error::denied(ErrorCode::BadName, why.to_string()))
}

pub struct Players {
    node: Arc<Node>,
}

impl Players {
    pub fn new(node: Arc<Node>) -> Self {
        Self { node }
    }

    pub async fn add_guest(&self, newcomer: Newcomer<'_>) -> Result<Guest> {
        let (account, token) = self.add_one(newcomer).await?;
        Ok(Guest { me: account.me(), token })
    }

    pub async fn add(
        &self,
        population: Population,
        count: u32,
        newcomer: Newcomer<'_>,
    ) -> Result<Vec<Guest>> {
        let added = self.add_with_tokens(population, count, newcomer).await?;
        Ok(added.into_iter().map(|(account, token)| Guest { me: account.me(), token }).collect())
    }

    async fn add_one(&self, newcomer: Newcomer<'_>) -> Result<(Account, String)> {
        let guest = self.add_with_tokens(Population::People, 1, newcomer).await?.pop();
        guest.ok_or_else(|| Error::Internal("no guest was made".into()))
    }

    async fn add_with_tokens(
        &self,
        population: Population,
        count: u32,
        newcomer: Newcomer<'_>,
    ) -> Result<Vec<(Account, String)>> {
        let (tokens, stored): (Vec<_>, Vec<_>) =
            (0..count).map(|_| devices::new_token(newcomer.user_agent)).unzip();
        let players = stored.into_iter().map(|token| NewPlayer {
            name: names::generate_name(newcomer.reads_khmer),
            watch_code: new_watch_code(),
            audience: if population == Population::Bots {
                Audience::Link
            } else {
                Audience::default()
            },
            token,
        });
        let accounts =
            store::add_players(&self.node.db, population, players.collect(), self.node.clock.now())
                .await?;
        Ok(accounts.into_iter().zip(tokens).collect())
    }

    /// The token's player, even if they are banned.
    pub async fn identify(&self, token: Option<&str>) -> Result<Account> {
        let denied = |message| Error::denied(ErrorCode::Unauthorized, message);
        let token = token.ok_or_else(|| denied("no token or cookie was sent"))?;
        self.visitor(token).await?.ok_or_else(|| denied("the token is not known"))
    }

    pub async fn authenticate(&self, token: Option<&str>) -> Result<Account> {
        let account = self.identify(token).await?;
        account.refuse_if_banned()?;
        Ok(account)
    }

    /// The token's player. The visit is noted in the background, so that no request waits for a
    /// write or fails with it.
    async fn visitor(&self, token: &str) -> Result<Option<Account>> {
        let hash = tokens::hash(token);
        let Some((account, seen_at)) = store::player_with_token(&self.node.db, hash).await? else {
            return Ok(None);
        };
        let now = self.node.clock.now();
        if seen_at.is_none_or(|seen_at| now - seen_at >= millis(VISIT_INTERVAL)) {
            let node = self.node.clone();
            spawn_detached(async move {
                if let Err(error) = store::note_visit(&node.db, hash, now).await {
                    tracing::debug!(%error, "could not note a visit; the next request will");
                }
            });
        }
        Ok(Some(account))
    }

    pub async fn with_id(&self, id: PlayerId) -> Result<Account> {
        store::find_player(&self.node.db, id).await?.ok_or_else(|| Error::not_found("player"))
    }

    pub async fn with_watch_code(&self, code: &str) -> Result<Account> {
        let is_code =
            code.len() == WATCH_CODE_BYTES * 2 && code.bytes().all(|byte| byte.is_ascii_hexdigit());
        let found =
            if is_code { store::player_with_watch_code(&self.node.db, code).await? } else { None };
        found.ok_or_else(|| Error::not_found("player"))
    }

    pub async fn settings(&self, player: PlayerId) -> Result<Value> {
        store::read_settings(&self.node.db, player).await
    }

    pub async fn keep_settings(&self, player: PlayerId, settings: &Value) -> Result<()> {
        store::set_settings(&self.node.db, player, settings).await
    }
}
