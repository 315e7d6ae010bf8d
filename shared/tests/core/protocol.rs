use parlor_shared::{
    flat::Flat,
    game::{MAX_ACTIONS, Refusal},
    games::pour,
    protocol::{
        Answer, ClientMessage, DecodeError, ErrorCode, Event, Format, MAX_CLIENT_FRAME_DEPTH,
        PlayerId, Problem, Request, RunId, Seen, ServerMessage, unpack,
    },
    run::{Action, Diff},
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::cases;

const FORMATS: [Format; 2] = [Format::MessagePack, Format::Json];

fn pour_diff() -> Diff {
    Diff::Move(pour::Diff::Pour { from: 14, to: 15, units: 3 }.to_ints())
}

#[test]
fn a_pour_and_its_answer_fit_32_bytes_with_framing() {
    let client_framing = 6;
    let server_framing = 2;
    let a_month_ms = 31 * 86_400_000;
    let act = ClientMessage::act(MAX_ACTIONS, &Action::play(&pour::Move { from: 14, to: 15 }));
    let answer = Answer {
        seq: MAX_ACTIONS,
        time_ms: a_month_ms,
        saved: MAX_ACTIONS - 100,
        diff: pour_diff(),
    };
    let sent = Format::MessagePack.encode(&act).len() + client_framing;
    let received =
        Format::MessagePack.encode(&ServerMessage::Answer(answer)).len() + server_framing;
    assert!(sent + received <= 32, "{sent} + {received}");
}

#[test]
fn messages_have_the_documented_form_in_both_formats() {
    let requests = [
        (
            json!([0, 7, 0, 2, 5]),
            ClientMessage::act(7, &Action::play(&pour::Move { from: 2, to: 5 })),
        ),
        (json!([0, 8, 1]), ClientMessage::act(8, &Action::Undo)),
        (
            json!({"type": "resume", "run": 3, "epoch": 2}),
            Request::Resume { run: RunId(3), epoch: Some(2) }.into(),
        ),
        (json!({"type": "leave"}), Request::Leave.into()),
    ];
    let replies = [
        (
            json!([1, 7, 900, 2, 0, 3, 14, 15]),
            ServerMessage::Answer(Answer { seq: 7, time_ms: 900, saved: 5, diff: pour_diff() }),
        ),
        (
            json!([2, 4, 8, 950, 1]),
            ServerMessage::Seen(Seen {
                player: PlayerId(4),
                seq: 8,
                time_ms: 950,
                diff: Diff::Undo,
            }),
        ),
        (
            json!({"type": "refused", "seq": 9, "reason": "target_full"}),
            Event::Refused { seq: 9, reason: Refusal::by_rule(pour::Refusal::TargetFull) }.into(),
        ),
        (
            json!({"type": "refused", "seq": 9, "reason": "run_over"}),
            Event::Refused { seq: 9, reason: Refusal::RunOver }.into(),
        ),
    ];
    for format in FORMATS {
        for (form, message) in &requests {
            assert_eq!(
                (&json!(message), format.decode_client(&format.encode(form))),
                (form, Ok(message.clone()))
            );
        }
        for (form, message) in &replies {
            assert_eq!(
                (&json!(message), format.decode_server(&format.encode(form))),
                (form, Ok(message.clone()))
            );
        }
    }
}

#[test]
fn a_reader_ignores_what_a_later_release_adds() {
    let undone = ServerMessage::Answer(Answer { seq: 2, time_ms: 5, saved: 2, diff: Diff::Undo });
    let later_error =
        Event::Error { request: "start".into(), error: Problem::new(ErrorCode::Other, "no") };
    let cases = [
        (json!([1, 2, 5, 0, 1, 77, "more", {"and": [1]}]), undone),
        (json!([40, "anything"]), Event::Unknown.into()),
        (json!({"type": "cheer", "from": {"id": 1}}), Event::Unknown.into()),
        (
            json!({"by": "tablet", "run": 3, "type": "superseded"}),
            Event::Superseded { run: RunId(3) }.into(),
        ),
        (
            json!({"type": "error", "request": "start", "error": {"code": "out_of_season", "message": "no"}}),
            later_error.into(),
        ),
    ];
    for format in FORMATS {
        for (form, message) in &cases {
            assert_eq!(format.decode_server(&format.encode(form)).as_ref(), Ok(message));
            assert_eq!(unpack(&Format::MessagePack.encode(form)).as_ref(), Some(message));
        }
    }
}

#[test]
fn both_formats_allow_the_same_depth() {
    let ping_with_depth = |depth| {
        let nested = (1..depth).fold(json!(0), |inner, level| {
            if level % 2 == 0 { json!([inner]) } else { json!({"x": inner}) }
        });
        json!({"type": "ping", "x": nested})
    };
    for format in FORMATS {
        let decode = |depth| format.decode_client(&format.encode(&ping_with_depth(depth)));
        assert_eq!(decode(MAX_CLIENT_FRAME_DEPTH), Ok(Request::Ping { sent: 0 }.into()));
        assert_eq!(decode(MAX_CLIENT_FRAME_DEPTH + 1), Err(DecodeError::TooDeep));
    }
}

fn any_document() -> impl Strategy<Value = Value> {
    let words = || {
        prop::sample::select(
            &["type", "start", "resume", "game", "mode", "run", "day", "2030-03-01"][..],
        )
    };
    let leaf = prop_oneof![
        (0..4_u64).prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        words().prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 30, 7, move |inner| {
        let fields = prop::collection::vec((words(), inner.clone()), 0..6);
        prop_oneof![
            prop::collection::vec(inner, 0..8).prop_map(Value::from),
            fields.prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn whatever_decodes_means_the_same_in_both_formats(document in any_document()) {
        // Serde reads a number there as a variant's index, from MessagePack only.
        prop_assume!(!document["type"].is_number());
        let [packed, text] = FORMATS.map(|format| format.decode_server(&format.encode(&document)).ok());
        prop_assert_eq!(packed, text);
        let [packed, text] = FORMATS.map(|format| format.decode_client(&format.encode(&document)).ok());
        prop_assert_eq!(packed, text);
    }

    #[test]
    fn a_browser_reads_a_whole_frame_and_survives_a_damaged_one(sent: u64, now: i64, saved: Option<u32>, at: prop::sample::Index, byte: u8) {
        let pong = ServerMessage::from(Event::Pong { sent, now, saved });
        let mut frame = Format::MessagePack.encode(&pong);
        prop_assert_eq!(unpack(&frame), Some(pong));
        prop_assert_eq!(unpack(&frame[..at.index(frame.len())]), None);
        *at.get_mut(&mut frame) = byte;
        if let (Some(lean), Ok(full)) = (unpack(&frame), Format::MessagePack.decode_server(&frame)) {
            prop_assert_eq!(lean, full);
        }
    }

    #[test]
    fn a_damaged_frame_is_refused_or_is_a_message(at: prop::sample::Index, byte: u8, cut: prop::sample::Index) {
        let start = json!({"type": "start", "game": "pour", "mode": "custom", "day": "2030-03-01", "setup": {"cups": [[0], []]}});
        for format in FORMATS {
            let mut frame = format.encode(&start);
            prop_assert!(format.decode_client(&frame[..cut.index(frame.len())]).is_err());
            *at.get_mut(&mut frame) = byte;
            if let Ok(message) = format.decode_client(&frame) {
                prop_assert!(format.decode_client(&format.encode(&message)).is_ok());
            }
        }
    }
}
