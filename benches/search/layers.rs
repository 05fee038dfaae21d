//! What layers of speed, rolling resistance and penalty cost a search.

use hillwise::{Agent, Cell, LayerKind, NavMesh, Objective, Robot, Terrain};

use crate::peers::Peers;
use crate::stopwatch::race;
use crate::{FLOODS, floods_beside, patched, queries_beside, trips_with_a_route};

/// The peers take half a second over each.
const QUERIES: usize = 10;
/// Each with the least value and the greatest.
const LAYERS: [(LayerKind, [f64; 2]); 3] = [
    (LayerKind::SpeedFactor, [0.3, 1.0]),
    (LayerKind::RollingResistance, [0.05, 0.3]),
    (LayerKind::Penalty, [0.0, 0.05]),
];

/// Waves some tens of cells long, which differ from one layer to the next.
fn with_layers(terrain: &Terrain, layers: &[(LayerKind, [f64; 2])]) -> hillwise::Result<Terrain> {
    layers.iter().try_fold(terrain.clone(), |terrain, &(kind, [low, high])| {
        terrain.with_layer(kind, |Cell { col, row }| {
            let wave =
                (f64::from(col) / (7.0 + 9.0 * high)).sin() * (f64::from(row) / (11.0 - 9.0 * low)).cos();
            low.midpoint(high) + wave * (high - low) / 2.0
        })
    })
}

pub fn report(terrain: &Terrain, robot: &Robot) -> hillwise::Result<()> {
    println!("\nLayers of all three kinds");
    let mesh = NavMesh::builder(&with_layers(terrain, &LAYERS)?, robot).build()?;
    let (peers, trips) = (Peers::new(&mesh, Objective::Energy), trips_with_a_route(&mesh));
    floods_beside(&peers, &mesh, &trips)?;
    queries_beside(&peers, &mesh, &trips[..QUERIES]);
    let plain = NavMesh::builder(terrain, robot).build()?;
    let (trips, mut off) = (trips_with_a_route(&plain), Agent::new(&plain));
    let floods = |agent: &mut Agent| {
        for &(source, _) in &trips[..FLOODS] {
            drop(agent.flood(source, Objective::Energy));
        }
    };
    for layers in LAYERS.chunks(1).chain([&LAYERS[..]]) {
        let mut on = Agent::new(&NavMesh::builder(&with_layers(terrain, layers)?, robot).build()?);

        let [without, with] = race(3, [&mut || floods(&mut off), &mut || floods(&mut on)]);
        let name = if layers.len() == 1 { layers[0].0.name() } else { "all" };
        println!("  a flood with {name:<20}{:.2} times one with none", with / without);
    }
    let mut on =
        Agent::new(&NavMesh::builder(&with_layers(&patched(terrain)?, &LAYERS[..1])?, robot).build()?);
    let [without, with] = race(7, [&mut || floods(&mut off), &mut || floods(&mut on)]);
    println!("  a flood with surfaces and a layer {:.2} times one with none", with / without);
    Ok(())
}
