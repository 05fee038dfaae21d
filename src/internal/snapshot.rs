//! Exact copies of inputs and results as bytes, which name no file that must be there.

use sha2::{Digest, Sha256};

use super::{Portable, Results};
use crate::batch::Trial;
use crate::fleet::{Fleet, FleetReport};
use crate::pack::{Pack, damaged, packed, packed_as};
use crate::{Algorithm, Cause, Charge, Finish, Heuristic, Moves, Objective, Outcome};
use crate::{Error, NavMesh, Reach, Report, Result, Robot, Terrain};

const MAGIC: &[u8; 8] = b"hillwise";
/// It goes up with any change to what is packed.
const FORMAT: u32 = 2;

/// A value that can be stored, or sent to another machine.
pub trait Snapshot: Sized {
    /// A mark, the format's number, the type's name, the value, and a SHA-256 of all that.
    fn snapshot(&self) -> Vec<u8>;

    /// The value again.
    ///
    /// # Errors
    /// If the bytes are damaged, or of another format or type.
    fn restore(bytes: &[u8]) -> Result<Self>;
}

macro_rules! snapshots {
    ($($name:literal: $type:ty),+ $(,)?) => {$(
        impl Snapshot for $type {
            fn snapshot(&self) -> Vec<u8> {
                seal($name, self)
            }

            fn restore(bytes: &[u8]) -> Result<Self> {
                unseal($name, bytes)
            }
        }
    )+};
}

snapshots! {
    "terrain": Terrain,
    "robot": Robot,
    "navmesh": NavMesh,
    "report": Report,
    "reach": Reach,
    "fleet": (Fleet, FleetReport),
    "study": Portable,
    "trials": Vec<Trial>,
    "results": Results,
}

fn seal(name: &str, value: &impl Pack) -> Vec<u8> {
    let mut out = MAGIC.to_vec();
    (FORMAT, name.to_owned()).pack(&mut out);
    value.pack(&mut out);
    let sum = Sha256::digest(&out);
    out.extend_from_slice(&sum);
    out
}

fn unseal<T: Pack>(name: &str, bytes: &[u8]) -> Result<T> {
    let (sealed, sum) = bytes.split_last_chunk::<32>().ok_or_else(damaged)?;
    let mut rest = sealed.strip_prefix(MAGIC).ok_or_else(damaged)?;
    let format = u32::unpack(&mut rest)?;
    if format != FORMAT {
        let cause = format!("the stored {name} has format {format}, but this Hillwise reads format {FORMAT}");
        return Err(Error::input(cause).fix("Load it with the version that stored it, or make it again."));
    }
    if Sha256::digest(sealed)[..] != sum[..] || String::unpack(&mut rest)? != name {
        return Err(damaged());
    }
    T::unpack(&mut rest)
}

packed!(named Algorithm, Cause, Charge, Heuristic, Moves, Objective, Outcome, crate::fleet::Method);
packed!(enum Finish { 0 => AtGoal, 1 => AtStart });

packed_as!(
    NavMesh as (Terrain, Robot, Moves),
    |mesh| (mesh.terrain().clone(), mesh.robot().clone(), mesh.moves()),
    |(terrain, robot, moves)| NavMesh::builder(&terrain, &robot).moves(moves).build()
);
