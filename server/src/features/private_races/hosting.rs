//! What a race's hosts may do.

use parlor_shared::protocol::{
    ErrorCode, Pacing, PlayerId,
    api::{EntrantChange, EntrantRow, RaceChange, RoundPlan},
};

use super::{
    PrivateRaces, lobby, not_ready,
    race::PrivateRace,
    schedule,
    store::{
        self,
        entrants::{self, Entry},
        rounds,
    },
};
use crate::{
    features::{barred_words, players::Account, staff::forbidden},
    platform::error::{Error, Result},
};

impl PrivateRaces {
    /// It spends nobody's ranked attempt, since each racer asks for their own lane.
    pub async fn start_round(&self, player: &Account, code: &str) -> Result<()> {
        let reading = lobby::read(&self.node, self.find(code).await?).await?;
        let lobby = &reading.lobby;
        let is_ready = lobby.racers.iter().any(|it| it.player.id == player.id && it.is_ready);
        let is_host = lobby.host == Some(player.id) || lobby.hosts.contains(&player.id);
        let may_start = is_host || lobby.is_overdue && is_ready;
        if !may_start {
            return Err(forbidden("only the host can start the race"));
        } else if lobby.is_over {
            return Err(not_ready("this race is over"));
        }
        schedule::call_round(&self.node, &reading.race).await
    }

    pub(super) async fn end_round(&self, host: &Account, code: &str, round: u32) -> Result<()> {
        let race = self.hosted_by(host, code).await?;
        let now = self.node.clock.now();
        if store::find_race(&self.node.db, &race.code, Some(round), now)
            .await?
            .round
            .starts_at
            .is_none()
        {
            return Err(not_ready("this round has not been called"));
        }
        rounds::end(&self.node.db, &race.code, round, now).await?;
        race.publish_change(&self.node);
        Ok(())
    }

    pub(super) async fn end_race(&self, host: &Account, code: &str) -> Result<()> {
        let race = self.hosted_by(host, code).await?;
        rounds::end_race(&self.node.db, &race.code, self.node.clock.now()).await?;
        race.publish_change(&self.node);
        Ok(())
    }

    pub(super) async fn replan(
        &self,
        host: &Account,
        code: &str,
        round: u32,
        plan: RoundPlan,
    ) -> Result<()> {
        let race = self.hosted_by(host, code).await?;
        let planned =
            store::find_race(&self.node.db, &race.code, Some(round), self.node.clock.now());
        if planned.await?.round.starts_at.is_some() || race.is_over {
            return Err(not_ready("this round has been called, or the race is over"));
        }
        // A Ready for a fresh deal is no consent to a daily.
        let unready =
            (plan.is_daily && round == race.round.number).then(|| rounds::unready_all(&race.code));
        let mut statements = rounds::put(&race, round, self.check(host, plan).await?, host.id);
        statements.extend(unready);
        self.node.db.execute_all(statements).await?;
        race.publish_change(&self.node);
        Ok(())
    }

    pub(super) async fn change(
        &self,
        host: &Account,
        code: &str,
        change: &RaceChange,
    ) -> Result<()> {
        let race = self.hosted_by(host, code).await?;
        if change.pacing.is_some_and(|pacing| [pacing, race.pacing].contains(&Pacing::Ready)) {
            let why = "pacing can change only between host and auto";
            return Err(Error::denied(ErrorCode::BadRequest, why));
        }
        store::change_race(&self.node.db, &race, change, self.node.clock.now()).await?;
        race.publish_change(&self.node);
        Ok(())
    }

    pub(super) async fn entrants(&self, host: &Account, code: &str) -> Result<Vec<EntrantRow>> {
        let race = self.hosted_by(host, code).await?;
        let now = self.node.clock.now();
        let row = |Entry { player, present_until, is_removed, .. }| EntrantRow {
            player,
            is_present: present_until > now,
            is_removed,
        };
        Ok(entrants::entries(&self.node.db, &race.code).await?.into_iter().map(row).collect())
    }

    pub(super) async fn change_entrant(
        &self,
        host: &Account,
        (code, player): (&str, PlayerId),
        mut change: EntrantChange,
    ) -> Result<()> {
        let db = &self.node.db;
        let race = self.hosted_by(host, code).await?;
        let seating = entrants::seatings(db, &race, vec![player]).await?.pop();
        let (_, seating) = seating.ok_or_else(|| Error::not_found("entrant"))?;
        if change.plays.is_some() && player != host.id {
            return Err(forbidden("only a host says whether they play"));
        } else if change.is_removed == Some(true)
            && entrants::roles(db, &race).await?.hosts.contains(&player)
        {
            return Err(Error::denied(ErrorCode::BadRequest, "a host cannot be removed"));
        }
        if let Some(name) = &mut change.name {
            *name = barred_words::chosen_name(db, host, name).await?;
        }
        let run_to_end =
            seating.run.filter(|_| change.is_removed == Some(true) && !race.round.is_daily);
        entrants::change(db, &race.code, player, change).await?;
        run_to_end.into_iter().for_each(|run| self.play.call_off(vec![run]));
        race.publish_change(&self.node);
        Ok(())
    }

    async fn hosted_by(&self, player: &Account, code: &str) -> Result<PrivateRace> {
        let (race, roles) = self.open_to(player, code).await?;
        if roles.hosts.contains(&player.id) {
            Ok(race)
        } else {
            Err(forbidden("only a host can do this"))
        }
    }
}
