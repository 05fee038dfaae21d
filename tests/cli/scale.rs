//! What only large maps and long runs show.

use crate::folder::Folder;

fn hills(side: u32) -> Folder {
    let folder = Folder::new();
    folder.exits(0, &format!("generate --size {side} --seed 3 --out hills.toml"));
    folder
}

#[test]
fn the_time_limit_is_for_the_whole_drive() {
    // No single plan takes a tenth of this, and all of them take many times as long.
    let drive = "drive hills.toml --robot husky --set stamina.capacity_wh=9000 --from start --to goal --time-limit 0.7";
    let json = hills(900).json(3, drive);
    assert_eq!((&json["failure"]["cause"], &json["failure"]["limit"]), (&"time_limit".into(), &0.7.into()));
}

#[test]
fn a_study_takes_its_preparation_from_its_cache_and_mends_a_damaged_one() {
    let folder = hills(140);
    let batch = |more: &str| {
        folder
            .exits(0, &format!("batch hills.toml --robot husky --random 300 --seed 1 --out rows.csv {more}"));
        let rows = String::from_utf8(folder.read("rows.csv")).unwrap();
        let timed = rows.split([',', '\n', '\r']).position(|name| name == "plan_ms").unwrap();
        rows.lines().map(|row| row.split(',').take(timed).collect::<String>()).collect::<Vec<_>>()
    };
    let files =
        || std::fs::read_dir(folder.path("kept")).unwrap().map(|it| it.unwrap().path()).collect::<Vec<_>>();
    let rows = batch("");
    assert_eq!(batch("--cache kept"), rows);
    let [file] = &files()[..] else { panic!("one robot has one file") };
    let (bytes, written) = (std::fs::read(file).unwrap(), || file.metadata().unwrap().modified().unwrap());
    let first = written();
    assert_eq!((batch("--cache kept"), written()), (rows.clone(), first));

    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 0x40;
    for damaged in [&flipped[..], &bytes[..bytes.len() - 9], b"\xff\xff\xff\xff"] {
        std::fs::write(file, damaged).unwrap();
        assert_eq!(batch("--cache kept"), rows);
        assert!(std::fs::read(file).unwrap() == bytes);
    }
    batch("--cache kept --set mass_kg=60");
    assert_eq!(files().len(), 2);
    folder.refuses("batch hills.toml --robot husky --random 300 --cache hills.toml/kept", &["hills.toml"]);
}
