//! The files of the Point Cloud Library: as text, binary, or compressed, which is held in memory whole.

use std::io::{Read, Seek};

use pcd_rs::{DataKind, DynReader, Field, PcdMeta};

use super::{Scan, damaged, is_class};
use crate::import::raster::Source;
use crate::{Error, Result};

/// The most values of one point.
const MOST_VALUES: u64 = 1 << 16;
/// LZF makes no more bytes of one.
const MOST_EXPANSION: u64 = 100;

pub(crate) fn read(mut source: Source, scan: &mut Scan) -> Result<()> {
    let meta = checked_header(&mut source)?;
    let place = |is_it: &dyn Fn(&str) -> bool| meta.field_defs.iter().position(|field| is_it(&field.name));
    let [Some(x), Some(y), Some(z)] =
        ["x", "y", "z"].map(|axis| place(&|name| name.eq_ignore_ascii_case(axis)))
    else {
        return Err(Error::input("the file has no fields x, y and z").fix("Export its points again."));
    };
    let (class, reader) =
        (place(&is_class), DynReader::from_reader(source.stream).map_err(|error| damaged("PCD", error))?);
    for (number, record) in (1..).zip(reader) {
        let fields = record
            .map_err(|error| damaged("PCD", format!("point {number} of {}: {error}", meta.num_points)))?
            .0;
        let point = [x, y, z].map(|axis| number_of(&fields[axis]));
        // A scan in rows and columns keeps the places of the beams that met nothing.
        if meta.height <= 1 || !point.iter().any(|at| at.is_nan()) {
            scan.add_point(point, class.map_or(0, |class| number_of(&fields[class]) as u8))?;
        }
    }
    Ok(())
}

/// The library trusts the sizes that a file gives.
fn checked_header(source: &mut Source) -> Result<PcdMeta> {
    let meta = PcdMeta::from_reader(&mut source.stream).map_err(|error| damaged("PCD", error))?;
    let mut is_sound = meta.field_defs.iter().all(|field| field.count <= MOST_VALUES);
    if is_sound && meta.data == DataKind::BinaryCompressed {
        let mut sizes = [[0; 4]; 2];
        source.stream.read_exact(sizes.as_flattened_mut()).map_err(|error| damaged("PCD", error))?;
        let [packed, whole] = sizes.map(|size| u64::from(u32::from_le_bytes(size)));
        let each: u64 = meta.field_defs.iter().map(|field| field.kind.byte_size() as u64 * field.count).sum();
        is_sound = packed <= source.bytes
            && whole <= MOST_EXPANSION * packed
            && meta.num_points.checked_mul(each) == Some(whole);
    }
    source.stream.rewind().map_err(|error| damaged("PCD", error))?;
    if is_sound { Ok(meta) } else { Err(damaged("PCD", "its sizes do not agree with its header")) }
}

fn number_of(field: &Field) -> f64 {
    let first = match field {
        Field::I8(all) => all.first().map(|&own| own.into()),
        Field::I16(all) => all.first().map(|&own| own.into()),
        Field::I32(all) => all.first().map(|&own| own.into()),
        Field::I64(all) => all.first().map(|&own| own as f64),
        Field::U8(all) => all.first().map(|&own| own.into()),
        Field::U16(all) => all.first().map(|&own| own.into()),
        Field::U32(all) => all.first().map(|&own| own.into()),
        Field::U64(all) => all.first().map(|&own| own as f64),
        Field::F32(all) => all.first().map(|&own| own.into()),
        Field::F64(all) => all.first().copied(),
    };
    first.unwrap_or(f64::NAN)
}
