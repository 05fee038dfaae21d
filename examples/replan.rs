//! Drives a robot that finds a wall on its way, and replans. Run it with `cargo run --example replan`.

use hillwise::{Cell, NavMesh, Navigator, Outcome, Patch, Robot, Terrain, Trip};

const WALL_COL: u32 = 20;

fn main() -> hillwise::Result<()> {
    let terrain = Terrain::from_fn(40, 40, [2.0, 2.0], |_| 0.0)?;
    let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky")?).build()?;
    let mut navigator = Navigator::new(&mesh, &Trip::new(Cell::new(0, 10), Cell::new(39, 10)))?;
    let wall: Vec<_> = (0..30).map(|row| Cell::new(WALL_COL, row)).collect();

    let mut steps = 0;
    while !navigator.has_arrived() {
        let report = navigator.route()?;
        assert_eq!(report.outcome, Outcome::Reached);
        let next = report.route.path[1];
        assert!(!wall.contains(&next.cell));

        // A real robot would drive there, and report its own position and charge.
        navigator.arrive(next.cell, next.stamina_wh)?;
        steps += 1;
        if next.cell.col == WALL_COL - 5 {
            navigator.observe(&wall.iter().fold(Patch::new(), |patch, &cell| patch.obstacle(cell)))?;
        }
    }
    println!("Arrived after {steps} steps. Without the wall, it would have been 39.");
    assert!(steps > 39);
    Ok(())
}
