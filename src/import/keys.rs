//! The keys at the top of a terrain's file.

/// The keys that only a terrain's file has.
const OWN: [&str; 5] = ["heightmap", "heights", "resources", "places", "blocks"];

/// The keys that say how to read the heights.
pub(super) const HEIGHT_KEYS: [&str; 15] = [
    "cell_size_m",
    "origin",
    "crs",
    "height_range_m",
    "encoding",
    "height_scale",
    "height_offset",
    "height_unit",
    "height_level_m",
    "no_data",
    "window",
    "resample",
    "smooth_heights_cells",
    "gravity_mps2",
    "cell_weights",
];

/// The keys that name what is laid over the heights.
pub(super) const LAYER_KEYS: [&str; 7] =
    ["surface_map", "layers", "grade_penalty", "keep_out", "obstacles", "unknown_cells", "sites"];

pub(super) fn keys() -> Vec<&'static str> {
    [&OWN[..], &HEIGHT_KEYS, super::format_options::FormatOptions::KEYS, &LAYER_KEYS].concat()
}
