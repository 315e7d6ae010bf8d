//! Messages to bytes and back, as MessagePack or JSON.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, IgnoredAny, value::MapAccessDeserializer},
};
use smallvec::SmallVec;

use super::{client::ClientMessage, message::Message, server::ServerMessage};
use crate::game::Document;

pub const MAX_CLIENT_FRAME_BYTES: usize = 4096;
/// Arrays and maps inside one another, counting the message itself.
pub const MAX_CLIENT_FRAME_DEPTH: usize = 8;
pub(super) const MAX_SERVER_FRAME_DEPTH: usize = 32;
/// Room for a move's answer, so that encoding one allocates once.
const USUAL_FRAME_BYTES: usize = 32;

type FlatMessage = SmallVec<[u64; 24]>;

/// A socket's encoding, chosen by its subprotocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Binary frames. The default.
    MessagePack,
    /// Text frames, for scripts.
    Json,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("frame is larger than {MAX_CLIENT_FRAME_BYTES} bytes")]
    TooLarge,
    #[error("frame is nested too deeply")]
    TooDeep,
    #[error("malformed frame: {0}")]
    Malformed(String),
}

impl Format {
    pub const fn subprotocol(self) -> &'static str {
        match self {
            Self::MessagePack => "parlor.msgpack",
            Self::Json => "parlor.json",
        }
    }

    // Inlined so that the browser client, which names one format, links only that one.
    #[inline(always)]
    pub fn encode(self, message: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(USUAL_FRAME_BYTES);
        match self {
            Self::MessagePack => rmp_serde::encode::write_named(&mut bytes, message).ok(),
            Self::Json => serde_json::to_writer(&mut bytes, message).ok(),
        }
        .expect("messages are plain data");
        bytes
    }

    pub fn decode_client(self, frame: &[u8]) -> Result<ClientMessage, DecodeError> {
        if frame.len() > MAX_CLIENT_FRAME_BYTES {
            return Err(DecodeError::TooLarge);
        }
        self.decode(frame, MAX_CLIENT_FRAME_DEPTH)
    }

    // Inlined so that it is compiled only for clients. It is a third of this crate's machine code.
    #[inline]
    pub fn decode_server(self, frame: &[u8]) -> Result<ServerMessage, DecodeError> {
        self.decode(frame, MAX_SERVER_FRAME_DEPTH)
    }

    fn decode<M: Message>(self, frame: &[u8], max_depth: usize) -> Result<M, DecodeError> {
        match self {
            Self::MessagePack => from_message_pack(frame, max_depth),
            Self::Json => from_json(frame, max_depth),
        }
    }
}

fn malformed(cause: impl ToString) -> DecodeError {
    DecodeError::Malformed(cause.to_string())
}

fn from_message_pack<M: Message>(mut frame: &[u8], max_depth: usize) -> Result<M, DecodeError> {
    if let Some(message) = only_integers(frame).and_then(|flat| M::from_flat(&flat)) {
        return Ok(message);
    }
    let mut reader = rmp_serde::Deserializer::new(&mut frame);
    // Its limit is the first depth that is refused.
    reader.set_max_depth(max_depth + 1);
    let message =
        reader.deserialize_any(EitherShape(PhantomData)).map_err(|error| match error {
            rmp_serde::decode::Error::DepthLimitExceeded => DecodeError::TooDeep,
            error => malformed(error),
        })?;
    if frame.is_empty() { Ok(message) } else { Err(malformed("bytes after the message")) }
}

/// The short way for moves and diffs. All else, and every error, takes the long one.
fn only_integers(mut frame: &[u8]) -> Option<FlatMessage> {
    let mut flat = FlatMessage::new();
    for _ in 0..rmp::decode::read_array_len(&mut frame).ok()? {
        flat.push(rmp::decode::read_int(&mut frame).ok()?);
    }
    frame.is_empty().then_some(flat)
}

fn from_json<M: Message>(frame: &[u8], max_depth: usize) -> Result<M, DecodeError> {
    let document: Document = serde_json::from_slice(frame).map_err(|error| {
        // serde_json stops at a depth of 128, and says so only in words.
        let is_too_deep = error.to_string().starts_with("recursion limit");
        if is_too_deep { DecodeError::TooDeep } else { malformed(error) }
    })?;
    if depth(&document) > max_depth {
        return Err(DecodeError::TooDeep);
    }
    document.deserialize_any(EitherShape(PhantomData)).map_err(malformed)
}

fn depth(document: &Document) -> usize {
    match document {
        Document::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Document::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

struct EitherShape<M>(PhantomData<M>);

impl<'de, M: Message> de::Visitor<'de> for EitherShape<M> {
    type Value = M;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array with an integer tag, or a map with a type")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut array: A) -> Result<M, A::Error> {
        let mut flat = FlatMessage::new();
        while let Some(element) = array.next_element()? {
            let Element::Int(int) = element else {
                while array.next_element::<IgnoredAny>()?.is_some() {}
                break;
            };
            flat.push(int);
        }
        M::from_flat(&flat)
            .ok_or_else(|| de::Error::custom("too few or unfit integers in an array"))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<M, A::Error> {
        M::Named::deserialize(MapAccessDeserializer::new(map)).map(M::from_named)
    }
}

/// The integers of a flat message end at its first element of another kind.
#[derive(Deserialize)]
#[serde(untagged)]
enum Element {
    Int(u64),
    Other(IgnoredAny),
}
