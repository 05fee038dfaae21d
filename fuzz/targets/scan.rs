//! Point clouds, meshes, heights with no header, and Gazebo's worlds.
#![no_main]

use hillwise::TerrainOptions;
use hillwise_fuzz::{Folder, IMAGE};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["a.ply", "a.pcd", "a.obj", "a.stl", "a.r16", "a.world"] {
        let options = TerrainOptions::new().cell_size_m([1.0; 2]).height_scale(1.0);
        Folder::with(&[(name, bytes), ("a.pgm", IMAGE)]).open(name, options);
    }
});
