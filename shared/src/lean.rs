//! Reads documents into types with as little code as serde allows, since a browser downloads it.
//!
//! A derived reader is compiled once for each format, and holds the words of every error and a way
//! to read a struct from a list. Here there is one format, no words, and only named fields.
//!
//! serde's own `tag` buffers an enum through a second format. So under the `lean` feature a large
//! tagged enum is renamed to its tag's key instead, and this reader looks the tag up.

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor, value::SeqDeserializer,
};
use serde_json::Value;

use crate::flat::Malformed;

pub fn read<T: DeserializeOwned>(document: &Value) -> Result<T, Malformed> {
    T::deserialize(Reader(document))
}

pub fn read_json<T: DeserializeOwned>(json: &str) -> Result<T, Malformed> {
    read(&json.parse().map_err(|_| Malformed)?)
}

/// A part of a message that only one screen reads. A browser leaves it as a document until that
/// screen [opens](open) it, and so fetches its reader with the screen.
#[cfg(feature = "lean")]
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent, bound = "")]
pub struct Deferred<T>(Value, #[serde(skip)] std::marker::PhantomData<T>);

#[cfg(not(feature = "lean"))]
pub type Deferred<T> = T;

pub fn open<T: DeserializeOwned + Clone>(deferred: &Deferred<T>) -> Option<T> {
    #[cfg(feature = "lean")]
    return read(&deferred.0).ok();
    #[cfg(not(feature = "lean"))]
    Some(deferred.clone())
}

impl de::Error for Malformed {
    fn custom<T>(_words: T) -> Self {
        Self
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Value);

macro_rules! leaves {
    ($($($method:ident)+ => $view:ident, $visit:ident;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Malformed> {
            visitor.$visit(self.0.$view().ok_or(Malformed)?)
        }
    )+)+};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Malformed;

    leaves! {
        deserialize_bool => as_bool, visit_bool;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => as_u64, visit_u64;
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => as_i64, visit_i64;
        deserialize_f32 deserialize_f64 => as_f64, visit_f64;
        deserialize_char deserialize_str deserialize_string => as_str, visit_str;
    }

    serde::forward_to_deserialize_any! { bytes byte_buf identifier unit unit_struct tuple_struct }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Malformed> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(_) => self.deserialize_bool(visitor),
            Value::Number(number) if number.is_u64() => self.deserialize_u64(visitor),
            Value::Number(number) if number.is_i64() => self.deserialize_i64(visitor),
            Value::Number(_) => self.deserialize_f64(visitor),
            Value::String(_) => self.deserialize_str(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Malformed> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Malformed> {
        let items = self.0.as_array().ok_or(Malformed)?;
        visitor.visit_seq(SeqDeserializer::new(readers(items)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        _length: usize,
        visitor: V,
    ) -> Result<V::Value, Malformed> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Malformed> {
        visitor.visit_map(Fields { rest: fields(self.0)?, value: self.0 })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        _fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Malformed> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Malformed> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        _variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Malformed> {
        visitor.visit_enum(variant(self.0, name).ok_or(Malformed)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Malformed> {
        visitor.visit_unit()
    }
}

impl<'de> IntoDeserializer<'de, Malformed> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

// These are not generic, so that all types share them.

fn readers(items: &[Value]) -> impl Iterator<Item = Reader<'_>> {
    items.iter().map(Reader)
}

fn fields(document: &Value) -> Result<serde_json::map::Iter<'_>, Malformed> {
    Ok(document.as_object().ok_or(Malformed)?.iter())
}

fn variant<'a>(document: &'a Value, tag_key: &str) -> Option<Variant<'a>> {
    if let Some(name) = document.get(tag_key).unwrap_or(document).as_str() {
        return Some(Variant { name, content: Reader(document) });
    }
    let (name, content) = fields(document).ok()?.next()?;
    Some(Variant { name, content: Reader(content) })
}

struct Fields<'a> {
    rest: serde_json::map::Iter<'a>,
    value: &'a Value,
}

impl<'a> Fields<'a> {
    fn advance(&mut self) -> Option<&'a str> {
        let (key, value) = self.rest.next()?;
        self.value = value;
        Some(key)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Malformed;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Malformed> {
        self.advance().map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Malformed> {
        seed.deserialize(Reader(self.value))
    }
}

struct Variant<'a> {
    name: &'a str,
    content: Reader<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Malformed;
    type Variant = Reader<'a>;

    fn variant_seed<V: DeserializeSeed<'de>>(
        self,
        seed: V,
    ) -> Result<(V::Value, Reader<'a>), Malformed> {
        Ok((seed.deserialize(self.name.into_deserializer())?, self.content))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Malformed;

    fn unit_variant(self) -> Result<(), Malformed> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Malformed> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Malformed> {
        de::Deserializer::deserialize_seq(self, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Malformed> {
        de::Deserializer::deserialize_map(self, visitor)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename = "type", rename_all = "snake_case")]
    enum Tagged {
        Moved {
            by: (i8, u64),
            note: Option<String>,
            how: Vec<Plain>,
        },
        #[serde(other)]
        Unknown,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    enum Plain {
        Still,
        Times(u8),
    }

    #[test]
    fn an_enum_named_after_its_tag_reads_as_a_tagged_one() {
        let json = r#"{"by": [-1, 2], "type": "moved", "how": ["Still", {"Times": 3}], "new": {}}"#;
        let how = vec![Plain::Still, Plain::Times(3)];
        assert_eq!(read_json(json), Ok(Tagged::Moved { by: (-1, 2), note: None, how }));
        assert_eq!(read_json(r#"{"type": "jumped", "by": 1}"#), Ok(Tagged::Unknown));
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        for json in
            [r#"{"type": "moved"}"#, r#"{"type": "moved", "by": [200, 2], "how": []}"#, "7", "{"]
        {
            assert_eq!(read_json::<Tagged>(json), Err(Malformed), "{json}");
        }
    }
}
