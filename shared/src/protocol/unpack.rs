//! The browser's way to read a MessagePack frame: into a document, then [leanly](crate::lean).

use rmp::{Marker, decode};

use super::{codec::MAX_SERVER_FRAME_DEPTH, message::Message, server::ServerMessage};
use crate::{game::Document, lean};

/// Agrees with [`Format::decode_server`](super::codec::Format::decode_server), but gives no reasons.
// Inlined so that it is compiled only for the browser.
#[inline]
pub fn unpack(mut frame: &[u8]) -> Option<ServerMessage> {
    let document = next(&mut frame, MAX_SERVER_FRAME_DEPTH).filter(|_| frame.is_empty())?;
    match &document {
        Document::Array(items) => {
            ServerMessage::from_flat(&Vec::from_iter(items.iter().map_while(Document::as_u64)))
        }
        _ => lean::read(&document).ok().map(ServerMessage::from_named),
    }
}

fn next(rest: &mut &[u8], depth_left: usize) -> Option<Document> {
    Some(match Marker::from_u8(*rest.first()?) {
        Marker::Null => decode::read_nil(rest).ok()?.into(),
        Marker::True | Marker::False => decode::read_bool(rest).ok()?.into(),
        Marker::F64 => decode::read_f64(rest).ok()?.into(),
        Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => text(rest)?.into(),
        Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
            let mut items = Vec::new();
            for _ in 0..decode::read_array_len(rest).ok()? {
                items.push(next(rest, depth_left.checked_sub(1)?)?);
            }
            Document::Array(items)
        }
        Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {
            let mut fields = serde_json::Map::new();
            for _ in 0..decode::read_map_len(rest).ok()? {
                fields.insert(text(rest)?, next(rest, depth_left.checked_sub(1)?)?);
            }
            Document::Object(fields)
        }
        _ => {
            let int: i128 = decode::read_int(rest).ok()?;
            u64::try_from(int).map_or_else(|_| (int as i64).into(), Document::from)
        }
    })
}

fn text(rest: &mut &[u8]) -> Option<String> {
    let length = decode::read_str_len(rest).ok()?;
    Some(str::from_utf8(rest.split_off(..length as usize)?).ok()?.to_owned())
}
