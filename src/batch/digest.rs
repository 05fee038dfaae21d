//! SHA-256 of what decides a study's rows, the same on every platform.

use std::io::Read;

use sha2::{Digest as _, Sha256};

use super::Map;
use crate::{Network, Robot, Terrain};

#[derive(Default)]
pub(crate) struct Digest(Sha256);

struct Reading<'a, R>(&'a mut Digest, R);

impl<R: Read> Read for Reading<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.1.read(buffer).inspect(|&count| self.0.bytes(&buffer[..count]))
    }
}

impl Digest {
    /// Bytes as they are, so that a file's digest is the one that other tools give.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// With its length, so that no two lists of texts run together alike.
    pub fn text(&mut self, text: &str) {
        self.bytes(&(text.len() as u64).to_le_bytes());
        self.bytes(text.as_bytes());
    }

    /// A reader that adds each byte which passes through it.
    pub fn reading(&mut self, inner: impl Read) -> impl Read {
        Reading(self, inner)
    }

    pub fn hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
    }

    /// Of a map as it was loaded, whatever files and options made it.
    pub fn of_map(map: &Map) -> String {
        match map {
            Map::Terrain(terrain) => Self::of_terrain(terrain),
            Map::Network(network) => Self::of_network(network),
        }
    }

    fn of_network(network: &Network) -> String {
        let mut digest = Self::default();
        digest.bytes(&[network.is_directed().into()]);
        for (from, to, weight) in network.edges() {
            digest.text(from);
            digest.text(to);
            digest.bytes(&weight.to_le_bytes());
        }
        digest.hex()
    }

    pub fn of_terrain(terrain: &Terrain) -> String {
        let (mut digest, grid) = (Self::default(), &terrain.grid);
        let frame = (&grid.cut, grid.size_bounds_m(), grid.placement, terrain.crs(), terrain.heights.base_m);
        let places: Vec<_> = terrain.places().collect();
        let rest = (terrain.gravity_mps2(), terrain.surface_names(), terrain.resources(), places);
        digest.text(&format!("{frame:?} {rest:?}"));
        if terrain.is_weighted() {
            terrain.surface_names().iter().for_each(|name| digest.bytes(&terrain.weight(name).to_le_bytes()));
        }
        let bits = |value: &f32| if value.is_nan() { u32::MAX } else { value.to_bits() };
        let mut bytes = Vec::new();
        for row in (0..grid.rows).map(|row| grid.row(row)) {
            bytes.clear();
            bytes.extend(terrain.heights.offsets_m[row.clone()].iter().flat_map(|at| bits(at).to_le_bytes()));
            digest.bytes(&bytes);
            if let Some(surfaces) = &terrain.surfaces {
                digest.bytes(&surfaces.ids[row]);
            }
        }
        for (kind, layer) in terrain.layers.each() {
            digest.text(kind.name());
            for row in 0..grid.rows {
                bytes.clear();
                bytes.extend(layer.values[grid.row(row)].iter().flat_map(|value| bits(value).to_le_bytes()));
                digest.bytes(&bytes);
            }
        }
        terrain
            .standing
            .iter()
            .flat_map(|plane| plane.iter())
            .for_each(|bands| digest.bytes(&bands.to_le_bytes()));
        for (name, nodes) in terrain.partial_surfaces() {
            digest.text(name);
            nodes.ones().for_each(|node| digest.bytes(&(node as u32).to_le_bytes()));
        }
        if let Some(source) = &terrain.source {
            digest.text(&Self::of_terrain(&source.terrain));
        }
        digest.hex()
    }

    /// Of a robot's profile.
    pub fn of_robot(robot: &Robot) -> String {
        let mut digest = Self::default();
        let profile = robot.to_builder();
        digest.text(&format!("{profile:?}"));
        for (key, limit_deg) in profile.implied_limits() {
            digest.text(&format!("{key} = {limit_deg}"));
        }
        digest.hex()
    }
}
