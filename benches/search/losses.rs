//! What the further terms of the drive's energy cost a query.

use hillwise::{Agent, NavMesh, Robot, Terrain};

use crate::stopwatch::race;
use crate::{QUERIES, energies, trips_with_a_route};

/// About what a fit finds for the simulated rovers, and a limit that slows this one on climbs of over 8°.
const TERMS: [(&str, f64); 4] = [
    ("stamina.max_drive_w", 170.0),
    ("stamina.force_loss_per_kn", 1.0),
    ("stamina.brake_draw", 0.05),
    ("surfaces.sand.slip_w", 30.0),
];

/// Times a robot with each term, and with all of them, beside the same robot with none.
pub fn report(what: &str, terrain: &Terrain, robot: &Robot) -> hillwise::Result<()> {
    println!("\nFurther terms, {what}");
    let plain = NavMesh::builder(terrain, robot).build()?;
    let (trips, mut off) = (trips_with_a_route(&plain), Agent::new(&plain));
    for terms in TERMS.chunks(1).chain([&TERMS[..]]) {
        let lossy =
            terms.iter().fold(robot.to_builder(), |all, &(key, value)| all.set(key, value)).build()?;
        let mut on = Agent::new(&NavMesh::builder(terrain, &lossy).build()?);
        let query = |agent: &mut Agent| drop(energies(agent, &trips, 1.0));
        let [without, with] =
            race(3, [&mut || query(&mut off), &mut || query(&mut on)]).map(|ms| ms / QUERIES as f64);
        let name = if terms.len() == 1 { terms[0].0 } else { "all" };
        println!("  {name:<28}{with:>7.2} ms; without {without:.2} ms ({:.2}×)", with / without);
    }
    Ok(())
}
