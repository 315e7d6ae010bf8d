//! Merges a guest into a player, in one transaction whose statements are as many for any guest.
//!
//! Throughout, `$1` is the guest and `$2` the player. `$1 + $2 - player_id` is the other of the two.

use parlor_shared::{
    day::Timestamp,
    protocol::{ErrorCode, PlayerId, api::MergeOffer},
};

use super::settings;
use crate::{
    features::{
        friends, leaderboards,
        players::{self, Account, store::no_player},
    },
    platform::{
        db::{Connection, Database, Statement, sql, sql_with_ids},
        error::{Error, Result},
    },
};

const RUNS: &[&str] = &[
    // Two open runs cannot share a slot, so the later one waits behind the earlier.
    "UPDATE runs SET slot = slot || ' @' || id WHERE player_id IN ($1, $2) AND ended_at IS NULL
     AND id > (SELECT id FROM runs other WHERE other.player_id = $1 + $2 - runs.player_id
         AND other.game = runs.game AND other.slot = runs.slot AND other.ended_at IS NULL)",
    // What the guest watched takes no place from a race that the player has entered.
    "INSERT INTO peeks (player_id, heat) SELECT $2, heat FROM peeks seen WHERE player_id = $1
     AND NOT EXISTS (SELECT 1 FROM runs WHERE player_id = $2 AND heat = seen.heat)
     ON CONFLICT DO NOTHING",
    // A player has one lane in a heat.
    "UPDATE runs SET heat = NULL, lane = NULL WHERE id IN (SELECT max(id) FROM runs
         WHERE player_id IN ($1, $2) AND heat IS NOT NULL GROUP BY heat HAVING count(*) > 1)",
    "UPDATE runs SET player_id = $2 WHERE player_id = $1",
    "UPDATE attempts SET player_id = $2 WHERE player_id = $1",
    "INSERT INTO streak_days (player_id, day) SELECT $2, day FROM streak_days WHERE player_id = $1
     ON CONFLICT DO NOTHING",
];

/// A removal stays. Of two results in one round, the player's counts.
const RACES: &[&str] = &[
    "UPDATE entrants SET is_maker = entrants.is_maker OR guests.is_maker,
         is_removed = (entrants.is_removed OR guests.is_removed)
             AND NOT (entrants.is_maker OR guests.is_maker)
     FROM entrants guests
     WHERE entrants.player_id = $2 AND guests.player_id = $1 AND guests.code = entrants.code",
    "UPDATE entrants SET player_id = $2, is_ready = FALSE WHERE player_id = $1
     AND code NOT IN (SELECT code FROM entrants WHERE player_id = $2)",
    "UPDATE race_results SET player_id = $2 WHERE player_id = $1
     AND (code, round) NOT IN (SELECT code, round FROM race_results WHERE player_id = $2)",
];

/// The bests that are on no leaderboard, which also unlock levels.
const LEVELS: &[&str] = &[
    "INSERT INTO bests (player_id, league, game, board, rank_key, run_id)
     SELECT $2, league, game, board, rank_key, run_id FROM bests guests WHERE player_id = $1
     ON CONFLICT (player_id, game, board) DO UPDATE
     SET rank_key = excluded.rank_key, run_id = excluded.run_id
     WHERE excluded.rank_key < bests.rank_key",
    "DELETE FROM bests WHERE player_id = $1",
];

/// A reason that both were paid for is paid once. `$3` is the time.
const COINS: &[&str] = &[
    "INSERT INTO ledger (player_id, reason, coins, created_at)
     SELECT $2, reason, coins, created_at FROM ledger WHERE player_id = $1 ON CONFLICT DO NOTHING",
    "DELETE FROM ledger WHERE player_id = $1",
    // Both may have spent the same prize, and a balance stops at zero.
    "INSERT INTO ledger (player_id, reason, coins, created_at)
     SELECT $2, 'spent twice, before the merge of guest ' || $1, -sum(coins), $3 FROM ledger
     WHERE player_id = $2 GROUP BY player_id HAVING sum(coins) < 0",
    "UPDATE players SET coins = (SELECT coalesce(sum(coins), 0) FROM ledger WHERE player_id = $2),
     coins_spent_offline = 0 WHERE id = $2",
];

/// A block outweighs a friendship, and a friendship a request.
const PEOPLE: &[&str] = &[
    "INSERT INTO ties (player_id, other_id, kind, known_as)
     SELECT $2, other_id, kind, known_as FROM ties guests WHERE player_id = $1 AND other_id <> $2
     UNION ALL
     SELECT player_id, $2, kind, known_as FROM ties guests WHERE other_id = $1 AND player_id <> $2
     ON CONFLICT (player_id, other_id) DO UPDATE
     SET kind = excluded.kind, known_as = excluded.known_as
     WHERE ties.kind <> 'blocked' AND excluded.kind <> 'asked'",
    "DELETE FROM ties WHERE player_id = $1 OR other_id = $1",
    "DELETE FROM ties WHERE (player_id = $2 OR other_id = $2) AND kind <> 'blocked'
     AND 'blocked' = (SELECT kind FROM ties back
         WHERE back.player_id = ties.other_id AND back.other_id = ties.player_id)",
    // Two who have asked each other are friends.
    "UPDATE ties SET kind = 'friend' WHERE (player_id = $2 OR other_id = $2) AND kind = 'asked'
     AND (SELECT kind FROM ties back
         WHERE back.player_id = ties.other_id AND back.other_id = ties.player_id) IS NOT NULL",
    "INSERT INTO invitations (player_id, from_id, code)
     SELECT $2, from_id, code FROM invitations WHERE player_id = $1
     UNION ALL SELECT player_id, $2, code FROM invitations WHERE from_id = $1
     ON CONFLICT DO NOTHING",
    "DELETE FROM invitations WHERE (player_id = $2 OR from_id = $2) AND NOT EXISTS
     (SELECT 1 FROM ties WHERE ties.player_id = invitations.player_id
         AND other_id = from_id AND kind = 'friend')",
    "INSERT INTO reports (player_id, reporter_id, reported_name)
     SELECT player_id, $2, reported_name FROM reports WHERE reporter_id = $1 AND player_id <> $2
     ON CONFLICT DO NOTHING",
];

/// The higher role stays. So does a lock, or a merge would be a way around it.
const MODERATION: &[&str] = &[
    "UPDATE players SET role = (SELECT max(role) FROM players WHERE id IN ($1, $2)) WHERE id = $2",
    "UPDATE players SET name = (SELECT name FROM players WHERE id = $1), replaced_name = name
     WHERE id = $2 AND replaced_name IS NULL
     AND (SELECT replaced_name FROM players WHERE id = $1) IS NOT NULL",
    "INSERT INTO run_reports (run_id, reporter_id)
     SELECT run_id, $2 FROM run_reports WHERE reporter_id = $1 ON CONFLICT DO NOTHING",
    "UPDATE audit_log SET actor_id = $2 WHERE actor_id = $1",
    "UPDATE audit_log SET player_id = $2 WHERE player_id = $1",
];

/// An owner stays one. Otherwise a bar outweighs any role, and the higher role the lower.
const CLUBS: &[&str] = &[
    "INSERT INTO club_members (club_id, player_id, role, name, is_name_locked, may_watch, joined_at)
     SELECT club_id, $2, role, name, is_name_locked, may_watch, joined_at
     FROM club_members guests WHERE player_id = $1
     ON CONFLICT (club_id, player_id) DO UPDATE SET role = excluded.role
     WHERE excluded.role = 'owner' OR club_members.role NOT IN ('owner', 'barred')
         AND (excluded.role IN ('barred', 'host') OR club_members.role = 'asking')",
    "INSERT INTO club_champions (club_id, period, first_day, player_id, points)
     SELECT club_id, period, first_day, $2, points FROM club_champions WHERE player_id = $1
     ON CONFLICT DO NOTHING",
    "UPDATE read_keys SET maker_id = $2 WHERE maker_id = $1",
    "UPDATE players SET has_clubs = TRUE
     WHERE id = $2 AND EXISTS (SELECT 1 FROM club_members WHERE player_id = $2)",
];

/// The tables that still name the guest cascade.
const REMOVAL: &[&str] =
    &["DELETE FROM tokens WHERE player_id = $1", "DELETE FROM players WHERE id = $1"];

struct Merge<'c> {
    connection: Connection<'c>,
    guest: PlayerId,
    player: PlayerId,
    now: Timestamp,
}

impl Merge<'_> {
    fn bound(&self, statement: Statement) -> Statement {
        statement.bind(self.guest).bind(self.player).bind(self.now)
    }

    async fn execute_each(&mut self, statements: &[&'static str]) -> Result<()> {
        for text in statements {
            let statement = self.bound(sql(text));
            self.connection.execute(statement).await?;
        }
        Ok(())
    }

    /// Runs first, as the journal does. No epoch is raised, so moves on their way are still saved.
    async fn lock(&mut self) -> Result<()> {
        let lock_runs =
            "UPDATE runs SET epoch = epoch WHERE player_id IN ($1, $2) AND ended_at IS NULL";
        self.execute_each(&[lock_runs]).await?;
        let lock_players = self.bound(Statement::per_dialect(
            "SELECT banned_at FROM players WHERE id IN ($1, $2) ORDER BY id FOR UPDATE",
            "SELECT banned_at FROM players WHERE id IN ($1, $2)",
        ));
        match self.connection.all::<(Option<i64>,)>(lock_players).await?[..] {
            [(None,), (None,)] => Ok(()),
            [_, _] => Err(Error::denied(ErrorCode::Forbidden, "a banned player cannot be merged")),
            _ => Err(no_player()),
        }
    }

    /// Of two attempts at one daily, the later becomes practice. One that was given up has no
    /// time, so then the player's own stands.
    async fn unrank_second_attempts(&mut self) -> Result<()> {
        let drop_attempts = self.bound(sql("DELETE FROM attempts WHERE player_id IN ($1, $2)
             AND (SELECT coalesce(other.run_id < attempts.run_id, attempts.player_id = $1)
                 FROM attempts other WHERE other.player_id = $1 + $2 - attempts.player_id
                 AND other.game = attempts.game AND other.day = attempts.day)
             RETURNING run_id"));
        let dropped: Vec<(Option<i64>,)> = self.connection.all(drop_attempts).await?;
        let runs: Vec<i64> = dropped.into_iter().filter_map(|(run,)| run).collect();
        // Results are edited as text, since the dialects share no JSON functions.
        let unrank = sql_with_ids!(
            r#"UPDATE runs SET kind = 'practice', board = NULL, is_public = FALSE,
                 review = nullif(review, 'held'),
                 result = replace(replace(replace(result,
                     '"leaderboard":"' || day || '"', '"leaderboard":null'),
                     '"is_best":true', '"is_best":false'),
                     '"review":"held"', '"review":null')
             WHERE id"#,
            in "$1"
        );
        self.connection.execute(unrank.bind(runs)).await
    }

    async fn combine_settings(&mut self) -> Result<()> {
        let query = self.bound(sql("SELECT (SELECT settings FROM players WHERE id = $1),
             (SELECT settings FROM players WHERE id = $2)"));
        let both: Option<(String, String)> = self.connection.optional(query).await?;
        let (guests, players) = both.ok_or_else(no_player)?;
        let update = sql("UPDATE players SET settings = $2 WHERE id = $1").bind(self.player);
        self.connection.execute(update.bind(settings::combine(&players, &guests)?)).await
    }
}

/// What the guest would bring, unless they cannot be merged. `guest` was found by a token.
pub async fn merge_offer(db: &Database, guest: &Account) -> Result<Option<MergeOffer>> {
    if guest.is_banned || players::store::has_another_way_in(db, guest).await? {
        return Ok(None);
    }
    let query = sql("SELECT (SELECT count(*) FROM runs WHERE player_id = $1),
             coins - coins_spent_offline,
             (SELECT count(*) FROM ties WHERE player_id = $1 AND kind = 'friend'), settings
         FROM players WHERE id = $1");
    let row: Option<(i64, i64, i64, String)> = db.optional(query.bind(guest.id)).await?;
    let Some((runs, coins, friends, settings)) = row else { return Ok(None) };
    Ok(Some(MergeOffer {
        guest: guest.player(),
        created_at: guest.created_at,
        runs: runs as u32,
        coins: coins.max(0).unsigned_abs(),
        friends: friends as u32,
        presets: settings::count_presets(&settings)?,
    }))
}

/// `guest` was found by a token, which must be the only way in to them.
pub async fn merge_players(
    db: &Database,
    guest: &Account,
    player: PlayerId,
    now: Timestamp,
) -> Result<()> {
    let find_other_way_in = players::store::other_way_in(guest.id, guest.device);
    let guest = guest.id;
    db.transact(move |connection| {
        Box::pin(async move {
            let mut merge = Merge { connection, guest, player, now };
            merge.lock().await?;
            if merge.connection.optional::<()>(find_other_way_in).await?.is_some() {
                let message = "a player with a recovery code or another device is not merged";
                return Err(Error::denied(ErrorCode::Forbidden, message));
            }
            merge.combine_settings().await?;
            // Before any run is unranked, since only a ranked run's row is withdrawn.
            leaderboards::store::withdraw(&mut merge.connection, guest).await?;
            leaderboards::store::withdraw(&mut merge.connection, player).await?;
            merge.unrank_second_attempts().await?;
            for statements in [RUNS, RACES, LEVELS, COINS, PEOPLE, MODERATION, CLUBS, REMOVAL] {
                merge.execute_each(statements).await?;
            }
            friends::store::refuse_if_over_limits(&mut merge.connection, player).await?;
            leaderboards::store::recount(&mut merge.connection, player).await
        })
    })
    .await
}
