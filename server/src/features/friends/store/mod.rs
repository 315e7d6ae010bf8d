//! Friendships, requests and blocks.

mod acquaintance;
mod codes;
mod invitations;

use parlor_shared::protocol::{Audience, ErrorCode, Player, PlayerId, api::Relationship};

pub use self::{
    acquaintance::can_have_met,
    codes::{friend_codes, player_with_friend_code},
    invitations::{add_invitation, drop_invitations, list_invitations},
};
use crate::{
    features::players::store::{no_player, read_audience},
    platform::{
        db::{Connection, Database, Statement, sql, sql_with_ids},
        error::{Error, Result},
    },
};

/// Friends and open requests, in both directions.
const MAX_FRIENDS: i64 = 200;
const MAX_BLOCKS: i64 = 1000;

/// Another player, as the one who asks stands to them.
#[derive(PartialEq)]
pub struct Relation {
    /// One who is blocked has the name that they were blocked under, which may be empty.
    pub player: Player,
    pub audience: Audience,
    pub relationship: Relationship,
    /// They have blocked the one who asks, who is never told so.
    pub has_blocked: bool,
}

impl Relation {
    pub fn is_barred(&self) -> bool {
        self.has_blocked || self.relationship == Relationship::Blocked
    }
}

/// What befriending does when the other has made no request.
pub enum IfNotAsked {
    Ask,
    Refuse,
}

fn relationship_of(ours: Option<&str>, theirs: Option<&str>) -> Relationship {
    match (ours, theirs) {
        (Some("blocked"), _) => Relationship::Blocked,
        (Some("friend"), _) => Relationship::Friend,
        (Some("asked"), _) => Relationship::Asked,
        (_, Some("asked")) => Relationship::Asking,
        _ => Relationship::Stranger,
    }
}

/// Two players whose rows are locked, so that a block cannot cross with an acceptance.
struct Pair<'c> {
    connection: Connection<'c>,
    player: PlayerId,
    other: PlayerId,
}

impl<'c> Pair<'c> {
    async fn lock(
        mut connection: Connection<'c>,
        player: PlayerId,
        other: PlayerId,
    ) -> Result<Self> {
        for id in [player.min(other), player.max(other)] {
            let lock = sql("UPDATE players SET coins = coins
                 WHERE id = $1 AND banned_at IS NULL RETURNING id");
            connection.optional::<()>(lock.bind(id)).await?.ok_or_else(no_player)?;
        }
        Ok(Self { connection, player, other })
    }

    fn both(&self, statement: Statement) -> Statement {
        statement.bind(self.player).bind(self.other)
    }

    async fn kinds(&mut self) -> Result<(Option<String>, Option<String>)> {
        let query = sql("SELECT (SELECT kind FROM ties WHERE player_id = $1 AND other_id = $2),
             (SELECT kind FROM ties WHERE player_id = $2 AND other_id = $1)");
        let query = self.both(query);
        Ok(self.connection.optional(query).await?.unwrap_or_default())
    }

    async fn set(&mut self, from: PlayerId, to: PlayerId, kind: &str) -> Result<()> {
        let set = sql("INSERT INTO ties (player_id, other_id, kind) VALUES ($1, $2, $3)
             ON CONFLICT (player_id, other_id) DO UPDATE SET kind = $3");
        self.connection.execute(set.bind(from).bind(to).bind(kind)).await
    }

    async fn part(&mut self) -> Result<()> {
        for text in [
            "DELETE FROM ties WHERE kind <> 'blocked'
             AND (player_id = $1 AND other_id = $2 OR player_id = $2 AND other_id = $1)",
            "DELETE FROM invitations
             WHERE player_id = $1 AND from_id = $2 OR player_id = $2 AND from_id = $1",
        ] {
            let delete = self.both(sql(text));
            self.connection.execute(delete).await?;
        }
        Ok(())
    }

    async fn refuse_if_full(&mut self, count: Statement, max: i64, what: &str) -> Result<()> {
        let (count,): (i64,) = self.connection.optional(count).await?.unwrap_or_default();
        let full = || Error::denied(ErrorCode::Full, format!("a player has at most {max} {what}"));
        if count < max { Ok(()) } else { Err(full()) }
    }

    async fn ask(&mut self) -> Result<()> {
        for id in [self.player, self.other] {
            let count = sql("SELECT count(*) FROM ties
                 WHERE player_id = $1 AND kind <> 'blocked' OR other_id = $1 AND kind = 'asked'");
            self.refuse_if_full(count.bind(id), MAX_FRIENDS, "friends and requests").await?;
        }
        self.set(self.player, self.other, "asked").await
    }
}

/// For lists that have grown by more than one at a time.
pub async fn refuse_if_over_limits(
    connection: &mut Connection<'_>,
    player: PlayerId,
) -> Result<()> {
    let count = sql("SELECT
         (SELECT count(*) FROM ties
             WHERE player_id = $1 AND kind <> 'blocked' OR other_id = $1 AND kind = 'asked'),
         (SELECT count(*) FROM ties WHERE player_id = $1 AND kind = 'blocked')");
    let (friends, blocks): (i64, i64) =
        connection.optional(count.bind(player)).await?.unwrap_or_default();
    if friends > MAX_FRIENDS || blocks > MAX_BLOCKS {
        let message = format!(
            "a player has at most {MAX_FRIENDS} friends and requests, and {MAX_BLOCKS} blocks"
        );
        return Err(Error::denied(ErrorCode::Full, message));
    }
    Ok(())
}

/// Everyone who is related to the player, by name.
pub async fn relations(db: &Database, player: PlayerId) -> Result<Vec<Relation>> {
    Ok(relations_of(db, &[player]).await?.into_iter().map(|(_, relation)| relation).collect())
}

/// Each with the one of `players` whose relation it is. The order is by name, and must not tell of
/// a hidden name either.
pub async fn relations_of(
    db: &Database,
    players: &[PlayerId],
) -> Result<Vec<(PlayerId, Relation)>> {
    let query = sql_with_ids!(
        "SELECT player_id, other_id,
             CASE WHEN kind = 'blocked' THEN coalesce(known_as, '')
                 ELSE (SELECT name FROM players WHERE id = other_id) END,
             (SELECT audience FROM players WHERE id = other_id), kind,
             CASE WHEN kind = 'friend' THEN kind ELSE (SELECT kind FROM ties
                 WHERE player_id = ours.other_id AND other_id = ours.player_id) END
         FROM ties ours WHERE player_id", in "$1",
        "UNION ALL SELECT other_id, player_id, (SELECT name FROM players WHERE id = player_id),
             (SELECT audience FROM players WHERE id = player_id), NULL, kind
         FROM ties theirs WHERE kind <> 'friend' AND (SELECT kind FROM ties
             WHERE player_id = theirs.other_id AND other_id = theirs.player_id) IS NULL
         AND other_id", in "$1";
        "ORDER BY 3, 2"
    );
    type Row = (i64, i64, String, String, Option<String>, Option<String>);
    let read = |(player, id, name, audience, ours, theirs): Row| {
        let relation = Relation {
            player: Player { id: PlayerId(id), name },
            audience: read_audience(&audience),
            relationship: relationship_of(ours.as_deref(), theirs.as_deref()),
            has_blocked: theirs.as_deref() == Some("blocked"),
        };
        (PlayerId(player), relation)
    };
    Ok(db.all(query.bind_ids(players.iter().copied())).await?.into_iter().map(read).collect())
}

/// Accepts the other's request. Returns how the two then stand.
pub async fn befriend(
    db: &Database,
    player: PlayerId,
    other: PlayerId,
    if_not_asked: IfNotAsked,
) -> Result<Relationship> {
    db.transact(move |connection| {
        Box::pin(async move {
            let mut pair = Pair::lock(connection, player, other).await?;
            let (ours, theirs) = pair.kinds().await?;
            match relationship_of(ours.as_deref(), theirs.as_deref()) {
                _ if theirs.as_deref() == Some("blocked") => Err(no_player()),
                Relationship::Blocked => {
                    Err(Error::denied(ErrorCode::Forbidden, "unblock them first"))
                }
                Relationship::Asking => {
                    pair.set(player, other, "friend").await?;
                    pair.set(other, player, "friend").await.map(|()| Relationship::Friend)
                }
                Relationship::Stranger => match if_not_asked {
                    IfNotAsked::Ask => pair.ask().await.map(|()| Relationship::Asked),
                    IfNotAsked::Refuse => Err(Error::not_found("request")),
                },
                unchanged => Ok(unchanged),
            }
        })
    })
    .await
}

/// Ends a friendship or a request in either direction.
pub async fn unfriend(db: &Database, player: PlayerId, other: PlayerId) -> Result<()> {
    db.transact(move |connection| {
        Box::pin(async move { Pair::lock(connection, player, other).await?.part().await })
    })
    .await
}

/// Any id can be blocked, so a block must not tell the name. It keeps one that the player
/// could see anyway, on their own lists or a leaderboard, or else the one that they `saw`.
pub async fn add_block(
    db: &Database,
    player: PlayerId,
    other: PlayerId,
    saw: Option<String>,
) -> Result<()> {
    let block = sql("INSERT INTO ties (player_id, other_id, kind, known_as)
         SELECT $1, $2, 'blocked', CASE WHEN
             EXISTS (SELECT 1 FROM ties WHERE kind <> 'blocked'
                 AND (player_id = $1 AND other_id = $2 OR player_id = $2 AND other_id = $1))
             OR EXISTS (SELECT 1 FROM bests JOIN runs ON runs.id = run_id
                 WHERE bests.player_id = $2 AND is_public
                 AND league = (SELECT league FROM players WHERE id = $1))
             THEN name ELSE $3 END FROM players WHERE id = $2
         ON CONFLICT (player_id, other_id) DO UPDATE
         SET kind = 'blocked', known_as = coalesce(excluded.known_as, ties.known_as)");
    let count = sql("SELECT count(*) FROM ties
         WHERE player_id = $1 AND other_id <> $2 AND kind = 'blocked'");
    db.transact(move |connection| {
        Box::pin(async move {
            let mut pair = Pair::lock(connection, player, other).await?;
            pair.refuse_if_full(count.bind(player).bind(other), MAX_BLOCKS, "blocks").await?;
            pair.connection.execute(block.bind(player).bind(other).bind(saw)).await?;
            pair.part().await
        })
    })
    .await
}

pub async fn unblock(db: &Database, player: PlayerId, other: PlayerId) -> Result<()> {
    let delete =
        sql("DELETE FROM ties WHERE player_id = $1 AND other_id = $2 AND kind = 'blocked'");
    db.execute(delete.bind(player).bind(other)).await
}
