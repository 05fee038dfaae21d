//! The classes of well-known maps of land cover, as the surfaces that the bundled robots know.

use crate::base::names::named;

/// A map of land cover whose classes Hillwise can name. `docs/terrain.md` lists their surfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SurfacePreset {
    /// The United States' National Land Cover Database.
    Nlcd,
    /// The European Space Agency's map of the world.
    WorldCover,
}

named!(SurfacePreset, "preset", { Nlcd => "nlcd", WorldCover => "worldcover" });

impl SurfacePreset {
    /// `None` if it has no such class, and `Some(None)` for one that marks no data.
    #[expect(clippy::option_option, reason = "a class may be known to have no surface")]
    pub(super) fn surface(self, class: i64) -> Option<Option<&'static str>> {
        use SurfacePreset::{Nlcd, WorldCover};
        Some(Some(match (self, class) {
            (_, 0) | (Nlcd, 250) => return Some(None),
            (Nlcd, 11) | (WorldCover, 80 | 95) => "water",
            (Nlcd, 12) | (WorldCover, 70) => "snow",
            (Nlcd, 23 | 24) | (WorldCover, 50) => "building",
            (Nlcd, 31) => "rock",
            (Nlcd, 41..=43) | (WorldCover, 10) => "forest",
            (Nlcd, 51 | 52) | (WorldCover, 20) => "scrub",
            (Nlcd, 21 | 22 | 71..=74 | 81) | (WorldCover, 30 | 100) => "grass",
            (Nlcd, 82) | (WorldCover, 40 | 60) => "soil",
            (Nlcd, 90 | 95) | (WorldCover, 90) => "mud",
            _ => return None,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Robot;

    #[test]
    fn every_bundled_robot_knows_each_presets_surfaces() {
        for (preset, classes) in [(SurfacePreset::Nlcd, 20), (SurfacePreset::WorldCover, 11)] {
            let surfaces: Vec<_> = (0..256).filter_map(|class| preset.surface(class)?).collect();
            assert_eq!(surfaces.len(), classes);
            for name in Robot::bundled_names() {
                let robot = Robot::bundled(name).unwrap();
                assert!(surfaces.iter().all(|surface| robot.surface_model(surface).is_ok()), "{name}");
            }
        }
    }
}
