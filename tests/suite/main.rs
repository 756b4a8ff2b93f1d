//! Every integration test, linked as one binary.

#[macro_use]
mod harness;

mod engine;
mod files;
mod game;
mod view;

fn main() -> std::process::ExitCode {
    let mut suite = harness::Suite::new();
    engine::register(&mut suite);
    files::register(&mut suite);
    game::register(&mut suite);
    view::register(&mut suite);
    suite.run()
}
