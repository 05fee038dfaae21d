//! One navmesh for a robot whose mass changes on the way. No move depends on the mass, but every cost does.

use super::NavMesh;

impl NavMesh {
    /// This navmesh for its robot with a payload, which may be negative. It shares the map.
    pub(crate) fn laden(&self, payload_kg: f64) -> Self {
        if payload_kg == 0.0 || self.robot().is_unlimited() {
            return self.clone();
        }
        let mut robot = self.robot().clone();
        robot.add_payload(payload_kg);
        self.with_battery_of(&robot)
    }
}

/// The navmeshes whose least costs bound those with any payload in a range.
///
/// A route's cost is affine in the mass, but for the losses to a large force and to the limit on power, which are
/// convex. With those bounded by lines, the least cost is concave in the mass, and so lies above its chord.
#[derive(Clone)]
pub(crate) struct Loads {
    /// For the least payload and, unless that is also the greatest, for the greatest with its losses so bounded.
    pub meshes: Vec<NavMesh>,
    range_kg: [f64; 2],
}

impl Loads {
    pub fn new(mesh: &NavMesh, range_kg @ [least_kg, most_kg]: [f64; 2]) -> Self {
        let mut meshes = vec![mesh.laden(least_kg)];
        if most_kg > least_kg && !mesh.robot().is_unlimited() {
            let mut robot = mesh.laden(most_kg).robot().clone();
            let ratio = robot.mass_kg / meshes[0].robot().mass_kg;
            robot.force_loss_per_n /= ratio;
            robot.max_drive_w *= ratio;
            meshes.push(mesh.with_battery_of(&robot));
        }
        Self { meshes, range_kg }
    }

    pub fn vary(&self) -> bool {
        self.meshes.len() > 1
    }

    /// How far along the range a payload is, from 0 to 1.
    #[inline]
    pub fn share(&self, payload_kg: f64) -> f64 {
        let [least_kg, most_kg] = self.range_kg;
        if self.vary() { ((payload_kg - least_kg) / (most_kg - least_kg)).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// The bound at a share of the range, from those on the first navmesh and the last. It is infinite if the first is.
    #[inline]
    pub fn between([light, heavy]: [f64; 2], share: f64) -> f64 {
        if share > 0.0 && light.is_finite() { light + share * (heavy - light) } else { light }
    }
}
