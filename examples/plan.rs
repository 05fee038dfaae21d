//! Plans one trip over a hill, and asks why a second one fails. Run it with `cargo run --example plan`.

use hillwise::{Agent, Cell, NavMesh, Objective, Outcome, Robot, Terrain, Trip};

fn main() -> hillwise::Result<()> {
    // A hill 60 m high, in cells of 5 m. `Terrain::open` reads a heightmap from a file.
    let terrain = Terrain::from_fn(61, 41, [5.0, 5.0], |cell| {
        let from_top = (f64::from(cell.col) - 30.0).hypot(f64::from(cell.row) - 20.0);
        60.0 * (-(from_top / 7.0).powi(2)).exp()
    })?;
    let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky")?).build()?;
    let mut agent = Agent::new(&mesh);
    let (west, top, east) = (Cell::new(0, 20), Cell::new(30, 20), Cell::new(60, 20));

    let across = agent.plan(&Trip::new(west, east).objective(Objective::Time))?;
    println!("{across}\n");
    assert_eq!(across.outcome, Outcome::Reached);

    // A trip that fails is a result like any other: it says where, why, and what would help.
    let up = agent.plan(&Trip::new(west, top))?;
    println!("{up}");
    assert_eq!(up.outcome, Outcome::Blocked);
    Ok(())
}
