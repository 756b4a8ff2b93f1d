//! The desktop's window, its keys and its pointer.

use crate::draw::{self, Painter};
use crate::state::{Input, Session};
use crate::{Arguments, DVec2, Result, TICK, tools::TOOLS};
use grainfall::characters::Controls;
use grainfall::wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
use grainfall::{Gpu, wgpu};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::KeyCode::{self, *};
use winit::keyboard::PhysicalKey;
use winit::window::{CursorIcon, Window, WindowId};

/// The game slows down on a machine that would need more.
const MOST_TICKS_A_FRAME: u32 = 8;

pub fn play(arguments: Arguments) -> Result {
    let mut app = App { arguments, screen: None, outcome: Ok(()) };
    EventLoop::new()
        .map_err(|error| format!("cannot open a window: {error}"))?
        .run_app(&mut app)?;
    app.outcome
}

struct App {
    arguments: Arguments,
    screen: Option<Screen>,
    outcome: Result,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = Screen::open(events, &self.arguments).inspect_err(|_| events.exit());
            self.outcome = opened.map(|screen| self.screen = Some(screen));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(Escape) => events.exit(),
                PhysicalKey::Code(key) => screen.press(Button::Key(key), event.state.is_pressed()),
                PhysicalKey::Unidentified(_) => {}
            },
            WindowEvent::MouseInput { button, state, .. } => {
                screen.press(Button::Mouse(button), state.is_pressed())
            }
            WindowEvent::CursorMoved { position, .. } => screen.pointer = position.into(),
            WindowEvent::RedrawRequested => {
                self.outcome = screen.frame().inspect_err(|_| events.exit())
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    /// Even after an error the world is whole, and worth saving.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let saved = self.screen.take().map_or(Ok(()), |mut screen| screen.session.quit());
        self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(saved);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Button {
    Key(KeyCode),
    Mouse(MouseButton),
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    painter: Painter,
    session: Box<dyn Session>,
    /// What is down, and what has been since the last tick, so that no short click is lost.
    held: HashSet<Button>,
    pressed: HashSet<Button>,
    pointer: [f32; 2],
    /// How far the game has been run.
    clock: Instant,
}

impl Screen {
    fn open(events: &ActiveEventLoop, arguments: &Arguments) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("grainfall caves");
        let size = winit::dpi::LogicalSize::new(1278, 720);
        let window = events
            .create_window(attributes.with_inner_size(size).with_cursor(CursorIcon::Crosshair))?;
        let (window, display) = (Arc::new(window), Box::new(events.owned_display_handle()));
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(Arc::clone(&window))?;
        let gpu = Gpu::wait_open_for(&instance, Some(&surface))?;
        let config = surface.get_default_config(&gpu.adapter, 0, 0);
        let mut config = config.ok_or("the adapter cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let mut session = arguments.start(Some(&gpu))?;
        let painter = Painter::new(gpu, config.format, &mut *session)?;
        let ((held, pressed, pointer), clock) = (Default::default(), Instant::now());
        window.request_redraw();
        Ok(Self { window, surface, config, painter, session, held, pressed, pointer, clock })
    }

    fn press(&mut self, button: Button, is_down: bool) {
        match is_down {
            true => _ = (self.held.insert(button), self.pressed.insert(button)),
            false => _ = self.held.remove(&button),
        }
    }

    fn tick(&mut self) -> Result {
        let down = std::mem::replace(&mut self.pressed, self.held.clone());
        let key = |keys: &[KeyCode]| keys.iter().any(|&key| down.contains(&Button::Key(key)));
        let controls = Controls {
            walk: f32::from(key(&[KeyD, ArrowRight])) - f32::from(key(&[KeyA, ArrowLeft])),
            up: key(&[KeyW, ArrowUp, Space]),
            down: key(&[KeyS, ArrowDown]),
            dig: true,
        };
        let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
        let chosen = TOOLS.into_iter().zip(digits).find(|one| key(&[one.1])).map(|one| one.0);
        let camera = draw::camera(DVec2::ZERO, self.window.inner_size().into());
        let input = Input {
            tool: chosen
                .or(self.session.view().map(|view| view.me.player.input.tool))
                .unwrap_or_default(),
            using: down.contains(&Button::Mouse(MouseButton::Left)),
            scooping: down.contains(&Button::Mouse(MouseButton::Right)),
            retry: key(&[KeyR]),
            aim: camera.to_world(self.pointer).map(|cells| cells as i16),
        };
        self.session.tick(controls, input)
    }

    fn frame(&mut self) -> Result {
        self.window.request_redraw();
        let due = self.clock.elapsed().div_duration_f32(TICK) as u32;
        self.clock += TICK * due;
        (0..due.min(MOST_TICKS_A_FRAME)).try_for_each(|_| self.tick())?;

        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        if size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.painter.gpu.device, &self.config);
        }
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            // The next frame sets the surface up again.
            self.config.width = 0;
            return Ok(());
        };
        self.painter.draw(&*self.session, &frame.texture)?;
        self.painter.gpu.queue.present(frame);
        Ok(())
    }
}
