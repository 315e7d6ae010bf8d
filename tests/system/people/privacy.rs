//! Every way to today's deal or another's moves, tried by those who must get nothing.

use parlor_shared::{
    game::Document,
    protocol::{Audience, Event, FriendList, Request, RunId, ServerMessage},
};
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{begin_round, host, join, openapi::operations, win_daily};
use crate::{
    clubs::Club,
    harness::{BackEnd, DAY, Player, Site, await_event},
};

/// Ann, who shows herself to anyone with her link, and all that leads to her runs.
struct Target {
    ann: Player,
    daily_board: Document,
    /// On today's daily: ranked, in a private race, against her own ghost, and as her own board.
    runs_on_daily: Vec<RunId>,
    free_run: RunId,
    race_code: String,
    friend_code: String,
    /// It may watch her, and has all but the stranger in it.
    club: Club,
}

/// What a viewer was shown. Only a board has cups, and only a replay has diffs.
#[derive(Debug, Default, PartialEq)]
struct SeenData(Vec<String>);

impl SeenData {
    fn inspect(&mut self, way: &str, answer: &[u8]) {
        let has = |mark: &[u8]| answer.windows(mark.len()).any(|part| part == mark);
        if has(b"cups") || has(b"\"diff\"") || has(b"\"solvable\"") {
            self.0.push(way.to_owned());
        }
    }
}

impl Target {
    async fn prepare(site: &Site, mut ann: Player, club: Club) -> Self {
        club.change(&ann, &ann, json!({ "may_watch": true })).await;
        ann.show_to(Audience::Link).await;
        ann.start("pour", "easy").await;
        ann.win().await;
        let free_run = ann.info().id;
        win_daily(site, &mut ann, "pour", 60).await;
        let mut runs_on_daily = vec![ann.info().id];

        let race_code = host(&mut ann, "pour", true).await;
        ann.send(Request::StartRace).await;
        let daily_board = begin_round(site, 1, &mut [&mut ann]).await.remove(0).state.board;
        ann.win().await;
        runs_on_daily.push(ann.info().id);
        ann.send(Request::RaceGhost { run: runs_on_daily[0], code: None, rules_version: None })
            .await;
        site.advance_to(ann.entered().await.starts_at);
        ann.snapshot().await;
        ann.win().await;
        runs_on_daily.push(ann.info().id);
        ann.ask_to_start("pour", "custom", Some(setup(&daily_board))).await;
        ann.snapshot().await;
        ann.win().await;
        runs_on_daily.push(ann.info().id);

        let friend_code = ann.api.get::<FriendList>("/me/friends").await.friend_code;
        Self { ann, daily_board, runs_on_daily, free_run, race_code, friend_code, club }
    }

    /// Every GET of the OpenAPI document and every page, with all that could fill its blanks.
    async fn try_routes(
        &self,
        site: &Site,
        viewer: &Player,
        runs: &[RunId],
        link: &str,
    ) -> SeenData {
        let ids: Vec<_> = runs.iter().map(RunId::to_string).collect();
        let boards = [DAY.to_owned(), format!("moves-{DAY}"), "week-today".into()];
        let codes = [self.race_code.clone(), self.friend_code.clone(), link.to_owned()];
        let player = [self.ann.id().to_string()];
        let game = ["pour".to_owned()];
        let club = [self.club.page.id.to_string()];
        let round = ["1".to_owned()];
        let blanks: [(_, &[String]); 7] = [
            ("round", &round),
            ("club", &club),
            ("run", &ids),
            ("board", &boards),
            ("code", &codes),
            ("player", &player),
            ("game", &game),
        ];
        let reads = operations(site).await.into_iter().filter(|it| it.method == Method::GET);
        let pages = ["/watch/{code}", "/replay/{run}", "/race/{code}", "/friend/{code}"];
        let mut paths: Vec<_> = reads.map(|it| format!("/api/v1{}", it.path)).collect();
        paths.extend(pages.map(String::from));
        for (name, values) in blanks {
            let fill = |path: &String| {
                Vec::from_iter(
                    values.iter().map(|value| path.replace(&format!("{{{name}}}"), value)),
                )
            };
            paths = paths.iter().flat_map(fill).collect();
            paths.dedup();
        }
        let mut seen_data = SeenData::default();
        for path in paths {
            assert!(!path.contains('{'), "this test does not know what to try in {path}");
            let request = site.request(Method::GET, &format!("{path}?code={link}"));
            let answer = request.bearer_auth(&viewer.guest.token).send().await.unwrap();
            seen_data.inspect(&path, &answer.bytes().await.unwrap());
        }
        seen_data
    }

    /// Asks for finished runs, then watches Ann play `mode` from start to end.
    async fn try_messages(
        &mut self,
        site: &Site,
        viewer: &Player,
        runs: &[RunId],
        link: &str,
        mode: &str,
    ) -> SeenData {
        let ann = &mut self.ann;
        let mut seen_data = SeenData::default();
        let mut requests = vec![
            Request::Watch { code: link.into(), give_up_rank: false },
            Request::WatchPlayer { player: ann.id(), race: None, give_up_rank: false },
        ];
        for &run in runs {
            requests.push(Request::Resume { run, epoch: None });
            requests.push(Request::RaceGhost { run, code: Some(link.into()), rules_version: None });
        }
        for request in requests {
            let mut tab = site.socket_for(viewer.guest.clone()).await;
            tab.send(request.clone()).await;
            tab.round_trip().await;
            if let Request::Watch { .. } | Request::WatchPlayer { .. } = request {
                // Whatever Ann's own second tab has been sent, the viewer's has too.
                let mut own_tab = site.socket_for(ann.guest.clone()).await;
                own_tab.watch_by_id(ann, false).await;
                let setup = (mode == "custom").then(|| setup(&self.daily_board));
                ann.ask_to_start("pour", mode, setup).await;
                let run = ann.snapshot().await.run;
                ann.win().await;
                await_event!(own_tab, Event::Watching(it) if it.outcome.is_some() && it.run.as_ref() == Some(&run));
                tab.round_trip().await;
            }
            let is_way_in = |message: &ServerMessage| match message {
                ServerMessage::Event(event) => matches!(**event, Event::Countdown { .. }),
                _ => true,
            };
            let way = format!("{request:?}");
            if tab.drain().await.iter().any(is_way_in) {
                seen_data.0.push(way);
            } else {
                seen_data.inspect(&way, &tab.received.concat());
            }
        }
        seen_data
    }

    /// Asks the server to show or solve the daily itself.
    async fn try_the_deal(&self, site: &Site, viewer: &Player) -> SeenData {
        let mut tab = site.socket_for(viewer.guest.clone()).await;
        let mut seen_data = SeenData::default();
        tab.ask_to_start("pour", "daily", None).await;
        tab.ask_to_start("pour", "custom", Some(setup(&self.daily_board))).await;
        tab.round_trip().await;
        seen_data.inspect("practice", &tab.received.concat());
        let puzzle = json!({ "game": "pour", "mode": "custom", "setup": setup(&self.daily_board) });
        seen_data
            .inspect("solve", &viewer.api.send("POST /solve", puzzle).await.bytes().await.unwrap());
        seen_data
    }
}

/// The board with its cups in another order.
fn setup(board: &Document) -> Document {
    let cups: Vec<_> = board["cups"].as_array().unwrap().iter().rev().collect();
    json!({ "cups": cups, "capacity": board["capacity"] })
}

/// A site with as much of a client as a link's preview needs.
async fn site_with_pages(back_end: BackEnd) -> (Site, TempDir) {
    let web_dir = TempDir::new().unwrap();
    let write = |name, text| std::fs::write(web_dir.path().join(name), text).unwrap();
    write("index.html", include_str!("../../../client/web/index.html"));
    write(
        "messages.en.txt",
        &include_str!("../../../client/src/text/en.properties").replace(" = ", "="),
    );
    (
        Site::configured(back_end, |config| config.web_dir = Some(web_dir.path().into())).await,
        web_dir,
    )
}

async fn no_route_gives_anything_away(back_end: BackEnd) {
    let (site, _web_dir) = site_with_pages(back_end).await;
    let [ann, mut unfinished, mut stranger, mut blocked, mut friend] = site.guests().await;
    for player in [&unfinished, &blocked, &friend] {
        ann.befriend(player).await;
    }
    let club = Club::of(&[&ann, &unfinished, &blocked, &friend]).await;
    let mut target = Target::prepare(&site, ann, club).await;
    for player in [&mut stranger, &mut blocked, &mut friend] {
        win_daily(&site, player, "pour", 90).await;
        // So that a board in their export can only be another's.
        site.database
            .execute(&format!(
                "UPDATE runs SET player_id = {} WHERE id = {}",
                target.ann.id(),
                player.info().id
            ))
            .await;
    }
    join(&mut unfinished, &target.race_code).await;
    join(&mut blocked, &target.race_code).await;
    target.ann.api.order(&format!("PUT /me/blocks/{}", blocked.id())).await;

    let link = target.ann.guest.me.watch_code.clone();
    let wrong_link = "0123456789abcdef";
    let on_daily = target.runs_on_daily.clone();
    let all = [on_daily.clone(), vec![target.free_run]].concat();
    for (viewer, runs, link, modes) in [
        (&unfinished, &on_daily, &*link, ["daily", "custom"]),
        (&stranger, &all, wrong_link, ["daily", "easy"]),
        (&blocked, &all, &*link, ["daily", "easy"]),
    ] {
        assert_eq!(target.try_routes(&site, viewer, runs, link).await, SeenData::default());
        for mode in modes {
            assert_eq!(
                target.try_messages(&site, viewer, runs, link, mode).await,
                SeenData::default()
            );
        }
    }
    assert_eq!(target.try_the_deal(&site, &unfinished).await, SeenData::default());

    // The same tries do bring something to a friend who has finished.
    assert_eq!(target.try_routes(&site, &friend, &all, "").await.0.len(), all.len() * 2);
    assert_eq!(
        target.try_messages(&site, &friend, &all, &link, "daily").await.0.len(),
        2 + all.len()
    );
    assert_eq!(target.try_the_deal(&site, &friend).await.0, ["practice", "solve"]);
}

#[tokio::test]
async fn no_route_gives_anything_away_on_sqlite() {
    no_route_gives_anything_away(BackEnd::Sqlite).await;
}

#[tokio::test]
async fn no_route_gives_anything_away_on_postgres_and_redis() {
    no_route_gives_anything_away(BackEnd::PostgresAndRedis).await;
}

#[tokio::test]
async fn a_preview_names_a_player_only_through_an_open_link() {
    let (site, _web_dir) = site_with_pages(BackEnd::Sqlite).await;
    let [mut ann, stranger] = site.guests().await;
    ann.api.text("PATCH /me", json!({ "name": "<b>\"Ann\"" })).await;
    win_daily(&site, &mut ann, "pour", 60).await;
    let run = ann.info().id;
    let link = &ann.guest.me.watch_code;
    let page = async |path: &str| {
        site.request(Method::GET, path).send().await.unwrap().text().await.unwrap()
    };
    let names_ann = async |path: &str| page(path).await.contains("&lt;b&gt;&quot;Ann&quot;");
    let watch = format!("/watch/{link}");
    let replay = format!("/replay/{run}?code={link}");

    assert!(!names_ann(&watch).await && !names_ann(&replay).await);
    ann.show_to(Audience::Link).await;
    assert!(names_ann(&watch).await && names_ann(&replay).await);
    assert!(page(&replay).await.contains("Time: 1:0"));
    assert!(!names_ann(&format!("/replay/{run}")).await && !names_ann("/replay/%ff").await);
    for route in [format!("GET /players/{}", ann.id()), format!("GET /players/{}/runs", ann.id())] {
        assert_eq!(stranger.api.send(&route, Value::Null).await.status(), 404);
    }
}
