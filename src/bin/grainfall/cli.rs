//! The command line.

use crate::{bench, console, run, view};
use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Worlds of sand, water, oil, gas and fire. With no command, opens the viewer.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play with a world in a window
    View(view::Args),
    /// Run a scene, picture or save without a window
    Run(run::Args),
    /// Time the built-in workloads on this machine
    Bench(bench::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        None => view::main(view::Args::default()),
        Some(Command::View(args)) => view::main(args),
        Some(Command::Run(args)) => run::main(args),
        Some(Command::Bench(args)) => bench::main(args),
    };
    match outcome {
        Ok(()) if console::has_failed() => ExitCode::FAILURE,
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
