//! A window and a loop of 60 ticks a second, for a game that has no engine. It takes the `desktop` feature.
//!
//! ```no_run
//! use grainfall::desktop::{self, Game, Input, KeyCode, Result};
//! use std::ops::ControlFlow;
//!
//! struct Blank;
//!
//! impl Game for Blank {
//!     fn tick(&mut self, input: &Input) -> Result<ControlFlow<()>> {
//!         Ok(if input.is_down(KeyCode::Escape) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
//!     }
//!
//!     fn draw(&mut self, _target: &grainfall::wgpu::Texture) -> Result {
//!         Ok(())
//!     }
//! }
//!
//! desktop::run("A game", [1280, 720], |_gpu, _format| Ok(Blank))?;
//! # Result::Ok(())
//! ```

use crate::Gpu;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
use wgpu::TextureFormat;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

pub use winit::event::MouseButton;
pub use winit::keyboard::KeyCode;

/// A result with any error, since the game's own pass through here.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The time from one tick to the next.
pub const TICK: Duration = Duration::from_micros(16_667);
/// The game slows down on a machine that would need more.
const MOST_TICKS_AT_ONCE: u32 = 8;

/// What [`run`] runs. An error from any method ends the game.
pub trait Game {
    /// Advances by one tick, or breaks to close the window. It is called even while the window is hidden.
    fn tick(&mut self, input: &Input) -> Result<ControlFlow<()>>;

    /// Draws a frame, and submits it.
    fn draw(&mut self, target: &wgpu::Texture) -> Result;

    /// Is called once as the window closes, even after an error. Save the game here.
    fn quit(&mut self) -> Result {
        Ok(())
    }
}

/// A key, by its place on the keyboard, or a button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// A key.
    Key(KeyCode),
    /// A button of the mouse.
    Mouse(MouseButton),
}

impl From<KeyCode> for Button {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

/// The keyboard and the mouse, as of one tick.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    /// In pixels from the window's top left, as a [camera](crate::render::Camera::to_world) takes it.
    pub pointer: [f32; 2],
    /// The window's size in pixels, which is at least 1×1.
    pub viewport: [u32; 2],
    held: HashSet<Button>,
    pressed: HashSet<Button>,
}

impl Input {
    /// Whether it is held. A press that falls between two ticks counts for one, so no short click is lost.
    pub fn is_down(&self, button: impl Into<Button>) -> bool {
        let button = button.into();
        self.held.contains(&button) || self.was_pressed(button)
    }

    /// Whether it has gone down since the last tick.
    pub fn was_pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.contains(&button.into())
    }

    fn set(&mut self, button: Button, is_down: bool) {
        if !is_down {
            self.held.remove(&button);
        } else if self.held.insert(button) {
            self.pressed.insert(button);
        }
    }
}

/// Opens a window of this size in points, and runs a game until that closes. `start` makes the game, given the
/// device and the format of its frames, which is a plain 8-bit one if the window has any.
///
/// Call it once, on the main thread.
///
/// # Errors
/// If there is no display or no GPU adapter; or the game's first error.
pub fn run<G: Game>(
    title: &str,
    [width, height]: [u32; 2],
    start: impl FnOnce(&Gpu, TextureFormat) -> Result<G>,
) -> Result {
    let events = EventLoop::new().map_err(|error| format!("cannot open a window: {error}"))?;
    let size = winit::dpi::LogicalSize::new(width.max(1), height.max(1));
    let attributes = Window::default_attributes().with_title(title).with_inner_size(size);
    let mut app = App { start: Some((attributes, start)), running: None, error: None };
    events.run_app(&mut app)?;
    app.error.map_or(Ok(()), Err)
}

struct App<G, F> {
    start: Option<(winit::window::WindowAttributes, F)>,
    running: Option<(Screen, G)>,
    error: Option<Box<dyn std::error::Error>>,
}

impl<G, F> App<G, F> {
    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if let Err(error) = outcome {
            self.error.get_or_insert(error);
            events.exit();
        }
    }
}

impl<G: Game, F: FnOnce(&Gpu, TextureFormat) -> Result<G>> ApplicationHandler for App<G, F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((attributes, start)) = self.start.take() else { return };
        let outcome = Screen::open(events, attributes).and_then(|screen| {
            let game = start(&screen.gpu, screen.config.format)?;
            self.running = Some((Screen { clock: Instant::now(), ..screen }, game));
            Ok(())
        });
        self.exit_on_error(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((screen, game)) = self.running.as_mut().filter(|_| !events.exiting()) else {
            return;
        };
        match event {
            WindowEvent::KeyboardInput { event, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    screen.input.set(key.into(), event.state.is_pressed());
                }
            }
            WindowEvent::MouseInput { button, state, .. } => {
                screen.input.set(button.into(), state.is_pressed())
            }
            WindowEvent::CursorMoved { position, .. } => screen.input.pointer = position.into(),
            // Whatever is let go of elsewhere would stay down.
            WindowEvent::Focused(false) => screen.input.held.clear(),
            WindowEvent::RedrawRequested => {
                let outcome = screen.draw(game);
                self.exit_on_error(events, outcome);
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    /// A hidden window gets no frames, but its guests still need ticks.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some((screen, game)) = self.running.as_mut().filter(|_| !events.exiting()) else {
            return;
        };
        let outcome = screen.catch_up(events, game);
        self.exit_on_error(events, outcome);
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        let outcome = self.running.take().map_or(Ok(()), |(_screen, mut game)| game.quit());
        self.exit_on_error(events, outcome);
    }
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    /// Its size is 0 while the surface needs setting up.
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    input: Input,
    /// How far the game has been run.
    clock: Instant,
}

impl Screen {
    fn open(events: &ActiveEventLoop, attributes: winit::window::WindowAttributes) -> Result<Self> {
        let window = Arc::new(events.create_window(attributes)?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(Arc::clone(&window))?;
        let gpu = Gpu::wait_open_for(&instance, Some(&surface))?;
        let config = surface.get_default_config(&gpu.adapter, 0, 0);
        let mut config = config.ok_or("the adapter cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let mut formats = surface.get_capabilities(&gpu.adapter).formats.into_iter();
        config.format = formats.find(|format| plain.contains(format)).unwrap_or(config.format);
        Ok(Self { window, surface, config, gpu, input: Input::default(), clock: Instant::now() })
    }

    fn size(&self) -> [u32; 2] {
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        <[u32; 2]>::from(self.window.inner_size()).map(|side| side.clamp(1, largest))
    }

    fn catch_up(&mut self, events: &ActiveEventLoop, game: &mut impl Game) -> Result {
        let due = self.clock.elapsed().div_duration_f32(TICK) as u32;
        (self.clock, self.input.viewport) = (self.clock + TICK * due, self.size());
        for _ in 0..due.min(MOST_TICKS_AT_ONCE) {
            if game.tick(&self.input)?.is_break() {
                events.exit();
                break;
            }
            self.input.pressed.clear();
            self.window.request_redraw();
        }
        events.set_control_flow(winit::event_loop::ControlFlow::WaitUntil(self.clock + TICK));
        Ok(())
    }

    fn draw(&mut self, game: &mut impl Game) -> Result {
        if self.size() != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = self.size();
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            self.config.width = 0;
            return Ok(());
        };
        game.draw(&frame.texture)?;
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::{Input, KeyCode::KeyA};

    #[test]
    fn a_short_press_lasts_one_tick_and_a_held_key_is_pressed_once() {
        let mut input = Input::default();
        let mut tick = |changes: &[bool]| {
            changes.iter().for_each(|&is_down| input.set(KeyA.into(), is_down));
            let seen = (input.is_down(KeyA), input.was_pressed(KeyA));
            input.pressed.clear();
            seen
        };
        assert_eq!([tick(&[true, false]), tick(&[])], [(true, true), (false, false)]);
        assert_eq!([tick(&[true]), tick(&[true])], [(true, true), (true, false)]);
        assert_eq!(tick(&[false]), (false, false));
    }
}
