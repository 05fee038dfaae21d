//! Changes to some cells of a terrain, made in place.

use std::sync::Arc;

use super::heights::MAX_HEIGHT_M;
use super::{GridCell, LayerKind, Node, PLAIN, Resource, Surfaces, Terrain, Trust, surfaces};
use crate::{Cell, Error, Result};

/// What a robot has seen: cells with other heights, surfaces, layers or resources than its map gives them.
///
/// Of two changes of one kind to a cell, the later holds. [`NavMesh::update`](crate::NavMesh::update) and
/// [`Navigator::observe`](crate::Navigator::observe) check and apply it.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Patch {
    heights_m: Vec<(Cell, f64)>,
    /// With indices into `kinds`.
    surfaces: Vec<(Cell, usize)>,
    kinds: Vec<(String, Trust)>,
    layers: Vec<(LayerKind, Cell, f64)>,
    /// For cells that are on the map.
    standing: Vec<(Node, u64)>,
    resources: Vec<(Cell, Option<Resource>)>,
}

/// What a patch changed.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// The cells with another height, surface or value in a layer.
    pub cells: Vec<GridCell>,
    pub has_resources: bool,
}

impl Patch {
    /// A patch that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a cell this height, or with NaN takes its ground. A cell that never was ground is then plain,
    /// unless it is given a surface. One in a keep-out zone stays closed.
    pub fn height_m(mut self, cell: Cell, height_m: f64) -> Self {
        self.heights_m.push((cell, height_m));
        self
    }

    /// Takes a cell's ground, and any resource on it. A height clears the obstacle again.
    pub fn obstacle(self, cell: Cell) -> Self {
        self.height_m(cell, f64::NAN)
    }

    /// Gives a cell a surface, which the robot's profile must name, or `"plain"`.
    pub fn surface(self, cell: Cell, name: &str) -> Self {
        self.trusted(cell, name, Trust::Sure)
    }

    /// Gives a cell this value in a layer, in place of what all layers of that kind gave it. NaN takes any value away.
    pub fn layer(mut self, kind: LayerKind, cell: Cell, value: f64) -> Self {
        self.layers.push((kind, cell, value));
        self
    }

    /// Puts a charger or a pickup on its cell, in place of any other.
    pub fn resource(mut self, resource: Resource) -> Self {
        self.resources.push((resource.cell, Some(resource)));
        self
    }

    /// Takes any resource from a cell: it was not there, or it has been used up.
    pub fn no_resource(mut self, cell: Cell) -> Self {
        self.resources.push((cell, None));
        self
    }

    pub(crate) fn trusted(mut self, cell: Cell, name: &str, trust: Trust) -> Self {
        let known = self.kinds.iter().position(|(own, it)| own == name && *it == trust);
        self.surfaces.push((cell, known.unwrap_or(self.kinds.len())));
        self.kinds.extend(known.is_none().then(|| (name.to_owned(), trust)));
        self
    }

    /// Says what stands on a node, which differs from what the map has.
    pub(crate) fn standing(mut self, node: Node, bands: u64) -> Self {
        self.standing.push((node, bands));
        self
    }

    pub(crate) fn surface_names(&self) -> impl Iterator<Item = &str> {
        self.kinds.iter().map(|(name, _)| name.as_str())
    }
}

impl Terrain {
    /// Applies all of a patch, or on an error none. Planes that a clone shares are copied first.
    pub(crate) fn apply(&mut self, patch: &Patch) -> Result<Changes> {
        let offsets_m = self.checked(patch)?;
        let (values, mut changes) = (self.changed_values(patch)?, Changes::default());
        let mut layers = self.layers.clone();
        values.iter().try_for_each(|&(kind, ..)| layers.open(kind, &self.grid))?;
        self.layers = layers;
        for (kind, node, value) in values {
            self.layers.set(kind, node, value);
            changes.cells.push(self.grid.grid_cell(node));
        }
        for &(node, bands) in &patch.standing {
            let plane = self.standing.get_or_insert_with(|| Arc::new(vec![0; self.grid.plane_len()]));
            Arc::make_mut(plane)[node.index()] = bands;
            changes.cells.push(self.grid.grid_cell(node));
        }
        let mut surfaces: Vec<(Node, &str, Trust)> = Vec::new();
        for (node, offset_m) in offsets_m {
            let was_ground = self.heights.is_ground(node);
            if self.heights.offsets_m[node.index()].to_bits() == offset_m.to_bits()
                || !Arc::make_mut(&mut self.heights).set(&self.grid, node, offset_m)
            {
                continue;
            }
            changes.cells.push(self.grid.grid_cell(node));
            if !was_ground {
                self.layers.uncover(node);
            }
            if let Some(own) = self.surfaces.as_mut().filter(|_| was_ground == offset_m.is_nan()) {
                let buried = &mut Arc::make_mut(own).buried;
                if was_ground {
                    buried.insert(node);
                } else if !buried.remove(&node) {
                    surfaces.push((node, PLAIN, Trust::Sure));
                }
            }
            changes.has_resources |= offset_m.is_nan() && self.set_resource(self.grid.cell(node), None);
        }
        surfaces.extend(
            patch.surfaces.iter().map(|&(cell, kind)| {
                (self.grid.node(cell), patch.kinds[kind].0.as_str(), patch.kinds[kind].1)
            }),
        );
        for (node, name, trust) in last_for_each(surfaces, |it| it.0) {
            changes.cells.extend(self.set_surface(node, name, trust).then(|| self.grid.grid_cell(node)));
        }
        for (cell, resource) in &patch.resources {
            changes.has_resources |= self.set_resource(self.grid.cell(*cell), resource.as_ref());
        }
        Ok(changes)
    }

    /// Checks a patch, and returns the offsets that it sets, by node.
    fn checked(&self, patch: &Patch) -> Result<Vec<(Node, f32)>> {
        let cells = patch.heights_m.iter().map(|it| it.0).chain(patch.surfaces.iter().map(|it| it.0));
        let cells = cells.chain(patch.layers.iter().map(|it| it.1));
        if let Some(off) =
            cells.chain(patch.resources.iter().map(|it| it.0)).find(|&it| !self.grid.contains(it))
        {
            let cause =
                format!("the patch changes {off}, off the map, which runs from {}", self.grid.cut.extent());
            return Err(Error::input(cause).fix("Leave out what is seen beyond the map."));
        }
        if let Some((cell, wild_m)) =
            patch.heights_m.iter().find(|(_, height_m)| height_m.abs() > MAX_HEIGHT_M)
        {
            return Err(Error::input(format!(
                "the patch gives {cell} a height of {wild_m:e} m, past ±{MAX_HEIGHT_M} m"
            ))
            .fix("If the sensor had no reading there, leave the cell out."));
        }
        let open = patch.heights_m.iter().filter(|&&(cell, _)| !self.is_kept_out(cell));
        let offsets_m =
            open.map(|&(cell, height_m)| (self.grid.node(cell), (height_m - self.heights.base_m) as f32));
        let offsets_m = last_for_each(offsets_m.collect(), |it| it.0);

        let lost = |&(node, offset_m): &(Node, f32)| {
            i64::from(offset_m.is_nan()) - i64::from(!self.heights.is_ground(node))
        };
        let holes = self.no_data_cells() as i64 + offsets_m.iter().map(lost).sum::<i64>();
        if holes == i64::from(self.cols()) * i64::from(self.rows()) {
            return Err(
                Error::input("the patch leaves no ground at all").fix("Leave out cells with no reading.")
            );
        }
        for resource in patch.resources.iter().filter_map(|(_, resource)| resource.as_ref()) {
            resource.check_amount()?;
            let node = self.grid.node(resource.cell);
            let set = offsets_m.binary_search_by_key(&node, |it| it.0);
            if set.map_or(!self.heights.is_ground(node), |index| offsets_m[index].1.is_nan()) {
                let cause = format!(
                    "the patch puts a {} at {}, which is not ground",
                    resource.kind.name(),
                    resource.cell
                );
                return Err(Error::input(cause).fix("Give that cell a height too."));
            }
        }
        let names = self.surface_names();
        let is_new = |(name, trust): &(&str, Trust)| {
            !(0..names.len()).any(|id| names[id] == *name && self.trust(id) == *trust)
        };
        let bare = offsets_m.iter().any(|it| lost(it) < 0).then_some((PLAIN, Trust::Sure));
        let kinds = patch.kinds.iter().map(|(name, trust)| (name.as_str(), *trust)).chain(bare);
        if names.len() + kinds.filter(is_new).count() > 256 {
            return Err(surfaces::too_many());
        }
        Ok(offsets_m)
    }

    /// Checks a patch's layers, and returns the values that differ from the terrain's.
    fn changed_values(&self, patch: &Patch) -> Result<Vec<(LayerKind, Node, f32)>> {
        let stored = |&(kind, cell, value): &(LayerKind, Cell, f64)| {
            Ok((kind, self.grid.node(cell), kind.checked(cell, value)?))
        };
        let mut values =
            last_for_each(patch.layers.iter().map(stored).collect::<Result<_>>()?, |it| (it.0, it.1));
        values.retain(|&(kind, node, value)| self.layers.at(kind, node).to_bits() != value.to_bits());
        Ok(values)
    }

    /// Says whether it was different.
    fn set_surface(&mut self, node: Node, name: &str, trust: Trust) -> bool {
        const CHECKED: &str = "the patch's surfaces have been counted";
        let (id, is_ground) = (usize::from(self.surface_id(node)), self.heights.is_ground(node));
        let own = self.surfaces.as_ref().map_or(PLAIN, |surfaces| &surfaces.names[id]);
        let is_same = own == name && self.trust(id) == trust;
        if is_same && (is_ground || self.surfaces.is_none()) {
            return false;
        }
        let surfaces = Arc::make_mut(self.surfaces.get_or_insert_with(|| {
            let mut surfaces = Surfaces::new(vec![0; self.grid.plane_len()]);
            surfaces.intern(PLAIN, Trust::Sure).expect(CHECKED);
            Arc::new(surfaces)
        }));
        surfaces.ids[node.index()] = surfaces.intern(name, trust).expect(CHECKED);
        surfaces.buried.extend((!is_ground).then_some(node));
        !is_same
    }

    /// Says whether it was different.
    fn set_resource(&mut self, cell: Cell, resource: Option<&Resource>) -> bool {
        let resource = resource.map(|it| Resource { cell, ..it.clone() });
        if self.resource_at(cell) == resource.as_ref() {
            return false;
        }
        let sites = Arc::make_mut(&mut self.sites);
        sites.resources.retain(|other| other.cell != cell);
        sites.resource_points.remove(&cell);
        sites.resources.extend(resource);
        sites.index_resources();
        true
    }
}

/// In the order of their keys.
fn last_for_each<T, K: Ord>(mut changes: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    changes.reverse();
    changes.sort_by_key(&key);
    changes.dedup_by_key(|change| key(change));
    changes
}
