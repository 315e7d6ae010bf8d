//! Players: guests from the first second, known by a token.

mod account;
mod browser;
mod credentials;
mod devices;
mod given_names;
mod messages;
mod names;
pub mod routes;
pub mod store;
mod visitors;

use std::sync::Arc;

use parlor_shared::protocol::{Audience, ErrorCode, PlayerId, api::Guest};
use serde_json::{Map, Value};

use self::store::NewPlayer;
pub use self::{
    account::{Account, DeviceId},
    browser::Browser,
    credentials::{AnyAccount, forget_token, token},
    given_names::given_name,
    messages::{SignedOut, account_topic, publish_sign_out, sign_out_topic},
};
use crate::platform::{
    batcher::Batcher,
    db::Statement,
    error::{Error, Result},
    node::Node,
    population::Population,
    tasks::Tasks,
    tokens,
};

const WATCH_CODE_BYTES: usize = 8;
const SETTINGS_PER_BATCH: usize = 200;

/// What a new player's first request says of them.
#[derive(Default)]
pub struct Newcomer<'a> {
    pub user_agent: &'a str,
    pub reads_khmer: bool,
    /// Uses up what lets them into a members-only site, and returns a row if it was good.
    pub invitation: Option<Statement>,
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
    /// From a token's hash to its player.
    visitors: Batcher<[u8; 32], Option<Account>>,
    settings: Batcher<PlayerId, Option<String>>,
}

impl Players {
    pub fn start(node: Arc<Node>, tasks: &Tasks) -> Self {
        let visitors = Batcher::start(&node, tasks, visitors::PER_BATCH, visitors::identify);
        let settings =
            Batcher::start(&node, tasks, SETTINGS_PER_BATCH, |node, players| async move {
                store::read_settings(&node.db, &players).await
            });
        Self { node, visitors, settings }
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
        if population == Population::People && newcomer.invitation.is_none() {
            self.refuse_if_members_only()?;
        }
        let (tokens, stored): (Vec<_>, Vec<_>) =
            (0..count).map(|_| devices::new_token(newcomer.user_agent)).unzip();
        let players = stored.into_iter().map(|token| NewPlayer {
            reads_khmer: newcomer.reads_khmer,
            watch_code: new_watch_code(),
            audience: if population == Population::Bots {
                Audience::Link
            } else {
                Audience::default()
            },
            token,
        });
        let accounts = store::add_players(
            &self.node.db,
            population,
            players.collect(),
            newcomer.invitation,
            self.node.clock.now(),
        )
        .await?;
        Ok(accounts.into_iter().zip(tokens).collect())
    }

    /// Every route and socket needs a player, so to make none for a stranger keeps them out of all.
    pub fn refuse_if_members_only(&self) -> Result<()> {
        if self.node.site().is_members_only {
            let message = "this site is for members; ask its owner for an invitation";
            return Err(Error::denied(ErrorCode::NotInvited, message));
        }
        Ok(())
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

    async fn visitor(&self, token: &str) -> Result<Option<Account>> {
        self.visitors.ask(tokens::hash(token)).await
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

    pub async fn settings(&self, player: PlayerId) -> Result<Map<String, Value>> {
        let json = self.settings.ask(player).await?.ok_or_else(store::no_player)?;
        serde_json::from_str(&json).map_err(|cause| Error::unreadable("setting", cause))
    }

    pub async fn keep_settings(&self, player: PlayerId, settings: &Value) -> Result<()> {
        store::set_settings(&self.node.db, player, settings).await
    }
}
