//! `parlor solve` and `parlor deal`, through the real binary.

use std::{
    io::{self, Write},
    process::{Command, Stdio},
};

use serde_json::{Value, json};

struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

fn parlor(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    let run = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlor"));
        command.args(arguments.split(' '));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?.write_all(input.as_ref())?;
        child.wait_with_output()
    };
    let output = run().expect("the binary runs");
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { status: output.status.code(), out, err }
}

fn answer(arguments: &str, input: impl AsRef<[u8]>) -> Value {
    let ran = parlor(&format!("solve {arguments} - --json"), input);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    serde_json::from_str(&ran.out).expect("JSON and nothing else")
}

#[test]
fn pour_answers_in_json_with_cups_counted_from_zero() {
    assert_eq!(answer("pour", "aab bb a")["moves"][0], json!([0, 1]));
    assert_eq!(
        answer("pour", "aaaa bbbb -"),
        json!({ "solvable": true, "optimal": true, "moves": [] })
    );
    assert_eq!(
        answer("pour", "abab baba"),
        json!({ "solvable": false, "optimal": false, "moves": [] })
    );
}

#[test]
fn a_file_saved_as_utf_16_gives_the_same_answer() {
    let board = "\u{FEFF}red red teal\r\nteal teal red\r\nempty\r\n";
    let utf16: Vec<_> = board.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(answer("pour", utf16), answer("pour --capacity 3", "aab bba -"));
}

#[test]
fn people_are_shown_the_board_and_how_it_was_read() {
    let ran = parlor("solve pour - --top-first", "Level 2\nteal red red\nteal teal\nred\n");
    for line in [
        "Read 3 cups that hold 3, in 2 colours: a word for each unit, top first.",
        "Passed over as a title or note: Level 2",
        "cup  1: red, red, teal",
        "Solved in 2 moves, the fewest possible.",
        "1. pour teal from cup 1 into cup 2",
    ] {
        assert!(ran.out.contains(line), "{}", ran.out);
    }
}

#[test]
fn an_unsolvable_board_is_an_answer_and_comes_with_advice() {
    for (board, advice) in [("bbca bcac abac -", "--top-first"), ("abab baba", "No cup has room")] {
        let ran = parlor("solve pour -", board);
        assert_eq!(ran.status, Some(0));
        assert!(ran.out.contains("unsolvable") && ran.out.contains(advice), "{}", ran.out);
    }
}

#[test]
fn stack_is_solved_under_each_rule() {
    let moves = |rule| answer(&format!("stack --rule {rule}"), "30 20 10 40")["moves"].clone();
    assert_eq!(moves("flip"), json!([[2, 0]]));
    assert_eq!(
        [moves("slide"), moves("lift")].map(|moves| moves.as_array().map(Vec::len)),
        [Some(2); 2]
    );
    assert!(
        parlor("solve stack - --rule flip", "30 20 10 40")
            .out
            .contains("place 3 to place 1: 10 20 30 40")
    );
}

#[test]
fn a_dealt_level_is_one_line_that_solve_reads() {
    let ran = parlor("deal pour --difficulty easy --level 1", "");
    assert_eq!(ran.out, "baaa cbbb ccca - -\n");
    assert_eq!(answer("pour", ran.out)["moves"].as_array().map(Vec::len), Some(4));
}

#[test]
fn bad_input_exits_with_2_and_names_its_cause() {
    for (arguments, input, cause) in [
        (
            "solve pour - --json",
            "red red teal teal\nred teal teal\n-",
            "red appears 3 times, expected 4",
        ),
        (
            "solve pour -",
            "ab ba ab ba -",
            "a cup could hold 2 or 4; give the capacity (--capacity)",
        ),
        ("solve pour - --capacity 9", "abab baba -", "a cup holds 2 to 8 units, not 9"),
        ("solve pour no-such-board.txt", "", "no-such-board.txt"),
        ("solve stack - --rule lift", "2 1 2", "size 2 appears twice"),
        ("solve stack - --rule spin", "", "slide, lift, flip"),
        ("deal pour --difficulty expert --level 101", "", "--level must be from 1 to 100"),
    ] {
        let ran = parlor(arguments, input);
        assert_eq!((ran.status, ran.out.as_str()), (Some(2), ""), "{arguments}");
        assert!(ran.err.contains(cause), "{}", ran.err);
    }
}
