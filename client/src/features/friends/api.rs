//! Calls about friends, blocks and reports, and those that invite a friend to a race.

use gloo_net::http::Method;
use parlor_shared::protocol::{
    Lobby, Player, PlayerId,
    api::{Acquaintance, Block, Code, RaceOrder, Someone},
};

use crate::net::api::{Reply, call, escaped, get, json, read, tell};

pub async fn owner_of(friend_code: String) -> Reply<Acquaintance> {
    read(get(&format!("friend-codes/{}", escaped(&friend_code))).await?)
}

pub async fn befriend(code: String) -> Reply<()> {
    tell(Method::POST, "me/friends", json(&Code { code })).await
}

/// What one player can do about another.
#[derive(Clone, Copy)]
pub enum Deed {
    Accept,
    /// Removes a friend, and declines or withdraws a request.
    Part,
    Block,
    Unblock,
    Report,
}

pub async fn treat(player: Player, deed: Deed) -> Reply<()> {
    let Player { id: player, name } = player;
    let (method, list) = match deed {
        Deed::Accept => (Method::PUT, "friends"),
        Deed::Part => (Method::DELETE, "friends"),
        Deed::Block => {
            let block = json(&Block { name: Some(name) });
            return tell(Method::PUT, &format!("me/blocks/{player}"), block).await;
        }
        Deed::Unblock => (Method::DELETE, "blocks"),
        Deed::Report => return tell(Method::POST, "reports", json(&Someone { player })).await,
    };
    tell(method, &format!("me/{list}/{player}"), None).await
}

pub async fn create_race(game: &str, is_daily: bool) -> Reply<Lobby> {
    read(call(Method::POST, "races", json(&RaceOrder { game: game.into(), is_daily })).await?)
}

pub async fn invite(race: &str, player: PlayerId) -> Reply<()> {
    tell(Method::POST, &format!("races/{race}/invitations"), json(&Someone { player })).await
}

pub async fn decline_invitation(race: &str) -> Reply<()> {
    tell(Method::DELETE, &format!("me/invitations/{race}"), None).await
}
