//! Ctrl-C: the first ends the run in good order, and a later one ends the process.

use anyhow::{Context, Result};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// What a shell reports for a process that SIGINT ended.
const STATUS: i32 = 130;

pub struct Interrupt(Arc<OnceLock<Instant>>);

impl Interrupt {
    pub fn catch() -> Result<Self> {
        let first = Arc::new(OnceLock::new());
        let seen = Arc::clone(&first);
        // Wrappers such as `timeout` deliver one Ctrl-C twice, which must not cost the outputs.
        let on_signal = move || {
            if seen.get_or_init(Instant::now).elapsed() > Duration::from_secs(1) {
                std::process::exit(STATUS);
            }
        };
        ctrlc::set_handler(on_signal).context("cannot catch Ctrl-C")?;
        Ok(Self(first))
    }

    pub fn happened(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn exit_if_happened(&self) {
        if self.happened() {
            std::process::exit(STATUS);
        }
    }
}
