//! Exact copies of inputs and results as bytes, which name no file that must be there.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"hillwise";
/// The format's number goes up with any change to the fields of a type that is stored.
const FORMAT: u32 = 2;

/// A value that can be stored, or sent to another machine.
pub trait Snapshot: Serialize + DeserializeOwned {
    /// A mark, the format's number, the value in postcard's format, and a SHA-256 of all that.
    fn snapshot(&self) -> Vec<u8> {
        let mut bytes =
            postcard::to_extend(self, [&MAGIC[..], &FORMAT.to_le_bytes()].concat()).expect("memory takes it");
        let sum = Sha256::digest(&bytes);
        bytes.extend_from_slice(&sum);
        bytes
    }

    /// The value again.
    ///
    /// # Errors
    /// If the bytes are damaged, or of another format or type.
    fn restore(bytes: &[u8]) -> Result<Self> {
        let damaged = || {
            Error::input("the stored object is damaged or cut short").fix("Make it again from its inputs.")
        };
        let (sealed, sum) = bytes.split_last_chunk::<32>().ok_or_else(damaged)?;
        let (format, value) =
            sealed.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
        let format = u32::from_le_bytes(*format);
        if format != FORMAT {
            let cause =
                format!("the stored object has format {format}, but this Hillwise reads format {FORMAT}");
            return Err(Error::input(cause).fix("Load it with the version that stored it, or make it again."));
        }
        match (Sha256::digest(sealed)[..] == sum[..]).then(|| postcard::take_from_bytes(value)) {
            Some(Ok((value, []))) => Ok(value),
            _ => Err(damaged()),
        }
    }
}

impl<T: Serialize + DeserializeOwned> Snapshot for T {}
