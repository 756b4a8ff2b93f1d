//! Every integration test, linked as one binary.

#[macro_use]
mod harness;

mod endless;
mod engine;
mod files;
mod game;
mod view;

fn main() -> std::process::ExitCode {
    if let Some(code) = endless::be_the_child() {
        return code;
    }
    let mut suite = harness::Suite::new();
    endless::register(&mut suite);
    engine::register(&mut suite);
    files::register(&mut suite);
    game::register(&mut suite);
    view::register(&mut suite);
    suite.run()
}
