//! What takes the place of the image codecs in a build without them.

pub(super) use {decode as bmp, decode as jpeg, decode as png, decode as pnm};

use super::{Pixels, Stream};
use crate::{Error, Result};

pub(super) fn decode(_: Box<dyn Stream>, _: u64) -> Result<Pixels> {
    Err(no_images())
}

pub(crate) fn encode_grey_png<const N: usize>(
    _: u32,
    _: u32,
    _: Option<[u8; N]>,
    _: impl Fn(crate::Cell) -> [u8; N],
) -> Result<Vec<u8>> {
    Err(no_images())
}

fn no_images() -> Error {
    Error::input("this build of Hillwise cannot read or write images").fix("Turn on its `images` feature.")
}
