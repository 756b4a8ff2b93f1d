//! Every integration test, linked as one binary.

#[macro_use]
mod harness;

mod endless;
mod files;
mod game;
mod layers;
mod net;
mod platforms;
mod sim;
mod view;
mod world;

fn main() -> std::process::ExitCode {
    if let Some(code) = endless::be_the_child().or_else(net::processes::be_the_child) {
        return code;
    }
    let mut suite = harness::Suite::new();
    endless::register(&mut suite);
    layers::register(&mut suite);
    sim::register(&mut suite);
    world::register(&mut suite);
    files::register(&mut suite);
    game::register(&mut suite);
    net::register(&mut suite);
    platforms::register(&mut suite);
    view::register(&mut suite);
    suite.run()
}
