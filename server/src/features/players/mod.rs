//! Players: guests from the first second, known by a token.

mod browser;
mod credentials;
mod devices;
mod names;
pub mod routes;
pub mod store;

use std::sync::Arc;

use parlor_shared::protocol::{Audience, ErrorCode, Me, PlayerId, api::Guest};
use serde_json::Value;

use self::store::{Account, NewPlayer};
pub use self::{
    browser::Browser,
    credentials::{bearer, counted, refuse_other_sites, token},
    routes::session::routes,
};
use crate::{
    features::friends::store::Relation,
    platform::{
        clock::millis,
        error::{Error, Result},
        limits::VISIT_INTERVAL,
        node::Node,
        population::League,
        pubsub::{CircleNews, FeedNews, Topic},
        tokens,
    },
};

const WATCH_CODE_BYTES: usize = 8;

/// What a new player's first request says of them.
#[derive(Clone, Copy, Default)]
pub struct Newcomer<'a> {
    pub user_agent: &'a str,
    pub reads_khmer: bool,
}

pub fn refuse_if_banned(account: &Account) -> Result<()> {
    if account.is_banned {
        return Err(Error::denied(ErrorCode::Banned, "the operator has banned this player"));
    }
    Ok(())
}

/// A name as it is stored.
pub fn tidy_name(wanted: &str) -> Result<String> {
    names::tidy(wanted).map_err(|why| Error::denied(ErrorCode::BadName, why.to_string()))
}

#[derive(Clone)]
pub struct Players(pub Arc<Node>);

impl Players {
    pub fn new(node: Arc<Node>) -> Self {
        Self(node)
    }

    pub async fn add_guest(&self, newcomer: Newcomer<'_>) -> Result<Guest> {
        let (account, token) = self.add_one(newcomer).await?;
        Ok(Guest { me: account.me(), token })
    }

    pub async fn add(
        &self,
        league: League,
        count: u32,
        newcomer: Newcomer<'_>,
    ) -> Result<Vec<Guest>> {
        let added = self.add_with_tokens(league, count, newcomer).await?;
        Ok(added.into_iter().map(|(account, token)| Guest { me: account.me(), token }).collect())
    }

    async fn add_one(&self, newcomer: Newcomer<'_>) -> Result<(Account, String)> {
        let guest = self.add_with_tokens(League::People, 1, newcomer).await?.pop();
        guest.ok_or_else(|| Error::Internal("no guest was made".into()))
    }

    async fn add_with_tokens(
        &self,
        league: League,
        count: u32,
        newcomer: Newcomer<'_>,
    ) -> Result<Vec<(Account, String)>> {
        let (tokens, stored): (Vec<_>, Vec<_>) =
            (0..count).map(|_| devices::new_token(newcomer.user_agent)).unzip();
        let players = stored.into_iter().map(|token| NewPlayer {
            name: names::generate(newcomer.reads_khmer),
            watch_code: tokens::random::<WATCH_CODE_BYTES>(),
            audience: if league == League::Bots { Audience::Link } else { Audience::default() },
            token,
        });
        let accounts =
            self.0.store.add_players(league, players.collect(), self.0.clock.now()).await?;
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
        refuse_if_banned(&account)?;
        Ok(account)
    }

    /// The token's player. The visit is noted in the background, so that no request waits for a
    /// write or fails with it.
    async fn visitor(&self, token: &str) -> Result<Option<Account>> {
        let hash = tokens::hash(token);
        let Some((account, seen_at)) = self.0.store.player_with_token(hash).await? else {
            return Ok(None);
        };
        let now = self.0.clock.now();
        if seen_at.is_none_or(|seen_at| now - seen_at >= millis(VISIT_INTERVAL)) {
            let node = self.0.clone();
            tokio::spawn(async move {
                if let Err(error) = node.store.note_visit(hash, now).await {
                    tracing::debug!(%error, "could not note a visit; the next request will");
                }
            });
        }
        Ok(Some(account))
    }

    pub async fn with_id(&self, id: PlayerId) -> Result<Account> {
        self.0.store.player(id).await?.ok_or_else(|| Error::not_found("player"))
    }

    pub async fn with_watch_code(&self, code: &str) -> Result<Account> {
        let is_code =
            code.len() == WATCH_CODE_BYTES * 2 && code.bytes().all(|byte| byte.is_ascii_hexdigit());
        let found = if is_code { self.0.store.player_with_watch_code(code).await? } else { None };
        found.ok_or_else(|| Error::not_found("player"))
    }

    /// Without `wanted`, a name is generated.
    pub async fn rename(&self, player: PlayerId, wanted: Option<&str>) -> Result<Me> {
        let name = wanted.map_or_else(|| Ok(names::generate(false)), tidy_name)?;
        self.announced(self.0.store.rename_player(player, name).await?).await
    }

    pub async fn set_audience(&self, player: PlayerId, audience: Audience) -> Result<Me> {
        self.announced(self.0.store.set_audience(player, audience).await?).await
    }

    /// Links with the old code stop working.
    pub async fn replace_watch_code(&self, player: PlayerId) -> Result<Me> {
        let code = tokens::random::<WATCH_CODE_BYTES>();
        self.announced(self.0.store.set_watch_code(player, code).await?).await
    }

    pub async fn settings(&self, player: PlayerId) -> Result<Value> {
        self.0.store.settings(player).await
    }

    pub async fn keep_settings(&self, player: PlayerId, settings: &Value) -> Result<()> {
        self.0.store.set_settings(player, settings).await
    }

    /// Has all who watch the player, or have their friends open, look again.
    pub fn announce_change(&self, player: PlayerId) {
        self.0.live.publish(&Topic::feed(player), &FeedNews::DoorChanged);
        self.0.live.publish(&Topic::circle(player), &CircleNews::Changed);
    }

    async fn announced(&self, account: Account) -> Result<Me> {
        self.announce_change(account.id);
        self.tell_relations(&self.0.store.relations(account.id).await?);
        Ok(account.me())
    }

    pub fn tell_relations(&self, relations: &[Relation]) {
        for relation in relations {
            self.0.live.publish(&Topic::circle(relation.player.id), &CircleNews::Changed);
        }
    }
}
