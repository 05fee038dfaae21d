//! Robot profiles, from files and bundled.

use hillwise::Robot;

const ROVER: &str = "mass_kg = 50
speed_mps = 1.0
rolling_resistance = 0.1

[incline]
climb_deg = 25

[stamina]
capacity_wh = 1_000
";

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let error = Robot::from_toml(text).unwrap_err();
    assert_eq!(error.line(), Some(line), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn a_file_gives_the_robot_that_its_keys_would() {
    let text =
        format!("format = 1\n{ROVER}[surfaces.sand]\nclimb_deg = 1.2e1\n[surfaces.road]\n[meta]\nby = [1]");
    let built = Robot::builder()
        .set("mass_kg", 50.0)
        .set("speed_mps", 1.0)
        .set("rolling_resistance", 0.1)
        .set("incline.climb_deg", 25.0)
        .set("stamina.capacity_wh", 1000.0)
        .set("surfaces.sand.climb_deg", 12.0)
        .set("surfaces.road.passable", true);
    assert_eq!(Robot::from_toml(&text), built.build());
    assert_eq!(
        Robot::from_toml(&format!("\u{feff}{}", ROVER.replace('\n', "\r\n"))),
        Robot::from_toml(ROVER)
    );
}

#[test]
fn a_robot_with_no_name_takes_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mule.toml");
    for (top, name) in [("", "mule"), ("name = \"ox\"\n", "ox")] {
        std::fs::write(&path, format!("{top}{ROVER}")).unwrap();
        assert_eq!(Robot::open(&path).unwrap().name(), name);
    }
    std::fs::write(&path, ROVER.replace("50", "-50")).unwrap();
    assert!(Robot::open(&path).unwrap_err().to_string().contains("mule.toml:1: mass_kg is -50"));
}

#[test]
fn an_error_points_at_its_line() {
    for (last_lines, line, words) in [
        ("reserve_w = 1", 10, "Did you mean `stamina.reserve_wh`?"),
        ("idle_w = nan", 10, "idle_w is NaN"),
        ("idle_w = \"40\"", 10, "must be a number"),
        ("idle_w = [40]", 10, "one value"),
        ("idle_w = 40,5", 10, "decimal point"),
        ("idle_w = 40 W", 10, "no unit"),
        ("drive_efficiency = 70", 10, "percentage"),
        ("capacity_wh = 2", 10, "once"),
        ("\n[surface.sand]\nclimb_deg = 3", 11, "Did you mean `surfaces`?"),
        ("[surfaces.sand]\n\nclimb = 3", 12, "Did you mean `climb_deg`?"),
        ("[surfaces.sand.incline]\nclimb_deg = 3", 10, "one value"),
    ] {
        assert_refused(&format!("{ROVER}{last_lines}\n"), line, words);
    }
    assert_refused(&format!("My rover\n{ROVER}"), 1, "with #");
    assert_refused(&format!("format = 2\nwings = 2\n{ROVER}"), 1, "too new");
    assert_refused(&format!("```toml\n{ROVER}```"), 1, "Markdown");
    assert!(Robot::from_toml("\n").unwrap_err().to_string().contains("empty"));
    assert_refused("heightmap = \"a.png\"", 1, "a terrain");
}

#[test]
fn bundled_names_take_any_letter_case() {
    assert_eq!(Robot::bundled_names(), ["husky", "jackal", "spot", "anymal", "lunar_rover"]);
    for name in Robot::bundled_names() {
        assert_eq!(Robot::bundled(&name.to_uppercase()), Robot::open(format!("configs/robots/{name}.toml")));
    }
    assert!(Robot::bundled("huskey").unwrap_err().to_string().contains("`husky`"));
}

#[test]
fn an_efficiency_just_above_one_is_not_taken_for_a_percentage() {
    let advice = |value: f64| {
        let builder = hillwise::RobotBuilder::default().set("stamina.drive_efficiency", value);
        builder.build().unwrap_err().to_string()
    };
    assert!(advice(70.0).contains("Write 70% as 0.7"));
    assert!(!advice(1.2).contains("percentage"));
}
