//! What holds for every command: help, completions and the standard streams.

use crate::folder::{ACROSS, Folder};

#[test]
fn every_command_has_help_with_an_example() {
    let folder = Folder::new();
    let help = folder.exits(0, "--help").out;
    let listed = help.split_once("Commands:\n").unwrap().1.split_once("  help ").unwrap().0;
    let commands: Vec<_> = listed.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(commands.len(), 17);
    for command in commands {
        assert!(help.matches(&format!("hillwise {command}")).count() < 2, "{help}");
        let help = folder.exits(0, &format!("{command} --help")).out;
        assert!(help.split_once("Example").unwrap().1.contains(&format!("hillwise {command} ")), "{help}");
    }
    assert!(folder.exits(2, "").err.contains("hillwise init"));
    assert!(folder.exits(0, "--version").out.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_flags_and_their_values() {
    let script = Folder::new().exits(0, "completions bash").out;
    assert!(script.contains("--height-range") && script.contains("dijkstra"));
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_files() {
    let folder = Folder::new();
    for (status, arguments) in [
        (0, "--help"),
        (0, "completions zsh"),
        (0, "info site.toml"),
        (0, &format!("{ACROSS} --json --out a.csv")),
        (1, "plan site.toml --robot rover.toml --from 0,0 --to 4,1"),
        (2, "info nothing.toml"),
        (2, "--nonsense"),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{arguments}");
    }
    assert!(folder.path("a.csv").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Folder::new().command(ACROSS).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"error: standard output cannot be written"));
}
