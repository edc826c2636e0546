//! Serde for records, in the form that a derive would give them: `{"Pay": {"order": 7}}`.

use std::any::Any;
use std::fmt::{self, Formatter};
use std::marker::PhantomData;

use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserializer, Serialize, Serializer};

use super::provenance::ErasableRecord;
use super::reflection::{ColumnSource, ColumnVisitor};
use crate::model::{Record, Serde, Value};

/// Implements the serde traits for the enum `$owner` and its row structs.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($owner:ident $($variant:ident $name:ident)*) => {
        impl $crate::__private::serde::Variants for super::$owner {
            const ENUM_NAME: &'static str = stringify!($owner);
            const NAMES: &'static [&'static str] = &[$(stringify!($variant)),*];
        }

        $crate::__impl_serde!(@type $owner, |this| *this, serialize_enum, |source| $crate::__private::serde::deserialize_enum(source));
        $($crate::__impl_serde!(@type $name, |this| super::$owner::$variant(*this), serialize_struct, |source| {
            match $crate::__private::serde::deserialize_struct(stringify!($variant), source)? {
                super::$owner::$variant(record) => Ok(record),
                _ => unreachable!("the record has the requested variant"),
            }
        });)*
    };
    (@type $name:ident, |$this:ident| $record:expr, $serialize:ident, |$source:ident| $deserialize:expr) => {
        impl $crate::__private::serde::Serialize for super::$name {
            fn serialize<S: $crate::__private::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $this = self;
                $crate::__private::serde::$serialize($record, serializer)
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for super::$name {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>($source: D) -> Result<Self, D::Error> {
                $deserialize
            }
        }
    };
}

/// The Rust names of an enum and of its variants, which are in the order of `RELATIONS`.
pub trait Variants: Record + ErasableRecord {
    const ENUM_NAME: &'static str;
    const NAMES: &'static [&'static str];
}

fn find_variant_index<R: Variants>(record: &R) -> usize {
    R::RELATIONS.iter().take_while(|(_, schema)| !std::ptr::eq(*schema, record.schema())).count()
}

pub fn serialize_enum<R: Variants, S: Serializer>(
    record: R,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let index = find_variant_index(&record);
    serializer.serialize_newtype_variant(
        R::ENUM_NAME,
        index as u32,
        R::NAMES[index],
        &Fields(record),
    )
}

struct Fields<R>(R);

impl<R: Variants> Serialize for Fields<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_struct(self.0, serializer)
    }
}

pub fn serialize_struct<R: Variants, S: Serializer>(
    record: R,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let names = record.schema().columns;
    let output = serializer.serialize_struct(R::NAMES[find_variant_index(&record)], names.len())?;
    let mut writer = FieldWriter { output, names: names.iter(), error: None };
    record.visit_columns(&mut writer);
    writer.error.map_or_else(|| writer.output.end(), Err)
}

struct FieldWriter<S: SerializeStruct> {
    output: S,
    names: std::slice::Iter<'static, &'static str>,
    error: Option<S::Error>,
}

impl<S: SerializeStruct> ColumnVisitor for FieldWriter<S> {
    fn visit_column<T: Value>(&mut self, value: &T) {
        if let (Some(name), None) = (self.names.next(), &self.error) {
            self.error = self.output.serialize_field(name, &Serde(*value)).err();
        }
    }
}

pub fn deserialize_enum<'de, R: Variants, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<R, D::Error> {
    deserializer.deserialize_enum(R::ENUM_NAME, R::NAMES, EnumVisitor(PhantomData))
}

pub fn deserialize_struct<'de, R: Variants, D: Deserializer<'de>>(
    variant: &str,
    deserializer: D,
) -> Result<R, D::Error> {
    StructVisitor(R::NAMES.iter().take_while(|name| **name != variant).count(), PhantomData)
        .deserialize(deserializer)
}

struct EnumVisitor<R>(PhantomData<R>);

impl<'de, R: Variants> Visitor<'de> for EnumVisitor<R> {
    type Value = R;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "enum {}", R::ENUM_NAME)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<R, A::Error> {
        let (index, variant) = access.variant_seed(NameIndex(R::NAMES))?;
        variant.newtype_variant_seed(StructVisitor(index, PhantomData))
    }
}

/// Deserializes an identifier to its index among these names.
struct NameIndex(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for NameIndex {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for NameIndex {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "one of `{}`", self.0.join("`, `"))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<usize, E> {
        self.0
            .iter()
            .position(|name| *name == text)
            .ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(text), &self))
    }

    fn visit_u64<E: Error>(self, index: u64) -> Result<usize, E> {
        let valid = usize::try_from(index).ok().filter(|index| *index < self.0.len());
        valid.ok_or_else(|| E::invalid_value(serde::de::Unexpected::Unsigned(index), &self))
    }
}

/// Deserializes the struct of the variant with this index.
struct StructVisitor<R>(usize, PhantomData<R>);

impl<R: Variants> StructVisitor<R> {
    fn get_columns(&self) -> &'static [&'static str] {
        R::RELATIONS[self.0].1.columns
    }

    fn build_record<E: Error>(&self, values: Vec<Option<Box<dyn Any>>>) -> Result<R, E> {
        let missing =
            values.iter().position(Option::is_none).map_or("", |column| self.get_columns()[column]);
        R::build_record(R::RELATIONS[self.0].0, &mut values.into_iter())
            .ok_or_else(|| E::missing_field(missing))
    }
}

impl<'de, R: Variants> DeserializeSeed<'de> for StructVisitor<R> {
    type Value = R;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<R, D::Error> {
        deserializer.deserialize_struct(R::NAMES[self.0], self.get_columns(), self)
    }
}

impl<'de, R: Variants> Visitor<'de> for StructVisitor<R> {
    type Value = R;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", R::NAMES[self.0])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<R, A::Error> {
        let values = (0..self.get_columns().len())
            .map(|column| access.next_element_seed(ColumnSeed(&self, column)));
        self.build_record(values.collect::<Result<_, _>>()?)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<R, A::Error> {
        let mut values = Vec::from_iter(self.get_columns().iter().map(|_| None));
        while let Some(column) = access.next_key_seed(NameIndex(self.get_columns()))? {
            if values[column].replace(access.next_value_seed(ColumnSeed(&self, column))?).is_some()
            {
                return Err(Error::duplicate_field(self.get_columns()[column]));
            }
        }
        self.build_record(values)
    }
}

impl ColumnSource for std::vec::IntoIter<Option<Box<dyn Any>>> {
    fn read_column<T: Value>(&mut self) -> Option<T> {
        self.next()??.downcast_ref().copied()
    }
}

/// Deserializes the column with this index. Its type is known only to `build_record`.
struct ColumnSeed<'v, R>(&'v StructVisitor<R>, usize);

impl<'de, R: Variants> DeserializeSeed<'de> for ColumnSeed<'_, R> {
    type Value = Box<dyn Any>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let result = Err(Error::custom("there is no such column"));
        let mut reader =
            ColumnReader { skipped_count: self.1, deserializer: Some(deserializer), result };
        R::build_record(R::RELATIONS[self.0.0].0, &mut reader);
        reader.result
    }
}

struct ColumnReader<D, E> {
    skipped_count: usize,
    deserializer: Option<D>,
    result: Result<Box<dyn Any>, E>,
}

impl<'de, D: Deserializer<'de>> ColumnSource for ColumnReader<D, D::Error> {
    fn read_column<T: Value>(&mut self) -> Option<T> {
        match self.skipped_count.checked_sub(1) {
            Some(remaining) => self.skipped_count = remaining,
            None => {
                self.result = T::deserialize_value(self.deserializer.take()?)
                    .map(|value| Box::new(value) as _)
            }
        }
        None
    }
}
