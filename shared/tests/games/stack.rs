//! The rules, score and modes of Stack, and its towers as people type them.

use parlor_shared::{
    day::Day,
    game::{DAILY, DealRequest, Ending, Game, Moment},
    games::stack::{Board, Move, Points, Refusal, Round, Rule, Slabs, Stack, notation},
    rng::Seed,
    run::Action,
};
use proptest::prelude::*;

use crate::support::{begin, begin_request, board_of, check_reader, follow_advice, merit};

fn after(rule: Rule, from: u8, to: u8) -> Result<Vec<u8>, Refusal> {
    let slabs = Slabs::try_from(vec![3, 1, 4, 2]).expect("an order");
    let mut board = Board::new(rule, Round { slabs, par: 2 }, 1);
    let diff = Stack::play(&board, Move { from, to })?;
    board.patch(&diff).expect("its own diff");
    Ok(board.slabs().widths().to_vec())
}

#[test]
fn each_rule_moves_slabs_its_own_way() {
    assert_eq!(after(Rule::Slide, 0, 2), Ok(vec![1, 4, 3, 2]));
    assert_eq!(after(Rule::Slide, 3, 1), Ok(vec![3, 2, 1, 4]));
    assert_eq!(after(Rule::Lift, 2, 0), Ok(vec![4, 3, 1, 2]));
    assert_eq!(after(Rule::Lift, 2, 3), Ok(vec![3, 1, 2, 4]));
    assert_eq!(after(Rule::Flip, 2, 0), Ok(vec![4, 1, 3, 2]));
}

#[test]
fn each_illegal_move_has_its_refusal() {
    assert_eq!(after(Rule::Slide, 4, 0), Err(Refusal::NoSuchSlab));
    assert_eq!(after(Rule::Slide, 1, 1), Err(Refusal::SamePlace));
    assert_eq!(after(Rule::Lift, 0, 2), Err(Refusal::NotToAnEnd));
    assert_eq!(after(Rule::Flip, 1, 3), Err(Refusal::NotToTheTop));
}

#[test]
fn a_round_scores_for_moves_and_whole_seconds_to_spare() {
    assert_eq!(Points::of_round(8, 4, 4, 12_500), Points { sorting: 800, time_bonus: 270 });
    assert_eq!(Points::of_round(8, 4, 6, 41_000), Points { sorting: 533, time_bonus: 0 });
}

#[test]
fn a_pause_costs_the_time_bonus_and_a_hint_the_rank() {
    let results = [&[][..], &[Action::Pause, Action::Resume], &[Action::Hint]].map(|actions| {
        let mut referee = begin::<Stack>("slide-8", 1);
        for action in actions {
            referee.act(action.clone(), 0).unwrap();
        }
        follow_advice(&mut referee, 10_000);
        (merit(&referee).score, merit(&referee).rank_key.is_some())
    });
    assert_eq!(results, [(Some(1_100), true), (Some(800), true), (Some(1_100), false)]);
}

#[test]
fn a_tower_grows_to_sixteen_and_times_each_round_by_itself() {
    let mut referee = begin::<Stack>("tower-flip", 1);
    let mut expected = 0;
    for size in 4..=16 {
        let board = board_of::<Stack>(&referee);
        assert_eq!((board.slabs().size(), board.round()), (size, size - 3));
        expected += 100 * u64::from(size) + 10 * (10 * u64::from(board.par()) - 5);
        let at = Moment { clock_ms: 5_000 * u64::from(board.round()), was_paused: false };
        assert_eq!(board.live_score(at), expected);
        follow_advice(&mut referee, at.clock_ms);
    }
    assert_eq!(referee.run().tally().ending, Some(Ending::Won));
    assert_eq!((merit(&referee).score, referee.run().board().progress()), (Some(expected), 1_000));
}

#[test]
fn an_unfinished_tower_keeps_its_sorted_rounds_and_a_late_pause_costs_their_bonus() {
    let mut referee = begin::<Stack>("tower-lift", 1);
    follow_advice(&mut referee, 0);
    for action in [Action::Pause, Action::Resign] {
        referee.act(action, 0).unwrap();
    }
    assert_eq!((merit(&referee).score, merit(&referee).rank_key.is_some()), (Some(400), true));
}

#[test]
fn the_daily_changes_its_rule_by_the_day() {
    let rules = [0, 1, 2, 3].map(|day| {
        let day = Day::containing(day * 86_400_000);
        let mut referee = begin_request::<Stack>(&DealRequest {
            day,
            ..DealRequest::plain(DAILY, Seed::numbered(1))
        });
        assert!(referee.act(Action::Pause, 0).is_err());
        follow_advice(&mut referee, 20_000);
        assert_eq!(merit(&referee).race_time_ms, Some(20_000));
        (board_of::<Stack>(&referee).rule(), board_of::<Stack>(&referee).slabs().size())
    });
    assert_eq!(rules, [Rule::Slide, Rule::Lift, Rule::Flip, Rule::Slide].map(|rule| (rule, 10)));
}

#[test]
fn sizes_are_read_however_they_are_listed() {
    for text in [
        "3 1 4 2",
        "[3,1,4,2]",
        "Level 9\r\n3\r\n1\r\n4\r\n2 # last",
        "30; 5; 40.5; 20",
        "{\"slabs\": [\n2, 0, 3, 1]}",
        "sizes: 3 1 4 2",
        "# bottom to top\n2 4 1 3",
        r#"{"slabs": [3, 1, 4, 2], "moves": [], "name": "mine"}"#,
        "---\ntower:\n- 3\n- 1\n- 4\n- 2\n",
    ] {
        assert_eq!(notation::read(text, None).unwrap().slabs.widths(), [3, 1, 4, 2], "{text}");
    }
}

#[test]
fn a_flawed_list_is_refused_with_its_flaw() {
    for (text, flaw) in [
        ("# upside down\n3 1 4 2", "cannot tell from \"# upside down\""),
        (r#"{"from": [3, 1, 2], "to": [1, 2, 3]}"#, "more than one list"),
        ("4\n3 1 5 2", "\"3 1 5 2\" could hold counts"),
        ("3 1 x 2", "\"x\" is not a size"),
        ("l 3 4\n2 5", "\"l\" is not a size"),
        ("3 1 3", "size 3 appears twice"),
        ("3142", "a tower has 2 to 16 slabs, and this one has 1"),
        (&"1 ".repeat(17), "a tower has 2 to 16 slabs, and this one has 17"),
    ] {
        let error = notation::read(text, None).unwrap_err().to_string();
        assert!(error.starts_with(flaw), "{error}");
    }
}

#[test]
fn any_text_is_refused_or_gives_a_slab_for_each_size() {
    let sizes = prop::sample::subsequence(Vec::from_iter(1..=40_u8), 4..=16).prop_shuffle();
    let tower = (sizes, "[ ,\n]|, ").prop_map(|(sizes, separator)| {
        Vec::from_iter(sizes.iter().map(u8::to_string)).join(&separator)
    });
    let texts = prop_oneof!["([0-9]|[0-9] |nan|ក|[-.,:#/*\\[\\] \n]){0,20}", tower];
    check_reader(1_000, texts, |text| {
        let Ok(reading) = notation::read(&text, None) else { return Ok(false) };
        prop_assert_eq!(reading.sizes.len(), reading.slabs.widths().len());
        Ok(true)
    });
}

#[test]
fn a_deal_is_known_one_move_away_and_inside_a_taller_tower() {
    let tower = |rule, widths: &[u8]| {
        let slabs = widths.to_vec().try_into().unwrap();
        Board::new(rule, Round { slabs, par: 0 }, 1)
    };
    let deal = tower(Rule::Slide, &[4, 6, 2, 5, 1, 3]);
    for (rule, widths, is_known) in [
        (Rule::Slide, &[4, 6, 2, 5, 1, 3][..], true),
        (Rule::Slide, &[1, 4, 6, 2, 5, 3], true),
        (Rule::Slide, &[1, 5, 7, 3, 6, 2, 4, 8], true),
        (Rule::Slide, &[3, 1, 5, 2, 6, 4], false),
        (Rule::Flip, &[4, 6, 2, 5, 1, 3], false),
    ] {
        assert_eq!(Stack::comes_from(&tower(rule, widths), &deal), is_known, "{rule} {widths:?}");
    }
}
