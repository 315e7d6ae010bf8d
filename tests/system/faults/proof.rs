//! The short form of the fault run, and the proof that its checker can fail.

use std::{sync::Arc, time::Duration};

use parlor_faults::{Check, Cluster, DistantRush, FaultRun, Findings, Flow, check};
use parlor_loadtest::{FaultRecorder, PlayedRun, Record, Scenario};
use parlor_shared::{games::CATALOG, run::Action};

use super::{count, player_on};
use crate::harness::{Player, eventually};

const PLAYERS: u32 = 30;
const MOVES_A_SECOND: f64 = 8.0;

fn failed(findings: &Findings) -> Vec<Check> {
    findings.failures.keys().copied().collect()
}

#[tokio::test]
async fn every_fault_strikes_three_nodes_and_nothing_is_lost() {
    let cluster = Cluster::on_postgres(3).await.unwrap();
    let summary = FaultRun::of_everything(1, 1, PLAYERS, MOVES_A_SECOND).perform(&cluster).await;
    let summary = summary.unwrap_or_else(|error| panic!("{}\n{error:#}", cluster.log()));
    assert!(summary.is_sound() && summary.findings.examined.len() == 6, "{summary}");
    assert!(summary.faults.len() == 17 && !summary.recoveries.is_empty(), "{summary}");
}

#[tokio::test]
async fn a_tournaments_rounds_are_each_scored_once_while_nodes_are_killed() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let run = FaultRun { scenario: Scenario::Tournament, ..FaultRun::of_kills(4, PLAYERS, 20.0) };
    let summary = run.perform(&cluster).await;
    let summary = summary.unwrap_or_else(|error| panic!("{}\n{error:#}", cluster.log()));
    assert!(summary.is_sound() && summary.load.rounds_checked > 0, "{summary}");
}

#[tokio::test]
async fn a_rush_with_postgres_in_another_zone_loses_nothing() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let rush =
        DistantRush::perform(&cluster, PLAYERS, MOVES_A_SECOND, Duration::from_secs(20)).await;
    let rush = rush.unwrap_or_else(|error| panic!("{}\n{error:#}", cluster.log()));
    assert!(rush.is_sound(), "{rush}");
}

#[tokio::test]
async fn kills_on_sqlite_lose_nothing_and_each_check_notices_its_own_damage() {
    let cluster = Cluster::on_sqlite().await.unwrap();
    let run = FaultRun::of_kills(8, PLAYERS, 20.0);
    let summary = run.perform(&cluster).await.unwrap();
    assert!(summary.is_sound() && summary.findings.examined.len() == 6, "{summary}");

    let record = std::mem::take(&mut *run.fault_recorder.record());
    let (watched, _) = record.last_views[0].as_ref().unwrap();
    let damages = [
        (Check::Coins, "UPDATE players SET coins = coins + 1 WHERE coins > 0".to_owned()),
        (Check::Rankings, "UPDATE bests SET rank_key = 9007199254740991 - rank_key".to_owned()),
        (Check::Dailies, "UPDATE runs SET kind = 'daily', day = '2030-03-01' WHERE mode LIKE 'easy-%'".to_owned()),
        (Check::Replays, "UPDATE runs SET result = replace(result, '\"won\"', '\"stuck\"') WHERE mode = 'easy-1' AND player_id = (SELECT min(player_id) FROM ledger WHERE player_id > 9)".to_owned()),
        (Check::Actions, "UPDATE actions SET epoch = -seq".to_owned()),
        (Check::Watchers, format!("UPDATE runs SET game = 'none' WHERE id = {watched}")),
    ];
    let mut database = cluster.database().connect().await.unwrap();
    let mut expected = Vec::new();
    for (noticed_by, damage) in damages {
        database.execute(&damage).await.unwrap();
        expected.push(noticed_by);
        expected.sort();
        assert_eq!(failed(&check(&cluster, &record).await.unwrap()), expected, "after {damage}");
    }
}

#[tokio::test]
async fn the_checker_finds_the_moves_that_clients_without_a_resend_lose() {
    let cluster = Cluster::on_sqlite().await.unwrap();
    let fault_recorder = Arc::new(FaultRecorder::dropping_unsaved_moves());
    let run = FaultRun { fault_recorder, ..FaultRun::of_kills(3, PLAYERS, 20.0) };
    let findings = run.perform(&cluster).await.unwrap().findings;
    assert!(findings.lost > 0 && failed(&findings).contains(&Check::Actions), "{findings}");
}

#[tokio::test]
async fn the_checker_finds_what_an_old_owner_writes_once_the_fence_is_broken() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let findings = play_on_while_the_old_owner_writes(&cluster).await;
    assert!(findings.failures.is_empty() && findings.actions > 0, "{findings}");

    let never_raise_an_epoch = "CREATE FUNCTION keep_epoch() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN NEW.epoch = OLD.epoch; RETURN NEW; END';
        CREATE TRIGGER no_fence BEFORE UPDATE ON runs FOR EACH ROW EXECUTE FUNCTION keep_epoch()";
    cluster.database().connect().await.unwrap().execute(never_raise_an_epoch).await.unwrap();
    let findings = play_on_while_the_old_owner_writes(&cluster).await;
    assert!(findings.diverged > 0 && failed(&findings).contains(&Check::Replays), "{findings}");
}

/// A phone plays on a node that is cut off; a laptop takes the run over and plays it otherwise.
async fn play_on_while_the_old_owner_writes(cluster: &Cluster) -> Findings {
    let mut phone = player_on(cluster, 0).await;
    let run = phone.start("pour", "hard").await.run.id;
    let set_flow = |flow| {
        cluster.nodes[0].to_postgres.set_flow(flow);
        cluster.nodes[0].to_redis.set_flow(flow);
    };
    set_flow(Flow::Held);
    phone.play(1).await;
    phone.act(&Action::Undo).await;

    let second_node = cluster.address_of(1).await.unwrap();
    let mut laptop = Player::connect(second_node, phone.guest.clone(), CATALOG).await;
    assert_eq!(laptop.start("pour", "hard").await.saved, 0);
    set_flow(Flow::Free);
    drop(phone);
    eventually("the old owner's write", async || cluster.holds_no_run(0).await.unwrap()).await;
    let actions = laptop.line();
    let result = Some(laptop.win().await);
    assert_eq!(
        count(cluster, &format!("actions WHERE run_id = {run}")).await,
        actions.len() as i64
    );

    let played = PlayedRun { saved: laptop.run().seq(), actions, result };
    check(cluster, &Record { runs: [(run, played)].into(), ..Record::default() }).await.unwrap()
}
