//! How the main thread and the render thread take turns.

use crate::Suite;
use crate::game::{Game, Host};
use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::render::view::prepare_windows;
use bevy::render::{Render, RenderApp};
use bevy_grainfall::prelude::*;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: no_world_runs_while_windows_are_prepared, windows_may_need_the_main_thread);
}

fn no_world_runs_while_windows_are_prepared() {
    let (sender, turns) = channel();
    let mut game = Game::with(Host::Renderer, |app| {
        app.world_mut().spawn(SandRoot::default());
        let main = sender.clone();
        let worlds = move || _ = main.send("worlds");
        let windows = move || {
            std::thread::sleep(Duration::from_millis(300));
            _ = sender.send("windows");
        };
        app.add_systems(PreUpdate, worlds.before(SandSystems::Collect))
            .sub_app_mut(RenderApp)
            .add_systems(Render, windows.before(prepare_windows));
    });
    game.frames(3);
    assert_eq!(Vec::from_iter(turns.iter().take(6)), ["worlds", "windows"].repeat(3));
}

/// They do on macOS.
fn windows_may_need_the_main_thread() {
    let mut game = Game::with(Host::Renderer, |app| {
        let on_main_thread = |_: NonSendMarker| {};
        app.sub_app_mut(RenderApp).add_systems(Render, on_main_thread.before(prepare_windows));
    });
    game.spawn(SandRoot::default());
    let began = Instant::now();
    game.frames(5);
    // Each deadlock would last ten seconds.
    assert!(began.elapsed() < Duration::from_secs(30));
}
