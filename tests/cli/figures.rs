//! Pictures and charts as SVG.

use resvg::usvg;

use crate::folder::Folder;

/// All the text of a file, which must be well-formed SVG.
fn words(folder: &Folder, name: &str) -> String {
    let svg = String::from_utf8(folder.read(name)).unwrap();
    let document = usvg::roxmltree::Document::parse(&svg).unwrap();
    assert!(document.root_element().has_tag_name(("http://www.w3.org/2000/svg", "svg")));
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn every_picture_is_an_svg_that_names_its_robot_and_has_north() {
    let folder = Folder::new();
    folder.exits(0, "init");
    let marsh = "terrain/marsh.toml --robot husky --from start";
    for command in [
        format!("plan {marsh} --to goal --profile-axis time"),
        format!("drive {marsh} --to goal"),
        format!("compare {marsh} --to goal --algorithm astar,dijkstra"),
        format!("fleet {marsh} --to goal --count 2"),
        format!("reach {marsh}"),
        "batch terrain/marsh.toml --robot husky --random 20 --seed 1".to_owned(),
    ] {
        folder.exits(0, &format!("{command} --out figure.SVG"));
        let words = words(&folder, "figure.SVG");
        assert!(words.contains("husky") && words.contains("| N |"), "{command}: {words}");
    }
}

#[test]
fn a_study_has_words_on_its_axes_and_shows_water() {
    let folder = Folder::new();
    folder.exits(0, "init");
    let study = "batch terrain/marsh.toml --robot husky --random 20 --seed 1 --return";
    folder.exits(0, &format!("{study} --sweep incline.climb_deg=15,25 --db study.db --out first.svg"));
    folder.exits(0, "report study.db --out stored.svg --out report.html");
    let words = words(&folder, "stored.svg").to_lowercase();
    assert!(words.contains("water") && !words.contains("climb_deg"), "{words}");
    assert_eq!(folder.read("first.svg"), folder.read("stored.svg"));
    assert!(String::from_utf8(folder.read("report.html")).unwrap().contains("round trip"));
}
