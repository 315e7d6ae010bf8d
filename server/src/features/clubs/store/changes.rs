//! Changes to a club. Each holds its row, so that roles and counts cannot change beneath it.

use parlor_shared::{
    day::{Day, Timestamp},
    protocol::{
        ClubId, ClubRole, ErrorCode, PlayerId,
        api::{ClubChange, Joining, MemberChange, NewClub},
    },
};

use super::{no_club, read_role};
use crate::{
    features::{
        clubs::roles,
        players::{Account, store::no_player},
        staff::forbidden,
    },
    platform::{
        db::{Connection, Database, Statement, sql},
        error::{Error, Result},
    },
};

const MAX_MEMBERS: i64 = 1000;
const MAX_ASKING: i64 = 1000;
const MAX_CLUBS_PER_PLAYER: i64 = 20;

/// What one who is in a club, or asks to be, can do to it.
pub enum Change {
    Join(Joining, Timestamp),
    Settings(ClubChange),
    Code(String),
    Member(PlayerId, MemberChange),
    Remove(PlayerId),
    Close,
}

struct LockedClub<'c> {
    connection: Connection<'c>,
    id: ClubId,
    needs_approval: bool,
}

pub async fn create(
    db: &Database,
    maker: &Account,
    wanted: NewClub,
    code: String,
    (today, now): (Day, Timestamp),
) -> Result<()> {
    let add =
        sql("INSERT INTO clubs (league, name, code, needs_approval, is_invitation, crowned_until)
         VALUES ($1, $2, $3, $4, FALSE, $5) RETURNING id");
    let add = add.bind(maker.population).bind(wanted.name).bind(code).bind(wanted.needs_approval);
    let maker = maker.id;
    db.transact(move |mut connection| {
        Box::pin(async move {
            let (id,) = connection.optional(add.bind(today)).await?.ok_or_else(no_club)?;
            let mut club = LockedClub::lock(connection, ClubId(id)).await?;
            club.add(maker, ClubRole::Owner, wanted.maker, now).await
        })
    })
    .await
}

pub async fn apply(db: &Database, id: ClubId, caller: PlayerId, change: Change) -> Result<()> {
    db.transact(move |connection| {
        Box::pin(async move {
            let mut club = LockedClub::lock(connection, id).await?;
            match (change, club.role_of(caller).await?) {
                (Change::Join(joining, now), None) => {
                    let role =
                        if club.needs_approval { ClubRole::Asking } else { ClubRole::Member };
                    club.add(caller, role, joining, now).await
                }
                (Change::Join(..), Some(ClubRole::Barred)) => {
                    Err(forbidden("this club has barred the player"))
                }
                (Change::Join(..), Some(_)) => Ok(()),
                (Change::Remove(player), Some(role)) if player == caller => {
                    match roles::may_leave(role) {
                        true => club.remove(player).await,
                        false => Err(forbidden(
                            "an owner hands the club over or closes it, and a bar stays",
                        )),
                    }
                }
                (change, Some(role)) if role >= ClubRole::Member => {
                    club.apply(caller, role, change).await
                }
                _ => Err(no_club()),
            }
        })
    })
    .await
}

/// For the site's owner. The one before becomes a host.
pub async fn give(
    db: &Database,
    id: ClubId,
    player: PlayerId,
    now: Timestamp,
    entry: Statement,
) -> Result<()> {
    db.transact(move |connection| {
        Box::pin(async move {
            let mut club = LockedClub::lock(connection, id).await?;
            if club.role_of(player).await?.is_none() {
                club.add(player, ClubRole::Member, Joining::default(), now).await?;
            }
            club.set_role(player, ClubRole::Owner).await?;
            club.connection.execute(entry).await
        })
    })
    .await
}

pub fn set_invitation(id: ClubId, is_invitation: bool) -> Statement {
    sql("UPDATE clubs SET is_invitation = $2 WHERE id = $1").bind(id).bind(is_invitation)
}

impl<'c> LockedClub<'c> {
    async fn lock(mut connection: Connection<'c>, id: ClubId) -> Result<Self> {
        let lock = sql("UPDATE clubs SET name = name WHERE id = $1 RETURNING needs_approval");
        let (needs_approval,) = connection.optional(lock.bind(id)).await?.ok_or_else(no_club)?;
        Ok(Self { connection, id, needs_approval })
    }

    /// With the club as `$1`.
    fn sql(&self, text: &'static str) -> Statement {
        sql(text).bind(self.id)
    }

    async fn apply(&mut self, caller: PlayerId, role: ClubRole, change: Change) -> Result<()> {
        let statement = match change {
            Change::Member(player, change) => {
                return self.change_member((caller, role), player, change).await;
            }
            Change::Remove(player)
                if roles::outranks(role, self.role_of(player).await?.ok_or_else(no_player)?) =>
            {
                return self.remove(player).await;
            }
            Change::Settings(ClubChange { name, needs_approval }) if role >= ClubRole::Host => self
                .sql(
                    "UPDATE clubs SET name = coalesce($2, name), needs_approval = $3 WHERE id = $1",
                )
                .bind(name)
                .bind(needs_approval.unwrap_or(self.needs_approval)),
            Change::Code(code) if role >= ClubRole::Host => {
                self.sql("UPDATE clubs SET code = $2 WHERE id = $1").bind(code)
            }
            Change::Close if role == ClubRole::Owner => self.sql("DELETE FROM clubs WHERE id = $1"),
            _ => return Err(not_allowed()),
        };
        self.connection.execute(statement).await
    }

    async fn change_member(
        &mut self,
        (caller, callers_role): (PlayerId, ClubRole),
        player: PlayerId,
        MemberChange { role, name, may_watch }: MemberChange,
    ) -> Result<()> {
        let present = self.role_of(player).await?.ok_or_else(no_player)?;
        let is_own = player == caller;
        let may_rename = is_own || roles::outranks(callers_role, present);
        if role.is_some_and(|role| !roles::may_change(callers_role, present, role))
            || (name.is_some() && !may_rename)
            || (may_watch.is_some() && !is_own)
        {
            return Err(not_allowed());
        }
        if let Some(role) = role {
            if present < ClubRole::Member && role >= ClubRole::Member {
                self.refuse_if_full(role).await?;
            }
            self.set_role(player, role).await?;
        }
        if let Some(may_watch) = may_watch {
            let set = self.sql(
                "UPDATE club_members SET may_watch = $3 WHERE club_id = $1 AND player_id = $2",
            );
            self.connection.execute(set.bind(player).bind(may_watch)).await?;
        }
        let Some(name) = name else { return Ok(()) };
        let rename = self.sql(
            "UPDATE club_members SET name = nullif($3, ''), is_name_locked = NOT $4 AND $3 <> ''
             WHERE club_id = $1 AND player_id = $2 AND NOT ($4 AND is_name_locked AND role = 'member')
             RETURNING role",
        );
        let renamed =
            self.connection.optional::<()>(rename.bind(player).bind(name).bind(is_own)).await?;
        renamed
            .ok_or_else(|| Error::denied(ErrorCode::LockedName, "a host has corrected this name"))
    }

    async fn role_of(&mut self, player: PlayerId) -> Result<Option<ClubRole>> {
        let query = self.sql("SELECT role FROM club_members WHERE club_id = $1 AND player_id = $2");
        let role: Option<(String,)> = self.connection.optional(query.bind(player)).await?;
        role.map(|(role,)| read_role(&role)).transpose()
    }

    async fn set_role(&mut self, player: PlayerId, role: ClubRole) -> Result<()> {
        let set = self.sql(
            "UPDATE club_members SET role = CASE WHEN player_id = $2 THEN $3 ELSE 'host' END
             WHERE club_id = $1 AND (player_id = $2 OR role = 'owner' AND $3 = 'owner')",
        );
        self.connection.execute(set.bind(player).bind(<&str>::from(role))).await
    }

    async fn add(
        &mut self,
        player: PlayerId,
        role: ClubRole,
        joining: Joining,
        now: Timestamp,
    ) -> Result<()> {
        self.refuse_if_full(role).await?;
        let mark = sql("UPDATE players SET has_clubs = TRUE WHERE id = $1 AND banned_at IS NULL
             RETURNING (SELECT count(*) FROM club_members WHERE player_id = $1 AND role <> 'barred')");
        let (clubs,): (i64,) =
            self.connection.optional(mark.bind(player)).await?.ok_or_else(no_player)?;
        if clubs >= MAX_CLUBS_PER_PLAYER {
            let message = format!("a player is in at most {MAX_CLUBS_PER_PLAYER} clubs");
            return Err(Error::denied(ErrorCode::Full, message));
        }
        let add = self.sql(
            "INSERT INTO club_members (club_id, player_id, role, name, is_name_locked, may_watch, joined_at)
             VALUES ($1, $2, $3, nullif($4, ''), FALSE, $5, $6)",
        );
        let add = add.bind(player).bind(<&str>::from(role)).bind(joining.name);
        self.connection.execute(add.bind(joining.may_watch).bind(now)).await
    }

    async fn remove(&mut self, player: PlayerId) -> Result<()> {
        let remove = self.sql("DELETE FROM club_members WHERE club_id = $1 AND player_id = $2");
        self.connection.execute(remove.bind(player)).await
    }

    async fn refuse_if_full(&mut self, role: ClubRole) -> Result<()> {
        let is_asking = role == ClubRole::Asking;
        let count = self.sql(
            "SELECT count(*) FROM club_members WHERE club_id = $1 AND role <> 'barred' AND (role = 'asking') = $2",
        );
        let (count,): (i64,) =
            self.connection.optional(count.bind(is_asking)).await?.unwrap_or_default();
        let (most, what) =
            if is_asking { (MAX_ASKING, "requests") } else { (MAX_MEMBERS, "members") };
        let full = || Error::denied(ErrorCode::Full, format!("a club has at most {most} {what}"));
        if count < most { Ok(()) } else { Err(full()) }
    }
}

fn not_allowed() -> Error {
    forbidden("the player's role in the club does not allow that")
}
