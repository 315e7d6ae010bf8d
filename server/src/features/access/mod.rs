//! Who may see what of a player, a deal or a run. Every route that shows one asks
//! [`Access::visibility`].

mod privacy;
mod spoilers;
pub mod store;

use std::sync::Arc;

use parlor_shared::{
    day::Day,
    protocol::{PlayerId, RunId, RunInfo, RunKind, api::Attempt},
};

pub use self::privacy::{Privacy, Viewer};
use self::{privacy::Admission, store::RaceAccess};
use crate::{
    features::{
        deals::Deals,
        friends,
        players::{self, Account},
        runs::{self, store::StoredRun},
    },
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

/// For this long after midnight, a request that is under way or a node whose clock is behind
/// could still begin a ranked run on yesterday's daily.
const MIDNIGHT_MARGIN_MS: i64 = 10_000;

pub enum Subject<'a> {
    /// A player's name, profile and results.
    Player(&'a Privacy),
    /// Following a player. Each of their runs is then a subject of its own.
    Feed(&'a Privacy),
    /// A run that has begun, as a watcher would see it, even a watcher who is its player.
    Run(&'a Privacy, &'a RunInfo),
    /// The progress of a player's ranked run, which is shown to strangers too.
    Ghost(&'a Privacy),
    /// The one result whose link a player has handed out.
    Challenge(&'a Privacy),
    /// A finished run for a leaderboard, as a moderator sees it. A viewer with no account is the operator.
    UnderReview(&'a RunInfo),
    Daily {
        game: &'a str,
        day: Day,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Visibility {
    Full,
    /// No board, move, hint or solution.
    ProgressOnly,
    /// Not even that it exists.
    Nothing,
}

pub struct Access {
    node: Arc<Node>,
    deals: Arc<Deals>,
}

impl Access {
    pub fn new(node: Arc<Node>, deals: Arc<Deals>) -> Self {
        Self { node, deals }
    }

    /// `None` if there is no such player.
    pub async fn privacy(&self, player: PlayerId) -> Result<Option<Privacy>> {
        let db = &self.node.db;
        let (owner, relations) = tokio::try_join!(
            players::store::find_player(db, player),
            friends::store::relations(db, player)
        )?;
        let Some(owner) = owner else { return Ok(None) };
        let clubmates =
            if owner.has_clubs { store::clubmates(db, player).await? } else { Vec::new() };
        Ok(Some(Privacy { owner, relations, clubmates }))
    }

    /// The ways in that private races give these viewers to the player now.
    pub async fn through_races(
        &self,
        privacy: &Privacy,
        viewers: Vec<PlayerId>,
    ) -> Result<Vec<RaceAccess>> {
        store::race_access(&self.node.db, privacy.owner.id, viewers, self.node.clock.now()).await
    }

    /// The player, if the viewer may see their profile and results.
    pub async fn player(&self, viewer: Viewer<'_>, player: PlayerId) -> Result<Account> {
        let privacy = self.privacy(player).await?.ok_or_else(|| Error::not_found("player"))?;
        self.require_full(viewer, Subject::Player(&privacy), "player").await?;
        Ok(privacy.owner)
    }

    /// Decides what the viewer may see. If that is the board of a private race's run, it is
    /// remembered, and the viewer gets no place in that race if they join it later.
    pub async fn visibility(&self, viewer: Viewer<'_>, subject: Subject<'_>) -> Result<Visibility> {
        let full_if = |is_allowed| if is_allowed { Visibility::Full } else { Visibility::Nothing };
        match (subject, viewer.account) {
            (Subject::Player(privacy), _) | (Subject::Feed(privacy), None) => {
                Ok(full_if(matches!(privacy.admit(viewer), Admission::Allowed)))
            }
            (Subject::Feed(privacy), Some(account)) => Ok(full_if(match privacy.admit(viewer) {
                Admission::Allowed | Admission::AsClubmate => true,
                Admission::AsRival => self
                    .through_races(privacy, vec![account.id])
                    .await?
                    .iter()
                    .any(|it| it.admits(viewer)),
                Admission::Refused => false,
            })),
            (Subject::Run(privacy, run), Some(account)) => {
                self.visibility_of_run(account, viewer.link, privacy.admit(viewer), run).await
            }
            (Subject::Run(privacy, _), None) => Ok(match privacy.admit(viewer) {
                Admission::Allowed => Visibility::ProgressOnly,
                Admission::AsClubmate | Admission::AsRival | Admission::Refused => {
                    Visibility::Nothing
                }
            }),
            (Subject::Daily { game, day }, Some(account)) => {
                let is_spoiler = self.can_rank(account, game, day).await?;
                Ok(if is_spoiler { Visibility::ProgressOnly } else { Visibility::Full })
            }
            (Subject::UnderReview(RunInfo { game, day: Some(day), .. }), Some(account))
                if self.can_rank(account, game, *day).await? =>
            {
                Ok(Visibility::ProgressOnly)
            }
            (Subject::Ghost(privacy), _) => Ok(match privacy.admit(viewer) {
                Admission::Refused => Visibility::Nothing,
                _ => Visibility::ProgressOnly,
            }),
            (Subject::Challenge(privacy), _) if privacy.bars(viewer) => Ok(Visibility::Nothing),
            (Subject::Challenge(_), _) => Ok(Visibility::ProgressOnly),
            (Subject::UnderReview(_), _) => Ok(Visibility::Full),
            (Subject::Daily { .. }, None) => Ok(Visibility::ProgressOnly),
        }
    }

    /// Fails unless the viewer may see all of it. `what` names the subject in the refusal.
    pub async fn require_full(
        &self,
        viewer: Viewer<'_>,
        subject: Subject<'_>,
        what: &str,
    ) -> Result<()> {
        match self.visibility(viewer, subject).await? {
            Visibility::Full => Ok(()),
            Visibility::ProgressOnly => Err(spoilers::spoiler()),
            Visibility::Nothing => Err(Error::not_found(what)),
        }
    }

    /// A finished run with its player, if the viewer may see its moves.
    pub async fn replay(&self, viewer: Viewer<'_>, run: RunId) -> Result<(Account, StoredRun)> {
        let (privacy, stored) = self.finished_run(run).await?;
        self.require_full(viewer, Subject::Run(&privacy, &stored.info), "replay").await?;
        Ok((privacy.owner, stored))
    }

    /// A finished run with its player's privacy, for a caller that will ask who may see it.
    pub async fn finished_run(&self, run: RunId) -> Result<(Privacy, StoredRun)> {
        let missing = || Error::not_found("replay");
        let stored =
            runs::store::find_run(&self.node.db, run).await?.filter(|run| run.result.is_some());
        let stored = stored.ok_or_else(missing)?;
        Ok((self.privacy(stored.player).await?.ok_or_else(missing)?, stored))
    }

    /// The viewer gives up their rank on the run's daily, and may then see its board.
    pub async fn give_up_rank(&self, viewer: &Account, run: &RunInfo) -> Result<()> {
        match run.day {
            Some(day) if self.can_rank(viewer, &run.game, day).await? => {
                runs::store::give_up_attempt(&self.node.db, viewer.id, &run.game, day).await
            }
            _ => Ok(()),
        }
    }

    async fn visibility_of_run(
        &self,
        viewer: &Account,
        link: Option<&str>,
        admission: Admission,
        run: &RunInfo,
    ) -> Result<Visibility> {
        let is_fresh_race = run.kind == RunKind::Race && run.day.is_none();
        let rivalry = match admission {
            Admission::Refused => return Ok(Visibility::Nothing),
            Admission::Allowed | Admission::AsClubmate if !is_fresh_race => Default::default(),
            _ => {
                store::rivalry(&self.node.db, (viewer.id, link), run.id, self.node.clock.now())
                    .await?
            }
        };
        if matches!(admission, Admission::AsRival) && !rivalry.shares_race {
            return Ok(Visibility::Nothing);
        }
        let is_spoiler = match run.day {
            Some(day) => self.can_rank(viewer, &run.game, day).await?,
            None => rivalry.is_racing,
        };
        if is_spoiler {
            return Ok(Visibility::ProgressOnly);
        }
        if is_fresh_race && rivalry.could_join {
            store::note_peek(&self.node.db, viewer.id, run.id).await?;
        }
        Ok(Visibility::Full)
    }

    /// Whether the viewer has, or could still start, a ranked run on this daily.
    async fn can_rank(&self, viewer: &Account, game: &str, day: Day) -> Result<bool> {
        Ok(match runs::store::find_attempt(&self.node.db, viewer.id, game, day).await? {
            Attempt::Unused => {
                day >= self.node.site().calendar.day_at(self.node.clock.now() - MIDNIGHT_MARGIN_MS)
            }
            Attempt::Running { .. } | Attempt::Other => true,
            Attempt::Finished { .. } | Attempt::GivenUp => false,
        })
    }
}
