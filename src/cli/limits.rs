//! The flags that say when a search gives up.

use std::time::Duration;

use clap::Args;

use super::{interrupt, values};
use crate::Limits;

const HEADING: &str = "Search";

#[derive(Args)]
pub struct LimitArgs {
    /// Stop searching after this long, and give the best answer so far; inf for no limit [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    time_limit: Option<Duration>,

    /// Stop searching once labels and bounds take this much memory [default: 768]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    memory_limit: Option<usize>,
}

impl LimitArgs {
    /// Runs a search within these limits, and lets Ctrl-C cancel it.
    pub fn within<T>(&self, search: impl FnOnce(Limits) -> T) -> T {
        let mut limits = Limits::new();
        if let Some(time) = self.time_limit {
            limits = limits.time(time);
        }
        if let Some(bytes) = self.memory_limit {
            limits = limits.memory_bytes(bytes);
        }
        interrupt::cancellable(|cancel| search(limits.cancel(cancel)))
    }
}
