//! A small Worms-like game on an artist's terrain, with its own window, device, render pass and physics.
//!
//! ```sh
//! cargo run --release --example game --features rapier
//! cargo run --release --example game --features rapier -- --frames 100 --screenshot game.png
//! ```
//!
//! The second form plays a script, at four ticks a frame. `screen.rs` has the frame, and `play.rs`
//! all the rest that a game needs from grainfall.

mod art;
mod level;
mod play;
mod scene;
mod screen;
mod script;
mod sky;

use play::{Game, Input, TICK, Weapon};
use screen::Screen;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The game slows down on a machine that would need more.
const MOST_TICKS_A_FRAME: u32 = 4;

/// A scripted run.
struct Demo {
    frames_left: u32,
    screenshot: PathBuf,
}

struct App {
    demo: Option<Demo>,
    running: Option<(Screen, Game)>,
    input: Input,
    /// In pixels.
    pointer: [f32; 2],
    /// How far the game has been run.
    clock: Instant,
    outcome: Result,
}

impl App {
    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result {
        let Some((screen, game)) = &mut self.running else { return Ok(()) };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(size) => screen.resize(size),
            WindowEvent::CursorMoved { position, .. } => self.pointer = position.into(),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                let left = button == MouseButton::Left;
                self.input.throw = Some(if left { Weapon::Grenade } else { Weapon::Firebomb });
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => match key {
                KeyCode::KeyA | KeyCode::ArrowLeft => self.input.left = state.is_pressed(),
                KeyCode::KeyD | KeyCode::ArrowRight => self.input.right = state.is_pressed(),
                KeyCode::KeyW | KeyCode::ArrowUp | KeyCode::Space => {
                    self.input.up = state.is_pressed()
                }
                KeyCode::KeyR if state.is_pressed() => *game = Game::new(&screen.gpu)?,
                KeyCode::Escape => events.exit(),
                _ => {}
            },
            WindowEvent::RedrawRequested => self.frame(events)?,
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result {
        let Some((screen, game)) = &mut self.running else { return Ok(()) };
        let due = self.clock.elapsed().div_duration_f32(TICK) as u32;
        self.clock += TICK * due;
        let ticks =
            if self.demo.is_some() { MOST_TICKS_A_FRAME } else { due.min(MOST_TICKS_A_FRAME) };
        self.input.aim = play::vector(screen.camera(game).to_world(self.pointer));

        game.world.collect()?;
        let inputs = (game.age..game.age + ticks).map(|tick| match self.demo {
            Some(_) => script::input(tick),
            None => Input { throw: self.input.throw.take(), ..self.input },
        });
        screen.step_and_draw(game, inputs)?;

        if let Some(demo) = &mut self.demo {
            demo.frames_left = demo.frames_left.saturating_sub(1);
            if demo.frames_left == 0 {
                screen.wait_screenshot(game, &demo.screenshot)?;
                let bodies = game.bodies.handles().count();
                println!("{} ticks, {} cells dug, {bodies} bodies", game.age, game.dug);
                self.running = None;
                events.exit();
            }
        }
        Ok(())
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if outcome.is_err() {
            (self.outcome, self.running) = (outcome, None);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.running.is_none() {
            let outcome = Screen::open(events).map(|running| self.running = Some(running));
            self.exit_on_error(events, outcome);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(events, event);
        self.exit_on_error(events, outcome);
    }
}

fn run() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let demo = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => None,
        ["--frames", frames, "--screenshot", file] | ["--screenshot", file, "--frames", frames] => {
            let frames_left =
                frames.parse().map_err(|error| format!("--frames {frames}: {error}"))?;
            Some(Demo { frames_left, screenshot: file.into() })
        }
        _ => return Err("usage: game [--frames N --screenshot FILE.png]".into()),
    };
    let events = EventLoop::new().map_err(|error| format!("cannot open a window: {error}"))?;
    let (input, clock) = (Input::default(), Instant::now());
    let mut app = App { demo, running: None, input, pointer: [0.0; 2], clock, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
