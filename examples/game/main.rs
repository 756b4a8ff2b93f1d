//! A small Worms-like game on an artist's terrain, with its own sky, render pass and physics.
//!
//! ```sh
//! cargo run --release --example game --features rapier
//! cargo run --release --example game --features rapier -- --ticks 400 --screenshot game.png
//! ```
//!
//! The second form plays a script. `screen.rs` has the frame, and `play.rs`
//! all the rest that a game needs from grainfall.

mod art;
mod level;
mod play;
mod scene;
mod screen;
mod script;
mod sky;

use grainfall::desktop::{self, KeyCode::*, MouseButton, Result};
use play::{Game, Input, Weapon};
use screen::Screen;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::process::ExitCode;

/// A scripted run, which ends at some tick.
struct Demo {
    ticks: u32,
    screenshot: PathBuf,
}

struct App {
    demo: Option<Demo>,
    screen: Screen,
    game: Game,
}

impl desktop::Game for App {
    fn tick(&mut self, keys: &desktop::Input) -> Result<ControlFlow<()>> {
        let Self { demo, screen, game } = self;
        if let Some(demo) = demo.as_ref().filter(|demo| game.age >= demo.ticks) {
            screen.wait_screenshot(game, keys.viewport, &demo.screenshot)?;
            let bodies = game.bodies.handles().count();
            println!("{} ticks, {} cells dug, {bodies} bodies", game.age, game.dug);
            return Ok(Break(()));
        }
        if keys.was_pressed(KeyR) {
            *game = Game::new(&screen.gpu)?;
        }
        let any = |some: &[_]| some.iter().any(|&key| keys.is_down(key));
        let weapons =
            [(MouseButton::Left, Weapon::Grenade), (MouseButton::Right, Weapon::Firebomb)];
        let input = Input {
            left: any(&[KeyA, ArrowLeft]),
            right: any(&[KeyD, ArrowRight]),
            up: any(&[KeyW, ArrowUp, Space]),
            aim: play::vector(screen::camera(game, keys.viewport).to_world(keys.pointer)),
            throw: weapons.into_iter().find(|one| keys.was_pressed(one.0)).map(|one| one.1),
        };
        game.tick(if demo.is_some() { script::input(game.age) } else { input })?;
        Ok(if any(&[Escape]) { Break(()) } else { Continue(()) })
    }

    fn draw(&mut self, target: &grainfall::wgpu::Texture) -> Result {
        self.screen.draw(&self.game, target)
    }
}

fn run() -> Result {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let demo = match &arguments[..] {
        [] => None,
        [first, ticks, second, file] if first == "--ticks" && second == "--screenshot" => {
            let ticks = ticks.to_string_lossy().parse().map_err(|why| format!("--ticks: {why}"))?;
            Some(Demo { ticks, screenshot: file.into() })
        }
        _ => return Err("usage: game [--ticks N --screenshot FILE.png]".into()),
    };
    desktop::run("grainfall worms", [1280, 720], |gpu, format| {
        let game = Game::new(gpu)?;
        Ok(App { demo, screen: Screen::new(gpu, format, &game)?, game })
    })
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
