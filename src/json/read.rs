//! Reads a [`Value`] into a type.
//!
//! serde_json has a reader for this, but it can also fill each struct from an array and prints floats in its errors.
//! Leaving those out takes about 20 KB off the download.

use super::Value;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Expected, IntoDeserializer, Unexpected, Visitor};
use std::fmt;

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a Value);

#[derive(Debug)]
pub struct Mismatch(pub Box<str>);

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string().into())
    }

    fn invalid_type(_: Unexpected, wanted: &dyn Expected) -> Self {
        Self(format!("expected {wanted}").into())
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }
}

fn expected(what: &str) -> Mismatch {
    Mismatch(format!("expected {what}").into())
}

impl<'de> IntoDeserializer<'de, Mismatch> for Reader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Each of these methods takes one kind of value, so that no type carries code for the others.
macro_rules! scalars {
    ($($($method:ident)+: $what:literal, $get:ident, $visit:ident;)*) => {
        $($(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            visitor.$visit(self.0.$get().ok_or_else(|| expected($what))?)
        })+)*
    };
}

impl<'de> de::Deserializer<'de> for Reader<'de> {
    type Error = Mismatch;

    scalars! {
        deserialize_bool: "true or false", as_bool, visit_bool;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64: "a whole number", as_u64, visit_u64;
        deserialize_i64: "a whole number", as_i64, visit_i64;
        deserialize_f64: "a number", as_f64, visit_f64;
        deserialize_str deserialize_string: "a string", as_str, visit_borrowed_str;
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let items = self.0.as_array().ok_or_else(|| expected("a list"))?;
        visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let fields = self.0.as_object().ok_or_else(|| expected("an object"))?;
        visitor.visit_map(MapDeserializer::new(fields.iter().map(field)))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_map(visitor)
    }

    /// Only enums without data are stored.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_enum(self.0.as_str().ok_or_else(|| expected("a string"))?.into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(_) => self.deserialize_bool(visitor),
            Value::Number(number) if number.is_i64() => self.deserialize_i64(visitor),
            Value::Number(_) => self.deserialize_f64(visitor),
            Value::String(_) => self.deserialize_str(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    serde::forward_to_deserialize_any!(i8 i16 i32 f32 char bytes byte_buf unit unit_struct identifier);
}

fn field<'a>((key, value): (&'a String, &'a Value)) -> (&'a str, Reader<'a>) {
    (key, Reader(value))
}
