//! Races of several rounds, their hosts and their big screens.

mod crowds;
mod hosting;
mod lifecycle;
mod rounds;
mod screens;

use std::time::Duration;

use parlor_shared::protocol::{Event, Lobby, PlayerId, Request, Snapshot, api::RaceResults};
use serde_json::{Value, json};

use crate::{
    harness::{Player, Site, await_event},
    people::{begin_round, join},
};

/// A host who does not play, and three who do.
struct Tournament {
    code: String,
    host: Player,
    racers: [Player; 3],
}

fn stack_rounds(count: usize) -> Value {
    json!(vec![json!({ "game": "stack", "mode": "slide-6", "limit_ms": 120_000 }); count])
}

impl Tournament {
    /// Two rounds that the host starts, unless `wanted` says otherwise.
    async fn open(site: &Site, wanted: Value) -> Self {
        let [mut host, ann, bo, cy] = site.guests().await;
        let mut request =
            json!({ "rounds": stack_rounds(2), "pacing": "host", "host_plays": false });
        request.as_object_mut().unwrap().extend(wanted.as_object().unwrap().clone());
        let Lobby { code, .. } = host.api.call("POST /races", request).await;
        join(&mut host, &code).await;
        let mut racers = [ann, bo, cy];
        for (racer, name) in racers.iter_mut().zip(["Ann", "Bo", "Cy"]) {
            racer.api.text(&format!("POST /races/{code}/entrants"), json!({ "name": name })).await;
            join(racer, &code).await;
        }
        Self { code, host, racers }
    }

    fn route(&self, method: &str, rest: &str) -> String {
        format!("{method} /races/{}{rest}", self.code)
    }

    async fn begin(&mut self, site: &Site, round: u32) -> Vec<Snapshot> {
        self.host.send(Request::StartRace).await;
        begin_round(site, round, &mut self.racers.each_mut()).await
    }

    /// They win in this order, a second apart.
    async fn finish(&mut self, site: &Site, order: [usize; 3]) {
        for racer in order {
            site.clock.advance(Duration::from_secs(1));
            self.racers[racer].win().await;
        }
    }

    async fn play(&mut self, site: &Site, round: u32, order: [usize; 3]) -> Lobby {
        self.begin(site, round).await;
        self.finish(site, order).await;
        self.scored(round).await
    }

    async fn scored(&mut self, rounds: u32) -> Lobby {
        await_event!(self.host, Event::Lobby(it) if it.scored == rounds => it)
    }

    async fn results(&self) -> RaceResults {
        self.host.api.get(&format!("/races/{}/results", self.code)).await
    }

    fn ids(&self) -> [PlayerId; 3] {
        self.racers.each_ref().map(Player::id)
    }
}

/// Names and points, in order of place.
fn table(lobby: &Lobby) -> Vec<(&str, u32)> {
    lobby.table.iter().map(|row| (&*row.player.name, row.points)).collect()
}
