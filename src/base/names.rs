//! Enums whose variants have one name each in files, flags and results.

/// An enum that [`named`] has given its names.
pub(crate) trait Named: std::fmt::Display + std::str::FromStr<Err = crate::Error> {
    const NAMES: &'static [&'static str];

    fn as_name(&self) -> &'static str;
}

/// Gives a plain enum `ALL`, `name`, `Display`, `FromStr` and serde's traits from one list of names.
macro_rules! named {
    ($type:ident, $what:literal, { $($variant:ident => $name:literal),+ $(,)? }) => {
        impl $type {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The value's name in files, flags and results.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl $crate::base::names::Named for $type {
            const NAMES: &'static [&'static str] = &[$($name),+];

            fn as_name(&self) -> &'static str {
                self.name()
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
                    $crate::Error::input(format!("there is no {} `{text}`", $what)).suggest(text, [$($name),+])
                })
            }
        }
    };
}

pub(crate) use named;

/// A name in lower case with single spaces, for matching names as people type them.
pub(crate) fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// A path as results give it. Results are shared, so one that is absolute is cut down to its file's name.
pub fn shown_path(path: &std::path::Path) -> String {
    let name = path.file_name().filter(|_| path.has_root());
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Text with each control character but tabs and line ends written as JSON would escape it, so that a name from a
/// file cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let escaped = |letter: char| match letter {
        _ if letter.is_control() && !"\t\n".contains(letter) => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.split_inclusive(char::is_control)
        .flat_map(|part| {
            let last = part.chars().next_back().unwrap_or_default();
            [part[..part.len() - last.len_utf8()].to_owned(), escaped(last)]
        })
        .collect()
}
