//! Exact bytes for a value, and the value back from them: what the bindings' snapshots are made of.
//!
//! Any change to what a type writes needs a new `FORMAT` in `internal::snapshot`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::{Error, Result};

pub(crate) trait Pack: Sized {
    fn pack(&self, out: &mut Vec<u8>);

    /// Takes its own bytes from the front.
    fn unpack(bytes: &mut &[u8]) -> Result<Self>;
}

/// Packs a struct by all its fields, but those after `..`, which get their defaults; an enum that is `named` by
/// its name; or any other by its variant's number and fields.
macro_rules! packed {
    (named $($type:ty),+) => {$(
        impl $crate::pack::Pack for $type {
            fn pack(&self, out: &mut Vec<u8>) {
                $crate::pack::Pack::pack(&self.name().to_owned(), out);
            }

            fn unpack(bytes: &mut &[u8]) -> $crate::Result<Self> {
                <String as $crate::pack::Pack>::unpack(bytes)?.parse()
            }
        }
    )+};
    (enum $type:ty { $($tag:literal => $variant:ident $(($($item:ident),+))? $({ $($field:ident),+ })?),+ $(,)? }) => {
        impl $crate::pack::Pack for $type {
            fn pack(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($item),+))? $({ $($field),+ })? => {
                        out.push($tag);
                        $($($crate::pack::Pack::pack($item, out);)+)?
                        $($($crate::pack::Pack::pack($field, out);)+)?
                    }
                )+}
            }

            fn unpack(bytes: &mut &[u8]) -> $crate::Result<Self> {
                match <u8 as $crate::pack::Pack>::unpack(bytes)? {
                    $($tag => {
                        $($(let $item = $crate::pack::Pack::unpack(bytes)?;)+)?
                        $($(let $field = $crate::pack::Pack::unpack(bytes)?;)+)?
                        Ok(Self::$variant $(($($item),+))? $({ $($field),+ })?)
                    })+
                    _ => Err($crate::pack::damaged()),
                }
            }
        }
    };
    ($type:ty { $($field:ident),+ $(, .. $($dropped:ident),+)? $(,)? }) => {
        impl $crate::pack::Pack for $type {
            fn pack(&self, out: &mut Vec<u8>) {
                $($crate::pack::Pack::pack(&self.$field, out);)+
            }

            fn unpack(bytes: &mut &[u8]) -> $crate::Result<Self> {
                Ok(Self {
                    $($field: $crate::pack::Pack::unpack(bytes)?,)+
                    $($($dropped: Default::default(),)+)?
                })
            }
        }
    };
}

pub(crate) use packed;

pub(crate) fn damaged() -> Error {
    Error::input("the stored object is damaged or cut short").fix("Make it again from its inputs.")
}

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl Pack for $type {
            #[inline]
            fn pack(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn unpack(bytes: &mut &[u8]) -> Result<Self> {
                let (own, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
                *bytes = rest;
                Ok(Self::from_le_bytes(*own))
            }
        }
    )+};
}

numbers!(u8, u16, u32, u64, i64, f32, f64);

macro_rules! tuples {
    ($(($($type:ident $index:tt),+)),+) => {$(
        impl<$($type: Pack),+> Pack for ($($type,)+) {
            fn pack(&self, out: &mut Vec<u8>) {
                $(self.$index.pack(out);)+
            }

            fn unpack(bytes: &mut &[u8]) -> Result<Self> {
                Ok(($($type::unpack(bytes)?,)+))
            }
        }
    )+};
}

tuples!((A 0, B 1), (A 0, B 1, C 2));

/// Packs a type as another, which it turns into and comes back from.
macro_rules! packed_as {
    ($type:ty as $plain:ty, $to:expr, $from:expr) => {
        impl $crate::pack::Pack for $type {
            fn pack(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $plain = $to;
                $crate::pack::Pack::pack(&to(self), out);
            }

            fn unpack(bytes: &mut &[u8]) -> $crate::Result<Self> {
                let from: fn($plain) -> $crate::Result<Self> = $from;
                from($crate::pack::Pack::unpack(bytes)?)
            }
        }
    };
}

pub(crate) use packed_as;

packed_as!(bool as u8, |&flag| flag.into(), |byte| Ok(byte != 0));
packed_as!(usize as u64, |&count| count as u64, |count| Ok(count.try_into().unwrap_or(usize::MAX)));
packed_as!(String as Vec<u8>, |text| text.clone().into(), |bytes| bytes.try_into().map_err(|_| damaged()));
packed_as!(PathBuf as String, |path| path.to_string_lossy().into(), |text| Ok(text.into()));
packed_as!(Box<str> as String, ToString::to_string, |text| Ok(text.into()));
packed_as!(std::borrow::Cow<'static, str> as String, ToString::to_string, |text| Ok(text.into()));
packed!(Range<u32> { start, end });

// In an order that is the same on every run.
packed_as!(
    foldhash::HashSet<crate::terrain::Node> as Vec<u32>,
    |nodes| nodes.iter().map(|node| node.0).collect::<BTreeSet<_>>().into_iter().collect(),
    |nodes| Ok(nodes.into_iter().map(crate::terrain::Node).collect())
);

packed_as!(
    FixedBitSet as (usize, Vec<u8>),
    |set| {
        let mut octets = vec![0; set.len().div_ceil(8)];
        set.ones().for_each(|index| octets[index / 8] |= 1 << (index % 8));
        (set.len(), octets)
    },
    |(len, octets)| {
        let mut set = FixedBitSet::with_capacity(len.min(8 * octets.len()));
        set.extend((0..set.len()).filter(|index| octets[index / 8] & (1 << (index % 8)) != 0));
        Ok(set)
    }
);

impl<T: Pack> Pack for Vec<T> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.len().pack(out);
        for item in self {
            item.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Result<Self> {
        let count = usize::unpack(bytes)?;
        let mut items = Self::with_capacity(count.min(bytes.len() / size_of::<T>()));
        for _ in 0..count {
            items.push(T::unpack(bytes)?);
        }
        Ok(items)
    }
}

impl<T: Pack, const N: usize> Pack for [T; N] {
    fn pack(&self, out: &mut Vec<u8>) {
        for item in self {
            item.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Result<Self> {
        (0..N).map(|_| T::unpack(bytes)).collect::<Result<Vec<_>>>()?.try_into().map_err(|_| damaged())
    }
}

impl<K: Pack + Ord, V: Pack> Pack for BTreeMap<K, V> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.len().pack(out);
        for (key, value) in self {
            key.pack(out);
            value.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Result<Self> {
        (0..usize::unpack(bytes)?).map(|_| Pack::unpack(bytes)).collect()
    }
}

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.is_some().pack(out);
        if let Some(value) = self {
            value.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Result<Self> {
        bool::unpack(bytes)?.then(|| T::unpack(bytes)).transpose()
    }
}

macro_rules! pointers {
    ($($pointer:ident),+) => {$(
        impl<T: Pack> Pack for $pointer<T> {
            fn pack(&self, out: &mut Vec<u8>) {
                T::pack(self, out);
            }

            fn unpack(bytes: &mut &[u8]) -> Result<Self> {
                T::unpack(bytes).map(Self::new)
            }
        }
    )+};
}

pointers!(Arc, Box);
