//! Writes sound inputs into `corpus`, for the fuzzer to spoil.

use std::fs;

use parlor_fuzz::{DEALS, Dealt, FRAME_END};
use parlor_shared::{
    game::Advice,
    games::{CATALOG, blocks::settings::Settings},
    protocol::{Answer, ClientMessage, Event, Format, ServerMessage},
    replay::file,
    run::{Action, Entry, Referee, Tool},
};
use serde_json::{Value, json};

const FORMATS: [Format; 2] = [Format::MessagePack, Format::Json];
const MOVES: usize = 12;
const POUR_BOARDS: [&str; 7] = [
    "aacb aacb bccb -",
    "2~ab ba -",
    "Level 3\n1: red, dark blue\n2: dark blue, red\n3: empty # spare",
    r#"{"capacity": 2, "tubes": [[1, 2], [2, 1], []]}"#,
    "|a| |b| | |\n|b| |a| | |\n|a| |b| | |",
    "---\ncups:\n- &one [a, b]\n- - b\n  - a\n- []\ntop_first: no",
    "cup;top;bottom\r\n1;1;2\r\n2;2;1\r\n3;0;0",
];
const TOWERS: [&str; 2] = ["3 1 4 2", "Tower 2\nsizes: [2.5, 10, 7] // top first"];

fn main() {
    let settings = Settings { grid_size: 9, wide: true, ..Settings::default() };
    for (number, dealt) in (0..).zip(&*DEALS) {
        let log = play(dealt);
        for format in FORMATS {
            let acts = log.iter().map(|entry| ClientMessage::act(entry.seq, &entry.action));
            save("client_frames", &[number], acts.map(|act| format.encode(&act)));
            let heard = [snapshot(dealt, &log[..2])].into_iter().chain(log[2..].iter().map(answer));
            save("server_frames", &[], heard.map(|message| format.encode(&message)));
        }
    }
    for game in ["blocks", "pour", "stack"] {
        let path = format!("{}/../tests/fixtures/0.1/{game}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let text = fs::read(path).unwrap();
        let replay = file::check(&text, CATALOG).unwrap().replay;
        save("replay_file", &[], [text]);
        save("replay_file", &[], [Format::MessagePack.encode(&replay)]);
    }
    for request in requests(&settings) {
        for format in FORMATS {
            save("client_frames", &[0], [format.encode(&request), format.encode(&[0, 1, 0, 0, 0])]);
        }
    }
    let settings = [
        format!("window.gameConfig = {};", settings.export()),
        settings.to_link(),
        "gridSize=7".into(),
    ];
    let texts = [&POUR_BOARDS[..], &TOWERS, &settings.each_ref().map(String::as_str)];
    for (reader, texts) in (0..).zip(texts) {
        texts.iter().for_each(|&text| save("typed_text", &[reader, 0], [text.into()]));
    }
}

/// Some of the solver's moves, with each tool that the mode allows in between.
fn play(dealt: &Dealt) -> Vec<Entry> {
    use Action::{Buy, Extra, Hint, Pause, Restart, Resume, Undo};
    let mut tools = [Hint, Undo, Pause, Resume, Extra, Restart, Buy(Tool::Hint)].into_iter();
    let mut referee = Referee::begin(dealt.game, &dealt.deal).unwrap();
    let mut log = Vec::new();
    for time_ms in (1_000..).step_by(1_000).take(MOVES) {
        if let Advice::Line { moves, .. } = referee.run().board().advise() {
            let actions = moves.into_iter().take(1).map(Action::Move).chain(tools.next());
            log.extend(actions.filter_map(|action| referee.act(action, time_ms).ok()));
        }
    }
    log.extend(referee.act(Action::Resign, 60_000));
    log
}

fn snapshot(dealt: &Dealt, log: &[Entry]) -> ServerMessage {
    let mut referee = Referee::begin(dealt.game, &dealt.deal).unwrap();
    log.iter().for_each(|entry| referee.apply(entry).unwrap());
    let run = json!({"id": 1, "game": dealt.game.name(), "mode": dealt.mode, "kind": "free",
        "day": "2030-03-01", "starts_at": 0, "rules_version": 1});
    let event = json!({"type": "snapshot", "run": run, "epoch": 1, "saved": log.len(), "now": 0,
        "state": referee.run().state()});
    serde_json::from_value::<Event>(event).unwrap().into()
}

fn answer(&Entry { seq, time_ms, ref diff, .. }: &Entry) -> ServerMessage {
    ServerMessage::Answer(Answer { seq, time_ms, saved: seq - 1, diff: diff.clone() })
}

fn requests(settings: &Settings) -> [Value; 7] {
    let cups = json!({"cups": [[0, 1], [1, 0], []], "capacity": 2});
    [
        json!({"type": "hello", "protocol": 1, "token": "00"}),
        json!({"type": "start", "game": "blocks", "mode": "custom", "setup": settings.setup()}),
        json!({"type": "start", "game": "pour", "mode": "custom", "setup": cups}),
        json!({"type": "start", "game": "stack", "mode": "flip-8", "day": "2030-03-01"}),
        json!({"type": "resume", "run": 1, "epoch": 2}),
        json!({"type": "deliver", "run": 1, "after": 2, "actions": [[0, 0, 1], [1]]}),
        json!({"type": "watch", "code": "00", "give_up_rank": true}),
    ]
}

fn save(target: &str, head: &[u8], frames: impl IntoIterator<Item = Vec<u8>>) {
    let folder = format!("{}/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
    fs::create_dir_all(&folder).unwrap();
    let input = [head, &Vec::from_iter(frames).join(&FRAME_END)].concat();
    let number = fs::read_dir(&folder).unwrap().count();
    fs::write(format!("{folder}/seed-{number}"), input).unwrap();
}
