//! A map of values as a GeoTIFF: 32-bit floats in Deflate strips, with NaN for no data.

use std::io::{self, Write};

use super::value_map::ValueMap;
use crate::io::tiff_tags as tag;
use crate::terrain::crs::proj::geokeys::keys::GeoKeys;
use crate::terrain::{Grid, GridCell, Placement};

/// About so many cells go in a strip.
const STRIP_CELLS: u32 = 1 << 16;

/// A tag, the type and the number of its values, and their bytes.
type Entry = (u16, u16, usize, Vec<u8>);

pub(super) fn write(map: &ValueMap, out: &mut dyn Write) -> io::Result<()> {
    let strips = strips(map)?;
    // Leave room for the directory within the reach of 32-bit offsets.
    let is_big = strips.iter().map(|strip| strip.len() as u64).sum::<u64>() > 4_000_000_000;
    assemble(map, &strips, is_big, out)
}

fn strip_rows(grid: &Grid) -> u32 {
    (STRIP_CELLS / grid.cols).clamp(1, grid.rows)
}

fn strips(map: &ValueMap) -> io::Result<Vec<Vec<u8>>> {
    let (grid, height) = (map.grid, strip_rows(map.grid));
    let strip = |(plain, packed): &mut (Vec<u8>, Vec<u8>), index: usize| {
        plain.clear();
        for row in (index as u32 * height..grid.rows).take(height as usize) {
            let value = |col| (map.value)(grid.cell(GridCell::new(col, row))).unwrap_or(f32::NAN);
            plain.extend((0..grid.cols).flat_map(|col| value(col).to_le_bytes()));
        }
        packed.resize(zlib_rs::compress_bound(plain.len()), 0);
        match zlib_rs::compress_slice(packed, plain, zlib_rs::DeflateConfig::new(2)) {
            (bytes, zlib_rs::ReturnCode::Ok) => Ok(bytes.to_vec()),
            (_, code) => Err(io::Error::other(format!("Deflate failed with {code:?}"))),
        }
    };
    crate::base::parallel::map(grid.rows.div_ceil(height) as usize, strip).into_iter().collect()
}

/// The header, the strips, the directory, and the values that do not fit in that.
fn assemble(map: &ValueMap, strips: &[Vec<u8>], is_big: bool, out: &mut dyn Write) -> io::Result<()> {
    let (head, wide, counter, long): (&[u8], _, _, _) =
        if is_big { (b"II+\0\x08\0\0\0", 8, 8, tag::LONG8) } else { (b"II*\0", 4, 2, tag::LONG) };
    let number = |value: u64, width: usize| value.to_le_bytes().into_iter().take(width);
    let longs = |tag, values: &[u64]| {
        (tag, long, values.len(), values.iter().flat_map(|&value| number(value, wide)).collect())
    };
    let lens: Vec<u64> = strips.iter().map(|strip| strip.len() as u64).collect();
    let mut end = (head.len() + wide) as u64;
    let offsets: Vec<u64> = lens.iter().map(|len| (end, end += len).0).collect();
    let mut entries = description(map);
    entries.extend([longs(tag::STRIP_OFFSETS, &offsets), longs(tag::STRIP_BYTES, &lens)]);
    entries.retain(|&(_, _, count, _)| count > 0);
    entries.sort_by_key(|&(tag, ..)| tag);

    let start = end.next_multiple_of(2);
    let spill_start = start + (counter + entries.len() * (4 + 2 * wide) + wide) as u64;
    let (mut directory, mut spill): (Vec<u8>, Vec<u8>) =
        (number(entries.len() as u64, counter).collect(), Vec::new());
    for (tag, kind, count, mut bytes) in entries {
        directory
            .extend([tag, kind].into_iter().flat_map(u16::to_le_bytes).chain(number(count as u64, wide)));
        if bytes.len() <= wide {
            bytes.resize(wide, 0);
            directory.extend(bytes);
        } else {
            directory.extend(number(spill_start + spill.len() as u64, wide));
            bytes.resize(bytes.len().next_multiple_of(2), 0);
            spill.extend(bytes);
        }
    }
    directory.extend(number(0, wide));
    out.write_all(&head.iter().copied().chain(number(start, wide)).collect::<Vec<_>>())?;
    strips.iter().try_for_each(|strip| out.write_all(strip))?;
    [&[0][..(start - end) as usize], &directory, &spill].iter().try_for_each(|bytes| out.write_all(bytes))
}

fn description(map: &ValueMap) -> Vec<Entry> {
    let shorts = |tag, values: &[u16]| {
        (tag, tag::SHORT, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect())
    };
    let doubles = |tag, values: &[f64]| {
        (tag, tag::DOUBLE, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect())
    };
    let long = |tag, value: u32| (tag, tag::LONG, 1, value.to_le_bytes().to_vec());
    let text = |tag, text: &str| {
        (tag, tag::ASCII, text.len() + usize::from(!text.is_empty()), [text.as_bytes(), &[0]].concat())
    };
    let ValueMap { grid, name, unit, .. } = map;
    let notes = format!(
        "<GDALMetadata><Item name=\"DESCRIPTION\" sample=\"0\" role=\"description\">{name}</Item>\
         <Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">{unit}</Item></GDALMetadata>"
    );
    let mut entries = vec![
        long(tag::WIDTH, grid.cols),
        long(tag::HEIGHT, grid.rows),
        long(tag::ROWS_PER_STRIP, strip_rows(grid)),
        shorts(tag::BITS_PER_SAMPLE, &[32]),
        shorts(tag::SAMPLE_FORMAT, &[3]),
        shorts(tag::COMPRESSION, &[8]),
        shorts(tag::PHOTOMETRIC, &[1]),
        shorts(tag::SAMPLES_PER_PIXEL, &[1]),
        shorts(tag::PLANAR, &[1]),
        text(tag::GDAL_METADATA, &notes),
        text(tag::GDAL_NO_DATA, "nan"),
    ];
    let placement = grid.own_placement();
    let [x, y] = placement.xy([0.0; 2]);
    let Placement { across: [ax, ay], down: [dx, dy], .. } = placement;
    if placement.is_upright() {
        entries.push(doubles(tag::PIXEL_SCALE, &[ax, -dy, 0.0]));
        entries.push(doubles(tag::TIE_POINTS, &[0.0, 0.0, 0.0, x, y, 0.0]));
    } else {
        let matrix = [[ax, dx, 0.0, x], [ay, dy, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        entries.push(doubles(tag::TRANSFORMATION, matrix.as_flattened()));
    }
    if let Some(keys) = grid.crs.as_deref().map(GeoKeys::of) {
        entries.push(shorts(tag::GEO_KEYS, &keys.directory));
        entries.push(doubles(tag::GEO_DOUBLES, &keys.doubles));
        entries.push(text(tag::GEO_ASCII, &keys.ascii));
    }
    entries
}

#[cfg(test)]
mod tests {
    use tiff::decoder::{Decoder, DecodingResult};

    use super::*;

    #[test]
    fn another_reader_finds_every_value_in_a_tiff_and_in_a_bigtiff() {
        let grid = Grid::new(301, 450, [2.0, 3.0]).unwrap();
        let value = |cell: crate::Cell| (cell.col != 7).then_some((cell.row * 301 + cell.col) as f32);
        let map = ValueMap { grid: &grid, value: &value, name: "time_s", unit: "s" };
        for is_big in [false, true] {
            let mut bytes = Vec::new();
            assemble(&map, &strips(&map).unwrap(), is_big, &mut bytes).unwrap();
            let read = Decoder::new(io::Cursor::new(bytes)).unwrap().read_image().unwrap();
            let DecodingResult::F32(values) = read else { panic!("they are not floats") };
            let values = values.into_iter().map(|value| Some(value).filter(|value| !value.is_nan()));
            assert!(values.eq(grid.cells().map(value)));
        }
    }
}
