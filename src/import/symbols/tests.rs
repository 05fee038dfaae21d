use super::*;

fn open_with(text: &str, options: &TerrainOptions) -> Result<Terrain> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.txt"), text).unwrap();
    Terrain::open_with(folder.path().join("map.txt"), options)
}

/// Each cell's weight, `#` for a wall, and then the places.
fn sketch(text: &str, options: &TerrainOptions) -> String {
    let terrain = open_with(text, options).unwrap_or_else(|error| panic!("{text}: {error}"));
    let cell = |cell: Cell| {
        let weight = terrain.surface(cell).map_or("#".into(), |surface| terrain.weight(surface).to_string());
        weight + if cell.col + 1 == terrain.cols() { "/" } else { "" }
    };
    terrain.cells().map(cell).chain(terrain.places().map(|(name, cell)| format!(" {name} {cell}"))).collect()
}

#[test]
fn a_maze_reads_the_same_however_it_was_typed() {
    for text in [
        "A.x.\n#..B\n",
        "\u{feff}\r\nA.x.\r\n\r\n#..B\r\n\r\n",
        "a X \nx  b",
        "A.x.  \n#..B\t\n",
        "A.x.  \n#..B  \n",
        "My first maze\n\nA.x.\n#..B\n",
    ] {
        assert_eq!(sketch(text, &TerrainOptions::new()), "11#1/#111/ A 0,0 B 3,1", "{text}");
    }
    assert_eq!(sketch("Ax \n   \n xB\n", &TerrainOptions::new()), "1#1/111/1#1/ A 0,0 B 2,2");
    assert_eq!(sketch("A\n.\nB\n", &TerrainOptions::new()), "1/1/1/ A 0,0 B 0,2");
}

#[test]
fn each_format_has_its_own_symbols_and_any_can_be_reweighted() {
    let moving_ai = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
    let city = "3 20 10\n.O#\nW..\n...\n1 1\n1\n1 1 2 2\n";
    assert_eq!(sketch(moving_ai, &TerrainOptions::new()), "111#/###1/");
    assert_eq!(sketch(&moving_ai.to_uppercase(), &TerrainOptions::new()), "111#/###1/");
    assert_eq!(sketch(city, &TerrainOptions::new()), "12#/-511/111/");
    let options =
        TerrainOptions::new().cell_weight("W", 7.0).cell_weight("O", f64::INFINITY).cell_weight(".", 3.0);
    assert_eq!(sketch(moving_ai, &options), "331#/##73/");
    assert_eq!(sketch(city, &options), "3##/733/333/");
    let options = TerrainOptions::new().cell_weight("~", 4.0).cell_weight("█", f64::INFINITY);
    assert_eq!(sketch("A.~..\n█...B\n", &options), "11411/#1111/ A 0,0 B 4,1");

    let is_weighted = |text| open_with(text, &TerrainOptions::new()).unwrap().is_weighted();
    assert_eq!([moving_ai, "A.B\n", "1 5 5\n.\n"].map(is_weighted), [false, false, true]);
    assert!(open_with("A.B\n", &options).unwrap().warnings()[0].contains("no `~`"));
}

#[test]
fn a_weighed_symbol_counts_in_either_case_and_keeps_its_place() {
    let weighing = |symbol, weight| TerrainOptions::new().cell_weight(symbol, weight);
    assert_eq!(sketch("A~~\n~~B\n", &weighing("~", 2.0)), "122/221/ A 0,0 B 2,1");
    assert_eq!(sketch("A..B\n", &weighing("a", 3.0)), "3111/ A 0,0 B 3,0");
    for (city, symbol) in [("2 1 1\n.o\n..\n", "O"), ("2 1 1\n.O\n..\n", "o")] {
        assert_eq!(sketch(city, &weighing(symbol, f64::INFINITY)), "1#/11/");
        assert!(open_with(city, &weighing(symbol, 4.0)).unwrap().warnings().is_empty());
    }
    let error = open_with("A,B\nA,C\nB,X\nC,X\n", &TerrainOptions::new()).unwrap_err();
    assert!(error.to_string().contains("edge list"), "{error}");
}

#[test]
fn a_fault_is_an_error_on_its_line() {
    for (text, line, cause) in [
        ("xxxx\nxA.Bx\nxxxx\n", 2, "5 cells, but others have 4"),
        ("xxx\nxA.B\nxxxx\n", 1, "3 cells, but others have 4"),
        ("A...\n\n.?.B\n", 3, "'?', at 1,1, is not a symbol of a maze"),
        ("A..\n.B.\n..A\n", 3, "second A; the first is in line 1"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n...\n", 6, "3 cells, but the header says 2"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..\n", 6, "2 rows, but the header says 3"),
        ("type octile\nheight 1\nwidth 2\nmap\n..\n..\n", 6, "2 rows"),
        ("type octile\nheight 1\nwidth 2\nmap\n.x\n", 5, "'x'"),
        ("type octile\nheight 1\nwidth two\nmap\n..\n", 3, "whole number"),
        ("type hex\nheight 1\nwidth 2\nmap\n..\n", 1, "`hex`"),
        ("type octile\nheight 1\nmap\n..\n", 3, "lacks"),
        ("type octile\nheight 900000\nwidth 900000\nmap\n..\n", 4, "past the limit"),
        ("2 5 5\n..\n.Q\n1 0\n", 3, "'Q'"),
        ("3 5 5\n...\n...\n1 0\n", 3, "2 rows"),
    ] {
        let error = open_with(text, &TerrainOptions::new()).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}: {error}");
    }
    let error =
        open_with("\n..x\n..B\n", &TerrainOptions::new()).unwrap().locate(&"A".parse().unwrap()).unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("lines 2 to 3, has no A"), "{error}");
}

#[test]
fn other_text_is_not_taken_for_a_map() {
    for text in [
        "A B\nB X\nA X\n",
        "1 2 3\n1.5 2 3\n",
        "a b 1.5\n",
        "0.1,0.2\n0.3,0.4\n",
        "# a note\ncell_size_m = 1\n",
        "",
    ] {
        assert!(!FORMATS.iter().any(|format| (format.recognises)(text)), "{text}");
    }
}
