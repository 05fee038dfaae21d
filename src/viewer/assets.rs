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
    "history.js",
    "icon.svg",
    "index.html",
    "items.js",
    "layout.css",
    "main.js",
    "map.js",
    "numbers.js",
    "palette.js",
    "panels/controls.js",
    "panels/export.js",
    "panels/legend.js",
    "panels/limits.js",
    "panels/options.js",
    "panels/pins.js",
    "panels/player.js",
    "panels/profiles.js",
    "panels/readout.js",
    "panels/result.js",
    "panels/schedule.js",
    "panels/tools.js",
    "panels/views.js",
    "panels/waypoints.js",
    "shows/courier.js",
    "shows/director.js",
    "shows/drive.js",
    "shows/fleet.js",
    "shows/route.js",
    "shows/search.js",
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
    "waypoint.js",
    "words.js",
];

/// The path, the media type and the text of each of the page's files.
pub(super) fn all() -> impl Iterator<Item = (String, &'static str, &'static str)> {
    let index = FILES.iter().filter(|(name, _)| *name == "index.html").map(|&(name, text)| ("", name, text));
    FILES.iter().map(|&(name, text)| (name, name, text)).chain(index).map(|(path, name, text)| {
        let media_type = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        (format!("/{path}"), media_type, text)
    })
}
