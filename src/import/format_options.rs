//! The options of a terrain that only some formats take: those of scans and meshes, and of files with no header.

use std::str::FromStr;

use crate::base::names::named;
use crate::io::document::{Table, Value};
use crate::{Error, Result};

/// The axis of a scan or a mesh that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in surveying and robotics: x is east and y is north.
    Z,
    /// As in computer graphics: x is east and z is south.
    Y,
}

named!(UpAxis, "axis", { Z => "z", Y => "y" });

/// The order of a sample's two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ByteOrder {
    /// The low byte first, which Unity calls "Windows".
    Little,
    /// The high byte first, which Unity calls "Mac".
    Big,
}

named!(ByteOrder, "byte order", { Little => "little", Big => "big" });

/// The side of the map that a file starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FirstRow {
    /// As in an image, and in Unreal.
    North,
    /// As Unity writes it, unless told to flip.
    South,
}

named!(FirstRow, "side", { North => "north", South => "south" });

/// A value that a terrain's file can hold.
trait Setting: Sized {
    fn read(value: &Value) -> Result<Self>;

    fn to_toml(&self) -> String;
}

impl Setting for f64 {
    fn read(value: &Value) -> Result<Self> {
        value.number()
    }

    fn to_toml(&self) -> String {
        format!("{self:?}")
    }
}

impl Setting for u32 {
    fn read(value: &Value) -> Result<Self> {
        crate::io::decimal::whole(value.number()?).ok_or_else(|| value.must_be("a whole number"))
    }

    fn to_toml(&self) -> String {
        self.to_string()
    }
}

impl<T: crate::base::names::Named + FromStr<Err = Error>> Setting for T {
    fn read(value: &Value) -> Result<Self> {
        value.text()?.parse().map_err(|error| value.place(error))
    }

    fn to_toml(&self) -> String {
        format!("\"{}\"", self.as_name())
    }
}

/// Declares each once, as a field and a key.
macro_rules! options {
    ($($key:ident: $type:ty,)+) => {
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct FormatOptions {
            $(pub $key: Option<$type>,)+
        }

        impl FormatOptions {
            pub const KEYS: &[&str] = &[$(stringify!($key)),+];

            pub fn from_table(root: &Table) -> Result<Self> {
                Ok(Self { $($key: root.get(stringify!($key)).as_ref().map(Setting::read).transpose()?,)+ })
            }

            pub fn or(&self, other: &Self) -> Self {
                Self { $($key: self.$key.or(other.$key),)+ }
            }

            /// Each key that is set, with its value in TOML.
            pub fn settings(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
                [$(self.$key.map(|value| (stringify!($key), value.to_toml())),)+].into_iter().flatten()
            }
        }
    };
}

options! {
    fill_gaps_m: f64,
    object_size_m: f64,
    up_axis: UpAxis,
    coordinate_scale: f64,
    raw_cols: u32,
    byte_order: ByteOrder,
    first_row: FirstRow,
}

impl FormatOptions {
    pub const SCAN_KEYS: &[&str] = Self::KEYS.split_at(4).0;
    pub const RAW_KEYS: &[&str] = Self::KEYS.split_at(4).1;

    pub fn check(&self) -> Result<()> {
        for (key, size_m) in [("fill_gaps_m", self.fill_gaps_m), ("object_size_m", self.object_size_m)] {
            if let Some(size_m) = size_m.filter(|size_m| !(0.0..=1e6).contains(size_m)) {
                return Err(Error::input(format!("a size of {size_m} m is out of range"))
                    .fix(format!("Give ‹{key}› in metres, from 0 to a million."))
                    .for_key(key));
            }
        }
        match self.coordinate_scale {
            Some(scale) if !(scale.is_normal() && scale > 0.0) => {
                Err(Error::input(format!("the coordinates' scale is {scale}"))
                    .fix("Give the metres in one unit of the file, as in ‹coordinate_scale = 0.001›.")
                    .for_key("coordinate_scale"))
            }
            _ => Ok(()),
        }
    }
}
