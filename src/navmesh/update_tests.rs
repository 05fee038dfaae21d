use crate::worlds::for_each_seed;
use crate::{Cell, NavMesh, Patch, Resource, Robot, Terrain};

#[test]
fn an_updated_navmesh_equals_a_fresh_one() {
    for_each_seed(150, |dice| {
        let side = dice.pick(&[6, 30, 70]);
        let original = dice.fine_mesh(side).build().unwrap();
        let (mut mesh, exits) = (original.clone(), original.exit_planes().clone());
        if dice.chance(0.5) {
            mesh.entry_planes();
        }
        for _ in 0..4 {
            let (middle, reach) = (dice.cell(mesh.terrain()), dice.pick(&[1, 3, 70]));
            mesh.update(&dice.patch(mesh.terrain(), middle, reach)).unwrap();
        }
        let (terrain, grid) = (mesh.terrain(), &mesh.terrain().grid);
        let fresh = NavMesh::builder(terrain, mesh.robot()).moves(mesh.moves()).build().unwrap();
        assert!(mesh.exit_planes() == fresh.exit_planes() && mesh.entry_planes() == fresh.entry_planes());
        assert_eq!(mesh.rules().costs.by_surface, fresh.rules().costs.by_surface);
        for node in grid.grid_cells().map(|cell| grid.node(cell)) {
            assert_eq!(mesh.rules().obstacle(node), fresh.rules().obstacle(node));
            assert!(mesh.rules().heights().agrees_at(fresh.rules().heights(), node));
        }
        assert!(
            mesh.rules().heights().max_rise_m >= fresh.rules().heights().max_rise_m
                || mesh.rules().averaged.is_none()
        );
        assert_eq!(
            terrain.no_data_cells(),
            terrain.cells().filter(|&cell| terrain.height_m(cell).is_none()).count() as u64
        );
        assert!(*original.exit_planes() == exits, "a clone changed");
    });
}

fn strip() -> NavMesh {
    let terrain = Terrain::from_heights(4, 1, [10.0; 2], &[5.0, 5.0, 5.0, f64::NAN]).unwrap();
    let terrain = terrain.with_surfaces(&["water", "sand"], |cell| usize::from(cell.col > 0)).unwrap();
    NavMesh::builder(&terrain, &Robot::bundled("husky").unwrap()).build().unwrap()
}

#[test]
fn a_cell_has_what_the_last_change_gave_it() {
    let (mut mesh, [a, b, c, d]) = (strip(), [0, 1, 2, 3].map(|col| Cell::new(col, 0)));
    let first = Patch::new().obstacle(a).height_m(b, 9.0).height_m(b, 6.5).resource(Resource::pickup(c, 5.0));
    mesh.update(&first.resource(Resource::charger(b, None)).surface(c, "ice").surface(c, "mud")).unwrap();
    mesh.update(&Patch::new().height_m(a, 4.0).height_m(d, 7.0).no_resource(c)).unwrap();
    let terrain = mesh.terrain();
    assert_eq!([a, b, c, d].map(|cell| terrain.height_m(cell).unwrap().to_string()), ["4", "6.5", "5", "7"]);
    assert_eq!([a, b, c, d].map(|cell| terrain.surface(cell).unwrap()), ["water", "sand", "mud", "plain"]);
    assert_eq!(terrain.resources(), [Resource::charger(b, None)]);
    mesh.update(&Patch::new().obstacle(b)).unwrap();
    assert!(mesh.terrain().resources().is_empty());
}

#[test]
fn a_bad_patch_changes_nothing() {
    let (mut mesh, [a, b, c, d]) = (strip(), [0, 1, 2, 3].map(|col| Cell::new(col, 0)));
    let good = || Patch::new().obstacle(b);
    for (patch, cause) in [
        (good().obstacle(Cell::new(4, 0)), "4,0, off the map"),
        (good().height_m(c, f64::INFINITY), "a height of inf"),
        (good().surface(c, "lava"), "`lava`"),
        (good().resource(Resource::pickup(d, 1.0)), "not ground"),
        (good().resource(Resource::pickup(b, 1.0)), "not ground"),
        (good().resource(Resource::pickup(c, -1.0)), "energy_wh is -1"),
        (good().obstacle(a).obstacle(c), "no ground at all"),
    ] {
        let error = mesh.update(&patch).unwrap_err().to_string();
        assert!(error.contains(cause) && mesh.is_passable(b), "{error}");
    }
}

#[test]
fn a_keep_out_zone_stays_closed() {
    let terrain = Terrain::from_heights(2, 1, [1.0; 2], &[0.0; 2]).unwrap();
    let mut cells = terrain.no_cells();
    cells.insert(1);
    let terrain = terrain.close(cells, crate::terrain::closures::KEPT_OUT).unwrap();
    let mut mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap();
    mesh.update(&Patch::new().height_m(Cell::new(1, 0), 0.0)).unwrap();
    assert!(!mesh.is_passable(Cell::new(1, 0)));
}
