//! Private races, which have rounds. All their state is in SQL, so they outlive any socket and any node.

mod hosting;
mod lanes;
mod lobby;
mod planning;
mod points;
mod progress;
mod race;
mod results;
mod room;
mod routes;
mod schedule;
mod screen;
pub mod store;

use std::sync::Arc;

use parlor_shared::protocol::{ErrorCode, Lobby, PlayerId};

use self::{
    lanes::Seatings,
    race::PrivateRace,
    room::{Follower, RaceRoom},
    store::{
        entrants::{self, Roles},
        rounds,
    },
};
pub use self::{progress::ProgressPublisher, routes::routes};
use crate::{
    features::{
        access::Access,
        barred_words,
        deals::Deals,
        friends::{self, friend_list_topic},
        play::Play,
        players::Account,
    },
    platform::{
        codes,
        error::{Error, Result},
        mailbox::Mailbox,
        node::Node,
        rooms::{Membership, Rooms},
        tasks::Tasks,
    },
};

pub struct PrivateRaces {
    node: Arc<Node>,
    deals: Arc<Deals>,
    access: Arc<Access>,
    play: Arc<Play>,
    rooms: Rooms<RaceRoom>,
    seatings: Seatings,
}

fn not_ready(why: &str) -> Error {
    Error::denied(ErrorCode::NotReady, why)
}

fn read_code(typed: &str) -> Result<String> {
    codes::read(typed).ok_or_else(|| Error::not_found("race"))
}

impl PrivateRaces {
    pub fn start(
        node: Arc<Node>,
        deals: Arc<Deals>,
        access: Arc<Access>,
        play: Arc<Play>,
        tasks: &Tasks,
    ) -> Arc<Self> {
        tasks.spawn(schedule::advance_forever(node.clone(), play.clone()));
        let seatings = lanes::start_batcher(&node, tasks);
        Arc::new(Self {
            rooms: Rooms::new(node.pubsub.clone()),
            node,
            deals,
            access,
            play,
            seatings,
        })
    }

    /// For anyone who has the code, such as whoever fetches a link's preview.
    pub async fn find(&self, typed: &str) -> Result<PrivateRace> {
        store::find_race(&self.node.db, &read_code(typed)?, None, self.node.clock.now()).await
    }

    async fn lobby(&self, player: &Account, code: &str) -> Result<Lobby> {
        let (race, _) = self.open_to(player, code).await?;
        Ok(lobby::read(&self.node, race).await?.as_seen_by(player.id))
    }

    async fn invite(&self, from: &Account, code: &str, friend: PlayerId) -> Result<()> {
        let (race, _) = self.open_to(from, code).await?;
        if !friends::store::add_invitation(&self.node.db, from.id, friend, &race.code).await? {
            return Err(Error::not_found("friend"));
        }
        self.node.pubsub.publish(&friend_list_topic(friend), &());
        Ok(())
    }

    async fn drop_invitations(&self, player: &Account, typed: &str) -> Result<()> {
        if friends::store::drop_invitations(&self.node.db, player.id, &read_code(typed)?).await? {
            self.node.pubsub.publish(&friend_list_topic(player.id), &());
        }
        Ok(())
    }

    /// The player is present, and is sent the lobby, for as long as the membership is kept. A race
    /// that is over is shown to anyone, and seats nobody.
    pub async fn join(
        &self,
        player: &Account,
        code: &str,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        let (race, roles) = self.open_to(player, code).await?;
        let is_seated =
            entrants::arrive(&self.node.db, &race, player.id, self.node.clock.now()).await?;
        if !is_seated && !race.is_over {
            self.admit(player, (&race, &roles), None).await?;
        }
        self.drop_invitations(player, code).await?;
        self.follow(&race, Follower::Racer { player: player.id, seen: None }, mailbox).await
    }

    /// Sends the big screen, for as long as the membership is kept.
    pub async fn follow_screen(
        &self,
        viewer: &Account,
        code: &str,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        self.follow(&self.open_to(viewer, code).await?.0, Follower::Screen, mailbox).await
    }

    async fn follow(
        &self,
        race: &PrivateRace,
        follower: Follower,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        let build = || RaceRoom::new(self.node.clone(), race.code.clone());
        self.rooms.join(race.code.clone(), follower, mailbox, build).await
    }

    /// Seats the player under this name, or changes theirs.
    async fn enter_as(&self, player: &Account, code: &str, name: &str) -> Result<()> {
        let (race, roles) = self.open_to(player, code).await?;
        let name = barred_words::chosen_name(&self.node.db, player, name).await?;
        self.admit(player, (&race, &roles), Some(name)).await?;
        race.publish_change(&self.node);
        Ok(())
    }

    /// The door. Hosts always get in, and a club's members under their names in it.
    async fn admit(
        &self,
        player: &Account,
        (race, roles): (&PrivateRace, &Roles),
        name: Option<String>,
    ) -> Result<()> {
        let db = &self.node.db;
        match (entrants::seatings(db, race, vec![player.id]).await?.pop(), name.clone()) {
            (Some((_, seating)), _) if seating.is_removed => return Err(Error::not_found("race")),
            (Some(_), Some(name)) => {
                return entrants::set_own_name(db, &race.code, player.id, name).await;
            }
            (Some(_), None) => return Ok(()),
            (None, _) => {}
        }
        let is_host = roles.hosts.contains(&player.id);
        if race.is_over {
            return Err(not_ready("this race is over"));
        } else if race.is_locked && !is_host {
            return Err(Error::denied(ErrorCode::Locked, "a host has locked this race's doors"));
        }
        let name = match entrants::name_in_club(db, race, player.id).await? {
            Some((in_club, is_locked)) if is_locked || name.is_none() => (in_club, is_locked),
            None if race.asks_names && name.is_none() => {
                let why = "this race asks for a name; post one to its entrants first";
                return Err(Error::denied(ErrorCode::BadName, why));
            }
            _ => (name, false),
        };
        entrants::add_entrant(db, race, player.id, name, self.node.clock.now()).await
    }

    pub async fn set_ready(&self, player: &Account, code: &str, is_ready: bool) -> Result<()> {
        let race = self.find(code).await?;
        entrants::set_ready(&self.node.db, &race.code, player.id, is_ready, self.node.clock.now())
            .await?;
        race.publish_change(&self.node);
        Ok(())
    }

    pub async fn leave(&self, player: &Account, code: &str) -> Result<()> {
        let race = self.find(code).await?;
        entrants::leave(&self.node.db, &race.code, player.id).await?;
        race.publish_change(&self.node);
        Ok(())
    }

    /// Of several who ask at once, the first opens the round and the others join it.
    pub async fn rematch(&self, player: &Account, code: &str, round: u32) -> Result<()> {
        let race = self.find(code).await?;
        if race.round.number == round {
            let now = self.node.clock.now();
            let runs = rounds::runs(&self.node.db, race.heat()).await?;
            let has_finished = runs.iter().any(|it| it.player == player.id && it.outcome.is_some());
            let has_begun = race.round.starts_at.is_some_and(|start| start <= now);
            let is_over = has_begun && runs.iter().all(|it| it.outcome.is_some());
            if race.is_tournament() {
                return Err(not_ready("this race opens its own rounds"));
            } else if !has_finished && !is_over {
                return Err(not_ready("this round is not over"));
            }
            rounds::open_next(&self.node.db, &race, now).await?;
        }
        self.set_ready(player, code, true).await
    }

    /// To someone who is shut out, the race does not exist.
    async fn open_to(&self, player: &Account, code: &str) -> Result<(PrivateRace, Roles)> {
        let race = self.find(code).await?;
        let roles = entrants::roles(&self.node.db, &race).await?;
        if race.population != player.population || roles.shut_out.contains(&player.id) {
            return Err(Error::not_found("race"));
        }
        Ok((race, roles))
    }
}
