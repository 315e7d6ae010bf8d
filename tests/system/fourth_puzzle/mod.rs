//! Keeps `docs/adding-a-game.md` true: its example runs on a server that has never heard of it.

mod lamps;

use parlor_shared::{
    game::{Catalog, Refusal, erase},
    protocol::{Event, Request, View, Watched},
    run::Action,
};

use self::lamps::{Lamps, Press};
use crate::harness::{BackEnd, DAY, Site, await_event};

const CATALOG: Catalog = Catalog(&[erase::<Lamps>()]);

#[tokio::test]
async fn a_new_game_gets_tools_resuming_watching_races_and_leaderboards() {
    let site = Site::with_games(BackEnd::Sqlite, CATALOG).await;
    let mut player = site.guest().await;
    let mut watcher = site.guest().await;
    player.start("lamps", "relaxed").await;
    assert_eq!(
        player.be_refused(&Action::play(&Press(8))).await,
        Refusal::Rule("no_such_lamp".into())
    );
    for action in [Action::play(&Press(0)), Action::Undo, Action::Hint] {
        player.act(&action).await;
    }
    let state = player.reconnect(site.address()).await.state;
    watcher.watch(&player, false).await;
    await_event!(watcher, Event::Watching(Watched { view: View::Board { state: seen }, .. }) if *seen == state);
    assert_eq!(player.win().await.leaderboard.as_deref(), Some("relaxed"));

    watcher.send(Request::Follow { game: "lamps".into(), board: DAY.into(), friends: false }).await;
    player.race(&site, "lamps").await;
    player.play(2).await;
    await_event!(player, Event::Lanes { lanes } if lanes[0].progress == 500 && lanes[1].player.is_none());
    let outcome = player.win().await.outcome;
    await_event!(watcher, Event::Standings { total: 1, top, .. } if top[0].outcome == outcome);
}

#[test]
fn the_guide_quotes_the_example_as_it_is() {
    let squeezed = |code: &str| code.split_whitespace().collect::<String>();
    let source = squeezed(include_str!("lamps.rs")) + &squeezed(include_str!("mod.rs"));
    let guide = include_str!("../../../docs/adding-a-game.md");
    let quotes: Vec<_> =
        guide.split("```rust").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(quotes.len() >= 3);
    for quote in quotes {
        assert!(source.contains(&squeezed(quote)), "the example has no such code:\n{quote}");
    }
}
