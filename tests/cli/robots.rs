//! The limits that a profile implies, and the errors that say what it lacks.

use crate::folder::{Folder, ROVER};

#[test]
fn the_side_limit_is_the_climb_limit_unless_it_is_given() {
    let folder = Folder::new();
    folder.write("a.toml", "cell_size_m = 10\nheights = '''\n9 9 9\n0 0 0\n'''");
    folder.write("rover.toml", ROVER.replace("side_deg", "#"));
    let trip = "plan a.toml --robot rover.toml --from 0,0 --to 2,0";
    assert_eq!(folder.json(1, trip)["failure"]["cause"], "side");
    folder.exits(0, &format!("{trip} --set incline.side_deg=90"));
}

#[test]
fn a_surface_only_tightens_a_limit() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "cell_size_m = 10\nheights = '0 2'\n[surface_map]\ngrid = 'g g'\nclasses = { g = 'gravel' }",
    );
    let trip = "plan a.toml --robot husky --from 0,0 --to 1,0";
    folder.exits(0, trip);
    assert_eq!(folder.json(1, &format!("{trip} --set incline.climb_deg=5"))["failure"]["limit"], 5.0);
}

#[test]
fn all_that_a_profile_lacks_is_named_at_once() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "cell_size_m = 10\nheights = '0 0'\n[surface_map]\ngrid = 'a b'\nclasses = { a = 'bog', b = 'tar' }",
    );
    folder.refuses("plan a.toml --robot rover.toml --from 0,0 --to 1,0", &["`bog`, `tar`"]);
    folder.write("rover.toml", ROVER.replace("mass_kg", "#").replace("climb_deg", "#"));
    folder.refuses("plan site.toml --robot rover.toml --from 0,0 --to 1,0", &["mass_kg", "climb_deg"]);
}
