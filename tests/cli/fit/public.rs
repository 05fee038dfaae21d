//! The drives of real robots.

use std::path::PathBuf;

use hillwise::fit::{FitReport, Fitter, Log, LogOptions};
use hillwise::{Robot, RobotBuilder, Setting};

fn logs(robot: &str) -> Vec<Log> {
    let data = PathBuf::from(std::env::var("HILLWISE_DATA").expect("HILLWISE_DATA is set"));
    let mut files: Vec<_> =
        data.join("logs").join(robot).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| Log::open(file, &LogOptions::new()).unwrap()).collect()
}

fn husky(mass_kg: f64) -> RobotBuilder {
    Robot::bundled("husky").unwrap().to_builder().set("mass_kg", mass_kg)
}

#[test]
#[ignore = "needs public logs in the folder HILLWISE_DATA"]
fn drives_that_are_left_out_are_predicted_as_the_manual_says() {
    for (robot, mass_kg, drives, most_error) in [("cuadriga", 80.0, 19, 0.065), ("husky", 70.0, 24, 0.085)] {
        let FitReport { errors, .. } =
            Fitter::new(&husky(mass_kg).build().unwrap()).fit(&logs(robot)).unwrap();
        assert!(
            errors.whole_drives && errors.trials == drives && errors.median < most_error,
            "{robot}: {errors:?}"
        );
    }
}

#[test]
#[ignore = "needs public logs in the folder HILLWISE_DATA"]
fn the_bundled_husky_has_the_values_that_its_logs_give() {
    let shafts = husky(70.0).set("stamina.idle_w", 0.0).set("stamina.drive_efficiency", 1.0).build().unwrap();
    let fitter =
        ["idle_w", "drive_efficiency", "slip_w"].into_iter().fold(Fitter::new(&shafts), Fitter::keep);
    let (report, bundled) = (fitter.fit(&logs("husky")).unwrap(), hillwise::embed::profile(&shafts));
    let measured: Vec<_> = report.values.iter().filter(|value| value.key.contains("_resistance")).collect();
    assert_eq!(measured.len(), 8);
    for value in measured {
        let rounded = (1000.0 * value.fitted.unwrap()).round() / 1000.0;
        assert!(bundled.contains(&(value.key.clone(), Setting::Number(rounded))), "{value:?}");
    }
}
