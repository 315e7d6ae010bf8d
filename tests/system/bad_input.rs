//! A bad frame closes its own socket with a reason, and no other.

use parlor_shared::protocol::{
    CloseCode, ErrorCode, Event, Format, MAX_CLIENT_FRAME_BYTES, Request,
};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{Client, Site, await_event};

on_both_back_ends!(
    a_bad_frame_closes_only_its_own_socket,
    a_request_that_cannot_be_served_leaves_the_socket_open,
);

async fn a_bad_frame_closes_only_its_own_socket(site: Site) {
    use CloseCode::{BadFrame, FrameTooLarge};
    use Format::{Json, MessagePack};
    let mut bystander = site.guest().await;
    bystander.start("pour", "expert").await;
    let token = site.new_guest().await.token;
    let nested =
        |depth| format!(r#"{{"type":"ping","x":{}0{}}}"#, "[".repeat(depth), "]".repeat(depth));
    let cases = [
        (MessagePack, Message::binary(vec![]), BadFrame, "malformed"),
        (MessagePack, Message::binary(vec![0xC1]), BadFrame, "malformed"),
        (MessagePack, Message::binary(vec![0x93, 0, 1]), BadFrame, "malformed"),
        (MessagePack, Message::binary(vec![0x93, 0, 1, 1, 9]), BadFrame, "bytes after"),
        (MessagePack, Message::binary(vec![0xDD, 0xFF, 0xFF, 0xFF, 0xFF]), BadFrame, "malformed"),
        (MessagePack, Message::binary(vec![0x91; 4000]), BadFrame, "nested too deeply"),
        (
            MessagePack,
            Message::binary(vec![0; MAX_CLIENT_FRAME_BYTES + 1]),
            FrameTooLarge,
            "4096 bytes",
        ),
        (MessagePack, Message::binary(vec![0; 50_000]), FrameTooLarge, "4096 bytes"),
        (MessagePack, Message::text("[0,1,1]"), BadFrame, "binary frames"),
        (Json, Message::text(r#"{"type":"start"}"#), BadFrame, "missing field `game`"),
        (
            Json,
            Message::text(format!(r#"{{"type":"resume","run":"{}"}}"#, "ក".repeat(99))),
            BadFrame,
            "malformed",
        ),
        (Json, Message::text(nested(8)), BadFrame, "nested too deeply"),
        (Json, Message::text(nested(1000)), BadFrame, "nested too deeply"),
    ];
    for (format, frame, expected_code, expected_reason) in cases {
        let mut socket = Client::greeted(site.address(), format, &token).await;
        socket.send_frame(frame).await;
        let (code, reason) = socket.closed().await;
        assert!(code == expected_code && reason.contains(expected_reason), "{code:?} {reason}");
        bystander.play(1).await;
    }

    let mut rude = Client::open(site.address(), MessagePack, &[]).await;
    rude.send(Request::Leave).await;
    assert_eq!(rude.closed().await, (BadFrame, "the first message must be hello".into()));
}

async fn a_request_that_cannot_be_served_leaves_the_socket_open(site: Site) {
    let mut script =
        Client::greeted(site.address(), Format::Json, &site.new_guest().await.token).await;
    let cases = [
        (r#"{"type":"from_the_future"}"#, ErrorCode::BadRequest),
        ("[99, 1]", ErrorCode::BadRequest),
        (r#"{"type":"race","game":"chess\u0000"}"#, ErrorCode::NotFound),
        (r#"{"type":"start","game":"pour","mode":"\u0000"}"#, ErrorCode::NotFound),
        (
            r#"{"type":"start","game":"pour","mode":"daily","day":"2030-03-02"}"#,
            ErrorCode::NotFound,
        ),
        (
            r#"{"type":"start","game":"pour","mode":"daily","day":"1999-01-01"}"#,
            ErrorCode::NotFound,
        ),
        (r#"{"type":"start","game":"pour","mode":"custom","setup":[1]}"#, ErrorCode::BadRequest),
        (r#"{"type":"resume","run":-1}"#, ErrorCode::NotFound),
        (r#"{"type":"follow","game":"pour","board":"\u0000"}"#, ErrorCode::NotFound),
    ];
    for (text, code) in cases {
        script.send_bytes(text.into()).await;
        assert_eq!(await_event!(script, Event::Error { error, .. } => error.code), code, "{text}");
    }
    script.send_bytes("[0, 1, 1]".into()).await;
    await_event!(script, Event::Refused { seq: 1, .. });
}
