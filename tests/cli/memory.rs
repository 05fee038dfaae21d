//! Under a limit on memory, work shrinks to fit or is refused. It never aborts.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::process::Command;

use crate::folder::Folder;

#[test]
fn a_batch_and_a_drive_fit_or_are_refused() {
    let folder = Folder::new();
    folder.exits(0, "generate --size 700 --seed 3 --out a.toml");
    let batch = "batch a.toml --robot husky --random 3000 --shard 1/100 --threads 2";
    for arguments in [batch, "drive a.toml --robot husky --from 100,100 --to 150,150 --turn-back"] {
        let statuses = [85, 95, 105, 120, 140, 180].map(|mebibytes| {
            let script = format!("ulimit -v {}; exec \"$0\" {arguments}", 1024 * mebibytes);
            let mut shell = Command::new("sh");
            shell.args(["-c", &script]).arg(folder.command("").get_program()).current_dir(folder.path(""));
            shell.env("RAYON_NUM_THREADS", "2").output().unwrap().status.code()
        });
        assert!(statuses.iter().all(|status| matches!(status, Some(0 | 2))), "{arguments}: {statuses:?}");
        assert_eq!(statuses.last(), Some(&Some(0)), "{arguments}");
    }
}
