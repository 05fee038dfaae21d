//! The tutorial's commands work in order, and print what it shows.
#![cfg(unix)]

use std::process::Command;

use crate::folder::Folder;

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_tutorial_shows_what_its_commands_print() {
    let (folder, mut printed, mut lines_shown) = (Folder::new(), String::new(), 0);
    for fence in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (language, body) = fence.split_once('\n').unwrap();
        if language.trim() == "sh" {
            let output = Command::new("sh")
                .args(["-ec", &format!("hillwise() {{ \"$PROGRAM\" \"$@\"; }}\n{body}")])
                .env("PROGRAM", assert_cmd::cargo::cargo_bin!("hillwise"))
                .current_dir(folder.path(""))
                .output()
                .unwrap();
            assert!(output.status.success(), "{body}{}", String::from_utf8_lossy(&output.stderr));
            printed = String::from_utf8(output.stdout).unwrap();
        } else {
            for line in body.lines() {
                assert!(words(&printed).contains(&words(line)), "{printed}lacks\n{line}");
                lines_shown += 1;
            }
        }
    }
    assert!(lines_shown > 10);
    folder.assert_draws("route.png", &[crate::folder::SUCCESS]);
}
