//! The solver and the hints give away no race of the player's.

use parlor_shared::{
    game::{Document, Refusal},
    games::{
        pour::{Pour, Setup},
        stack::{Rule, Stack},
    },
    protocol::{ErrorCode, api::Solution},
    run::Action,
};
use serde_json::json;

use crate::harness::{BackEnd, Player, Site};

on_both_back_ends!(
    no_position_of_a_race_is_solved_or_given_a_par,
    a_tower_put_in_the_order_of_a_race_gets_no_hint,
);

/// The player's board under other colours, in another order, and with one more empty cup.
fn disguised(racer: &Player) -> Document {
    let Setup { cups, capacity } = Setup::of(racer.run().board().of::<Pour>().unwrap());
    let recolour = |cup: &Vec<u8>| cup.iter().map(|colour| (colour + 5) % 12).collect();
    let cups = cups.iter().rev().map(recolour).chain([Vec::new()]).collect();
    Setup { cups, capacity }.to_document()
}

fn puzzle(setup: &Document) -> Document {
    json!({ "game": "pour", "mode": "custom", "setup": setup })
}

async fn no_position_of_a_race_is_solved_or_given_a_par(site: Site) {
    let mut racer = site.guest().await;
    let mut editor = site.socket_for(racer.guest.clone()).await;
    let honest = json!({ "capacity": 4, "cups": [[0, 0, 2, 1], [0, 0, 2, 1], [1, 2, 2, 1], []] });
    // The ranked daily, and then a fresh deal.
    for _ in 0..2 {
        racer.race(&site, "pour").await;
        let mut line = racer.line();
        let last = line.pop().unwrap();
        for action in line {
            racer.act(&action).await;
            racer.until_saved().await;
            let setup = disguised(&racer);
            let refusal = editor.api.refusal("POST /solve", puzzle(&setup)).await;
            assert_eq!(refusal, ErrorCode::Spoiler, "after {} pours", racer.run().seq());
            editor.ask_to_start("pour", "custom", Some(setup)).await;
            assert_eq!(editor.error().await, ErrorCode::Spoiler);
        }
        let solution: Solution = editor.api.call("POST /solve", puzzle(&honest)).await;
        assert_eq!(solution.solvable, Some(true));

        let setup = disguised(&racer);
        racer.act(&last).await;
        racer.result().await;
        let solution: Solution = editor.api.call("POST /solve", puzzle(&setup)).await;
        assert_eq!(solution.moves.len(), 1);
    }
}

#[tokio::test]
async fn a_position_of_the_daily_is_not_solved_for_one_who_has_yet_to_race_it() {
    let site = Site::start(BackEnd::Sqlite).await;
    let [mut racer, onlooker] = site.guests().await;
    racer.race(&site, "pour").await;
    racer.play(10).await;
    let refusal = onlooker.api.refusal("POST /solve", puzzle(&disguised(&racer))).await;
    assert_eq!(refusal, ErrorCode::Spoiler);
}

fn widths(player: &Player) -> Vec<u8> {
    player.run().board().of::<Stack>().unwrap().slabs().widths().to_vec()
}

/// Brings each slab to the top in turn, the lowest first.
async fn arrange(player: &mut Player, order: &[u8]) {
    for width in order.iter().rev() {
        let from = widths(player).iter().position(|other| other == width).unwrap() as u32;
        if from > 0 {
            player.act(&Action::Move([from, 0].as_slice().into())).await;
        }
    }
}

async fn a_tower_put_in_the_order_of_a_race_gets_no_hint(site: Site) {
    while Rule::of_day(site.today()) != Rule::Slide {
        site.advance_to(site.today().next().starts_at());
    }
    let mut racer = site.guest().await;
    racer.race(&site, "stack").await;
    let mut helper = site.socket_for(racer.guest.clone()).await;
    helper.start("stack", "slide-11").await;
    helper.act(&Action::Hint).await;
    for _ in 0..2 {
        arrange(&mut helper, &[widths(&racer), vec![11]].concat()).await;
        assert_eq!(helper.be_refused(&Action::Hint).await, Refusal::Spoiler);
        racer.play(2).await;
        racer.until_saved().await;
    }
    racer.win().await;
    helper.act(&Action::Hint).await;
}
