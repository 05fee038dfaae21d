//! The page's files, built into the program.

macro_rules! embed {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),+]
    };
}

const FILES: &[(&str, &str)] = embed![
    "api.js",
    "controls.css",
    "dom.js",
    "icon.svg",
    "index.html",
    "layout.css",
    "main.js",
    "map.js",
    "numbers.js",
    "palette.js",
    "panels/controls.js",
    "panels/export.js",
    "panels/legend.js",
    "panels/limits.js",
    "panels/pins.js",
    "panels/player.js",
    "panels/profiles.js",
    "panels/readout.js",
    "panels/result.js",
    "panels/tools.js",
    "panels/views.js",
    "shows/courier.js",
    "shows/director.js",
    "shows/drive.js",
    "shows/fleet.js",
    "shows/route.js",
    "shows/track.js",
    "shows/trip.js",
    "stage.css",
    "stage/camera.js",
    "stage/gestures.js",
    "stage/gl.js",
    "stage/ground.js",
    "stage/painter.js",
    "stage/rover.js",
    "stage/shaders.js",
    "stage/sight.js",
    "stage/stage.js",
    "stage/tile.js",
    "stage/tiles.js",
    "state.js",
];

/// The media type and the text of one of the page's files.
pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let &(name, text) = FILES.iter().find(|(own, _)| *own == name)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text))
}
