//! Formats that maps often come in and that are not read: each is named, with the way to convert it.

use Conversion::{Choose, Say, Translate};

use super::{Source, srtm};
use crate::Error;

#[derive(Clone, Copy)]
enum Conversion {
    Translate,
    /// A translation of a file that may hold several rasters.
    Choose,
    Say(&'static str),
}

const UNPACK: Conversion = Say("Unpack it, and name the map that is inside.");

const ONE_ARRAY: Conversion = Say("Save the one array with `numpy.save`.");

/// A name, the ways in which its files start, and its extensions. The first that fits counts.
type Format = (&'static str, &'static [&'static [u8]], &'static [&'static str], Conversion);

const FORMATS: &[Format] = &[
    ("a NumPy archive (.npz)", &[], &["npz"], ONE_ARRAY),
    (
        "a Python pickle",
        &[b"\x80\x02", b"\x80\x03", b"\x80\x04\x95", b"\x80\x05\x95"],
        &["pkl", "pickle"],
        ONE_ARRAY,
    ),
    ("a spreadsheet", &[], &["xlsx", "xls", "ods"], Say("Save the sheet as CSV.")),
    ("a zip archive", &[b"PK\x03\x04"], &[], UNPACK),
    ("compressed with gzip", &[b"\x1f\x8b\x08"], &[], UNPACK),
    (
        "an archive",
        &[b"7z\xbc\xaf", b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd", b"Rar!\x1a"],
        &["tar"],
        UNPACK,
    ),
    ("NetCDF", &[b"CDF\x01", b"CDF\x02", b"CDF\x05"], &["nc", "nc4"], Choose),
    ("a MATLAB file", &[b"MATLAB 5", b"MATLAB 7"], &[], Say("Save the heights as CSV, with `writematrix`.")),
    ("HDF", &[b"\x89HDF", b"\x0e\x03\x13\x01"], &[], Choose),
    ("a GeoPackage", &[], &["gpkg"], Choose),
    ("an SQLite database, such as a GeoPackage or MBTiles", &[b"SQLite format 3"], &[], Choose),
    ("an E57 point cloud", &[b"ASTM-E57"], &["e57"], Say("Convert it to LAZ, as with `pdal translate`.")),
    (
        "a mesh in Collada, glTF or FBX",
        &[b"glTF"],
        &["dae", "gltf", "glb", "fbx"],
        Say("Save it as OBJ, STL or PLY."),
    ),
    ("ERDAS Imagine", &[b"EHFA_HEADER_TAG"], &[], Translate),
    ("JPEG 2000", &[b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51"], &[], Translate),
    ("a GDAL virtual raster (VRT)", &[b"<VRTDataset"], &["vrt"], Translate),
    ("DTED", &[b"UHL1"], &["dt0", "dt1", "dt2"], Translate),
    ("a Surfer grid", &[b"DSAA", b"DSBB", b"DSRB"], &[], Translate),
    ("a GRASS ASCII grid", &[b"north:", b"proj:"], &[], Translate),
    ("a planetary image (PDS or ISIS)", &[b"PDS_VERSION_ID", b"Object = IsisCube"], &[], Translate),
    ("WebP, GIF or OpenEXR", &[b"GIF87a", b"GIF89a", b"\x76\x2f\x31\x01"], &["webp"], Translate),
    ("a raw raster (BIL, BIP, BSQ or FLT)", &[], &["bil", "bip", "bsq", "flt"], Translate),
    (
        "the header of a raw raster",
        &[],
        &["hdr"],
        Say("Convert the file of samples beside it with `gdal_translate`."),
    ),
    ("a USGS or GTOPO30 DEM", &[], &["dem"], Translate),
    ("an ArcInfo, SAGA or Idrisi grid", &[], &["adf", "sdat", "rst"], Translate),
    ("a shapefile", &[], &["shp"], Say("Make a grid of its heights first, as with `gdal_grid`.")),
    (
        "a web page",
        &[b"<!DOCTYPE html", b"<!doctype html", b"<html"],
        &[],
        Say("The download may have failed: get it again."),
    ),
    (
        "a Git LFS pointer",
        &[b"version https://git-lfs"],
        &[],
        Say("Fetch the map itself with `git lfs pull`."),
    ),
];

/// What a file is, if no reader knows it and yet that can be told.
pub(super) fn refusal(source: &Source) -> Option<Error> {
    let fits = |(_, starts, extensions, _): &&Format| {
        source.has_extension(extensions) || starts.iter().any(|start| source.head.starts_with(start))
    };
    let Some(&(name, .., mend)) = FORMATS.iter().find(fits) else { return srtm::near_miss(source) };
    let convert = format!("Convert it with `gdal_translate \"{}\" map.tif`.", source.path.display());
    let fix = match mend {
        Translate => convert,
        Choose => convert + " If it holds several rasters, `gdalinfo` lists their names.",
        Say(fix) => fix.to_owned(),
    };
    Some(Error::input(format!("the file is {name}, which cannot be read as a map")).fix(fix))
}
