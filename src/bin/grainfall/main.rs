//! The `grainfall` command.

// They panic on a closed or full stream. `console` has `say!` and `note!` in their place.
#![deny(clippy::print_stdout, clippy::print_stderr)]

#[macro_use]
mod console;

mod bench;
mod physics;
mod picture;
mod run;
mod view;
mod words;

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

fn main() -> ExitCode {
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
