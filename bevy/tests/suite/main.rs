//! Runs the plugin in real apps. Tests that this machine cannot run are reported as ignored, or fail where
//! `GRAINFALL_NO_SKIP` is set.

/// Registers functions under their paths: `cases!(suite.plain: first, second)`.
macro_rules! cases {
    ($suite:ident . $how:ident : $($case:ident),+ $(,)?) => {
        $($suite.$how(concat!(module_path!(), "::", stringify!($case)), $case);)+
    };
}

mod assets;
mod characters;
mod desktop;
mod drawing;
mod examples;
mod game;
mod photo;
#[cfg(feature = "avian2d")]
mod physics;
mod threads;
mod worlds;

use bevy::log::{Level, LogPlugin};
use game::Host;
use libtest_mimic::{Arguments, Trial};

struct Suite {
    trials: Vec<Trial>,
    no_gpu: Option<&'static str>,
}

impl Suite {
    fn unless(
        &mut self,
        missing: Option<&'static str>,
        name: &str,
        test: impl FnOnce() + Send + 'static,
    ) {
        let run = move || match missing {
            Some(missing) => Err(format!("needs {missing}").into()),
            None => {
                test();
                Ok(())
            }
        };
        let skip = missing.is_some() && std::env::var_os("GRAINFALL_NO_SKIP").is_none();
        self.trials
            .push(Trial::test(name.trim_start_matches("suite::"), run).with_ignored_flag(skip));
    }

    /// A test that needs no adapter.
    fn plain(&mut self, name: &str, test: fn()) {
        self.unless(None, name, test);
    }

    fn gpu(&mut self, name: &str, test: fn()) {
        self.unless(self.no_gpu, name, test);
    }

    /// A test that runs in a server and in an app that renders.
    fn both(&mut self, name: &str, test: fn(Host)) {
        self.unless(None, &format!("{name}::cpu"), move || test(Host::Server));
        self.unless(self.no_gpu, &format!("{name}::gpu"), move || test(Host::Renderer));
    }

    /// A test of an example, in a window.
    fn desktop(&mut self, name: &str, test: fn()) {
        self.unless(self.no_gpu.or_else(desktop::missing), name, test);
    }
}

fn main() -> std::process::ExitCode {
    // A process has one logger, whichever app sets it. Tests provoke the errors that it leaves out.
    let filter = "wgpu_hal::gles=off,bevy_asset=off,bevy_grainfall::messages=off".into();
    bevy::app::App::new().add_plugins(LogPlugin {
        level: Level::ERROR,
        filter,
        ..Default::default()
    });
    let no_gpu = grainfall::Gpu::wait_open().is_err().then_some("a GPU adapter");
    let mut suite = Suite { trials: Vec::new(), no_gpu };
    assets::register(&mut suite);
    characters::register(&mut suite);
    drawing::register(&mut suite);
    examples::register(&mut suite);
    #[cfg(feature = "avian2d")]
    physics::register(&mut suite);
    threads::register(&mut suite);
    worlds::register(&mut suite);
    libtest_mimic::run(&Arguments::from_args(), suite.trials).exit_code()
}
