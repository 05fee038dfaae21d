//! The heightmaps of Gazebo, Unity and Unreal, and the worlds that are written for Gazebo and MuJoCo.

use serde_json::json;

use crate::folder::{Folder, assert_near};

const MODEL: &str =
    "<sdf version='1.7'><model name='hill'><link name='ground'><collision name='ground'><geometry>
<heightmap><uri>model://hill/heights.pgm</uri><size>20 40 8</size><pos>1 0 -3</pos></heightmap>
</geometry></collision></link></model></sdf>";

fn height(folder: &Folder, terrain: &str, at: &str) -> serde_json::Value {
    folder.json(0, &format!("info {terrain} --at {at}"))["at"]["z"].clone()
}

#[test]
fn a_gazebo_heightmap_has_its_size_and_every_pose_above_it() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("hill")).unwrap();
    folder.write("hill/heights.pgm", "P2 3 3 255  0 0 200  0 100 0  50 0 0");
    folder.write("hill/model.sdf", MODEL);
    let info = folder.json(0, "info hill/model.sdf");
    assert_eq!([&info["cell_size_m"], &info["first_centre"]], [&json!([10.0, 20.0]), &json!([-9.0, 20.0])]);
    let world = "<sdf version='1.9'><world name='w'><include><uri>model://hill</uri>
        <pose degrees='true'>100 200 10 0 0 90</pose></include></world></sdf>";
    folder.write("a.world", world);
    // The north-east corner, which is the brightest, has turned to the north-west.
    for (at, height_m) in
        [("map:80,211", 15.0), ("map:100,201", 11.0), ("map:120,191", 9.0), ("map:120,211", 7.0)]
    {
        assert_near(&height(&folder, "a.world", at), height_m);
    }
    folder.write(
        "a.world",
        world
            .replace("<include>", "<gravity>0 0 -3.71</gravity><include>")
            .replace(" degrees='true'", "")
            .replace("0 0 90", "0 0 1 1"),
    );
    assert_near(&height(&folder, "a.world", "map:80,211"), 15.0);
    assert_eq!(folder.json(0, "info a.world")["gravity_mps2"], 3.71);
    folder.write("a.world", world.replace("0 0 90", "5 0 90"));
    folder.refuses("info a.world", &["tilts the heightmap"]);
    folder.write("a.world", world.replace("//hill", "//dale"));
    folder.refuses("info a.world", &["a.world", "model://dale", "GZ_SIM_RESOURCE_PATH"]);
}

#[test]
fn raw_heights_need_a_scale_and_are_never_read_in_a_doubtful_order() {
    let (folder, scale) = (Folder::new(), "--cell-size 2 --height-range 0,655.35");
    let levels = || (0..25_u16).map(|at| 30_000 + 10 * (at % 5) + 1000 * (at / 5));
    folder.write("unreal.r16", levels().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("unity.raw", levels().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    assert_near(&height(&folder, &format!("unreal.r16 {scale}"), "3,1"), 310.3);
    assert_near(
        &height(&folder, &format!("unity.raw {scale} --byte-order big --first-row south"), "3,1"),
        330.3,
    );
    folder.refuses("info unreal.r16 --cell-size 2", &["unreal.r16", "--height-range"]);
    folder.refuses(&format!("info unity.raw {scale}"), &["unity.raw", "--byte-order big"]);
    folder.write("wide.r16", levels().take(10).flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.refuses(&format!("info wide.r16 {scale}"), &["20 bytes", "--raw-cols"]);
    assert_near(&height(&folder, &format!("wide.r16 {scale} --raw-cols 5"), "3,1"), 310.3);
}

#[test]
fn a_world_that_is_written_reads_back_with_its_route_on_the_ground() {
    let folder = Folder::new();
    folder.write(
        "bank.toml",
        "cell_size_m = [3, 2]\norigin = [50, -20]\nheights = '''\n7 8 9 9\n6 7 8 8.5\n5 6 7 7'''\n",
    );
    folder.exits(0, "plan bank.toml --from 0,2 --to 2,0 --moves 4 --via 0,0 --out a&b.world --out a&b.xml");
    for at in ["map:51.5,-19", "map:60.5,-17", "map:57.5,-15"] {
        assert_near(&height(&folder, "a&b.world", at), height(&folder, "bank.toml", at).as_f64().unwrap());
    }
    let mut table = csv::Reader::from_path(folder.path("a&b.route.csv")).unwrap();
    let poses: Vec<Vec<f64>> = table
        .records()
        .map(|row| row.unwrap().iter().take(6).map(|it| it.parse().unwrap()).collect())
        .collect();
    // It sets out to the north, with its nose up and its left side down, and ends facing east.
    let north = [51.5, -19.0, 5.0, poses[0][3].min(-0.25), -0.5_f64.atan(), std::f64::consts::FRAC_PI_2];
    poses[0].iter().zip(north).for_each(|(&own, expected)| assert_near(&json!(own), expected));
    assert_eq!(json!([poses[4][0], poses[4][1], poses[4][5]]), json!([57.5, -15.0, 0.0]));
    assert!(String::from_utf8(folder.read("a&b.xml")).unwrap().contains("file=\"a&amp;b.hfield.bin\""));
    assert!(
        folder.exits(2, "info a&b.world --out a&b.sdf").err.contains("a&b.heightmap.png: this would replace")
    );
}
