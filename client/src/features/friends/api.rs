//! Calls about friends, blocks and reports, and those that invite a friend to a race.

use gloo_net::http::Method;
use parlor_shared::protocol::{
    Lobby, Player, PlayerId, RunId,
    api::{Block, Code, FriendCodeOwner, PlayerRef, Report},
};

use crate::net::api::{Reply, call, escaped, execute, get, json, read};

pub async fn owner_of(friend_code: String) -> Reply<FriendCodeOwner> {
    read(get(&format!("friend-codes/{}", escaped(&friend_code))).await?)
}

pub async fn befriend(code: String) -> Reply<()> {
    execute(Method::POST, "me/friends", json(&Code { code })).await
}

/// What one player can do about another.
#[derive(Clone, Copy)]
pub enum FriendAction {
    Ask,
    Accept,
    /// Removes a friend, and declines or withdraws a request.
    Remove,
    Block,
    Unblock,
    /// Their name, or else this result of theirs.
    Report(Option<RunId>),
}

pub async fn act_on(player: Player, action: FriendAction) -> Reply<()> {
    let Player { id: player, name } = player;
    let (method, list) = match action {
        FriendAction::Ask => (Method::PUT, "friend-requests"),
        FriendAction::Accept => (Method::PUT, "friends"),
        FriendAction::Remove => (Method::DELETE, "friends"),
        FriendAction::Block => {
            let block = json(&Block { name: Some(name) });
            return execute(Method::PUT, &format!("me/blocks/{player}"), block).await;
        }
        FriendAction::Unblock => (Method::DELETE, "blocks"),
        FriendAction::Report(run) => {
            return execute(Method::POST, "reports", json(&Report { player, run })).await;
        }
    };
    execute(method, &format!("me/{list}/{player}"), None).await
}

pub async fn create_race(game: &str, is_daily: bool) -> Reply<Lobby> {
    let wanted = serde_json::json!({ "game": game, "is_daily": is_daily });
    read(call(Method::POST, "races", json(&wanted)).await?)
}

pub async fn invite(race: &str, player: PlayerId) -> Reply<()> {
    execute(Method::POST, &format!("races/{race}/invitations"), json(&PlayerRef { player })).await
}

pub async fn decline_invitation(race: String) -> Reply<()> {
    execute(Method::DELETE, &format!("me/invitations/{race}"), None).await
}
