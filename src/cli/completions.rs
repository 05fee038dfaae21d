//! `hillwise completions`: a script with which a shell completes commands and flags.

use clap::Args;
use clap_complete::Shell;

use super::console;
use super::status::{Result, Status};

const EXAMPLES: &str = "\
Examples:
  source <(hillwise completions bash)
  hillwise completions fish > ~/.config/fish/completions/hillwise.fish";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(&self, mut program: clap::Command) -> Result<Status> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "hillwise", &mut script);
        console::print(&String::from_utf8_lossy(&script))?;
        Ok(Status::Done)
    }
}
