//! LAS, and LAZ, which is decompressed on all cores.

use std::io::{Read, Seek};

use las::{Header, PointDataBuilder, Reader};

use super::{Scan, damaged};
use crate::Result;
use crate::import::raster::Source;
use crate::terrain::Crs;
use crate::terrain::crs::proj::geokeys::keys::GeoKeys;

/// Enough of a LAZ file's chunks to keep several cores busy.
const BYTES_AT_ONCE: u64 = 16 << 20;

pub(crate) fn read(mut source: Source, scan: &mut Scan) -> Result<()> {
    let damaged = |error| damaged("LAS", error);
    check_sizes(&mut source)?;
    let mut reader = Reader::new(source.stream).map_err(damaged)?;
    let (header, mut points) = (reader.header(), PointDataBuilder::new().for_header(reader.header()).build());
    let keys = geo_keys(header);
    (scan.crs, scan.height_unit_m, scan.is_upright) =
        (crs(header, &keys).transpose(), keys.height_unit_m(), true);
    // Where the flag for a point that is withheld lies in its record.
    let withheld = if header.point_format().is_extended { 0b100 } else { 0b1000_0000 };
    // Before version 1.4, the class of roads had no meaning.
    let no_class = if header.version().minor < 4 { 11 } else { 0 };
    let (length, mut left) = (points.record_len(), header.number_of_points());
    while left > 0 {
        let count =
            reader.fill_points(left.min(BYTES_AT_ONCE / length as u64), &mut points).map_err(damaged)?;
        let places = points.x().zip(points.y()).zip(points.z()).zip(points.classification());
        for ((((x, y), z), class), record) in places.zip(points.raw_bytes().chunks(length)) {
            if record[15] & withheld == 0 {
                scan.add_point([x, y, z], if class == no_class { 0 } else { class })?;
            }
        }
        left -= count.max(1);
    }
    Ok(())
}

/// The library takes as much memory as the header asks for.
fn check_sizes(source: &mut Source) -> Result<()> {
    let (stream, damaged) = (&mut source.stream, |why: &dyn std::fmt::Display| damaged("LAS", why));
    let header = las::raw::Header::read_from(&mut *stream).map_err(|error| damaged(&error))?;
    let mut end = Some(header.offset_to_point_data.into());
    if let Some(extended) = header.evlr.filter(|it| it.number_of_evlrs > 0) {
        end = Some(extended.start_of_first_evlr);
        for _ in 0..extended.number_of_evlrs {
            let Some(start) = end.filter(|&start| start < source.bytes) else { break };
            // The length of an extended record is at byte 20 of its 60.
            let mut length = [0; 8];
            let read = stream
                .seek(std::io::SeekFrom::Start(start + 20))
                .and_then(|_| stream.read_exact(&mut length));
            end = read.ok().and_then(|()| (start + 60).checked_add(u64::from_le_bytes(length)));
        }
    }
    stream.rewind().map_err(|error| damaged(&error))?;
    end.filter(|&end| end <= source.bytes)
        .map(drop)
        .ok_or_else(|| damaged(&"its header describes more than the file holds"))
}

/// From well-known text, or else from the keys of GeoTIFF.
fn crs(header: &Header, keys: &GeoKeys) -> Result<Option<Crs>> {
    let wkt = header.get_wkt_crs_bytes().map(String::from_utf8_lossy);
    if let Some(wkt) =
        wkt.as_deref().map(|wkt| wkt.trim_matches(['\0', '\'', ' '])).filter(|wkt| !wkt.is_empty())
    {
        return Crs::parse(wkt).map(Some);
    }
    if keys.directory.is_empty() { Ok(None) } else { keys.crs() }
}

fn geo_keys(header: &Header) -> GeoKeys {
    let record = |id: u16| {
        let own = header
            .all_vlrs()
            .find(|vlr| vlr.record_id == id && vlr.user_id.eq_ignore_ascii_case("LASF_Projection"));
        own.map_or(&[][..], |vlr| &vlr.data)
    };
    GeoKeys {
        directory: record(34735).as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
        doubles: record(34736).as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
        ascii: String::from_utf8_lossy(record(34737)).into_owned(),
    }
}
