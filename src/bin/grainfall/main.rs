//! The `grainfall` command. Built for a browser, it is the viewer alone.

// They panic on a closed or full stream. `console` has `say!` and `note!` in their place.
#![deny(clippy::print_stdout, clippy::print_stderr)]
// What only the command line reaches.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

#[macro_use]
mod console;

mod backend;
mod behind;
mod bench;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod host;
mod physics;
mod picture;
#[cfg(not(target_family = "wasm"))]
mod run;
mod view;
mod words;

cfg_select! {
    target_family = "wasm" => {
        fn main() {
            std::panic::set_hook(Box::new(|panic| host::show_failure(&anyhow::anyhow!("{panic}"))));
            // In a browser the CPU backend has only one thread.
            let args = view::Args { backend: Some(backend::Backend::Gpu), ..Default::default() };
            view::main(args).unwrap_or_else(|error| host::show_failure(&error));
        }
    }
    _ => {
        fn main() -> std::process::ExitCode {
            cli::main()
        }
    }
}
