//! Compares two climb limits on the same random trips. Run it with `cargo run --example batch`.

use hillwise::batch::{Experiment, Study, Summary, Sweep};
use hillwise::{Error, Generator, Outcome, Robot};

fn main() -> hillwise::Result<()> {
    let hills = Generator::new(80, 80).seed(1).relief_m(60.0).generate()?;
    let experiment = Experiment::new()
        .terrain("hills", &hills)
        .robot(&Robot::bundled("husky")?)
        .sweep(Sweep::list("incline.climb_deg", [4.0, 25.0])?)
        .random_trips(200);
    let study = Study::new(&experiment)?;

    let mut summary = Summary::new(study.manifest());
    study.run().for_each(|trial| {
        summary.add(&trial);
        Ok::<(), Error>(())
    })?;
    println!("{summary}");

    let reached = |party: usize| summary.tallies()[party].count(Outcome::Reached);
    assert!(reached(0) < reached(1));
    Ok(())
}
