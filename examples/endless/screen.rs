//! The desktop's window, the keys and the frame.

use crate::Result;
use crate::play::{Game, VIEW};
use grainfall::colliders::rapier::rapier2d::prelude::Vector;
use grainfall::endless::DiskStore;
use grainfall::render::{Camera, Options, Renderer};
use grainfall::{Gpu, wgpu};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::KeyCode::{self, *};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

const TICK: Duration = Duration::from_micros(16_667);

pub fn play(store: DiskStore) -> Result {
    let mut app = App { store: Some(store), screen: None, outcome: Ok(()) };
    EventLoop::new()
        .map_err(|error| format!("cannot open a window: {error}"))?
        .run_app(&mut app)?;
    // Even after an error the world is whole, and worth saving.
    let saved = app.screen.map_or(Ok(()), |mut screen| screen.game.wait_save());
    app.outcome.and(saved)
}

struct App {
    store: Option<DiskStore>,
    screen: Option<Screen>,
    outcome: Result,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(store) = self.store.take() {
            let opened = Screen::open(events, store).inspect_err(|_| events.exit());
            self.outcome = opened.map(|screen| self.screen = Some(screen));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(Escape) => events.exit(),
                PhysicalKey::Code(key) if event.state.is_pressed() => _ = screen.held.insert(key),
                PhysicalKey::Code(key) => _ = screen.held.remove(&key),
                PhysicalKey::Unidentified(_) => {}
            },
            WindowEvent::Resized(_) => screen.sized = false,
            WindowEvent::RedrawRequested => {
                self.outcome = screen.frame().inspect_err(|_| events.exit())
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface has the window's size.
    sized: bool,
    gpu: Gpu,
    renderer: Renderer,
    game: Game,
    held: HashSet<KeyCode>,
    /// How far the game has been run.
    clock: Instant,
}

impl Screen {
    fn open(events: &ActiveEventLoop, store: DiskStore) -> Result<Self> {
        let size = winit::dpi::LogicalSize::new(2 * VIEW[0], 2 * VIEW[1]);
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_inner_size(size))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(Arc::clone(&window))?;
        let gpu = Gpu::wait_open_for(&instance, Some(&surface))?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or("the adapter cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let game = Game::open(&gpu, store)?;
        let renderer = Renderer::new(&game.world, Options::new(config.format))?;
        let (sized, held, clock) = (false, HashSet::new(), Instant::now());
        window.request_redraw();
        Ok(Self { window, surface, config, sized, gpu, renderer, game, held, clock })
    }

    fn frame(&mut self) -> Result {
        let Self { window, surface, config, gpu: Gpu { device, queue, .. }, game, .. } = self;
        window.request_redraw();
        if !std::mem::replace(&mut self.sized, true) {
            let size = window.inner_size();
            (config.width, config.height) = (size.width.max(1), size.height.max(1));
            surface.configure(device, config);
        }
        let (Success(frame) | Suboptimal(frame)) = surface.get_current_texture() else {
            self.sized = false;
            return Ok(());
        };

        let held = |keys: [KeyCode; 2]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        let heading = Vector::new(
            held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]),
            held([KeyS, ArrowDown]) - held([KeyW, ArrowUp]),
        );
        let due = self.clock.elapsed().div_duration_f32(TICK) as u32;
        self.clock += TICK * due;
        let mut encoder = device.create_command_encoder(&Default::default());
        for _ in 0..due.min(4) {
            game.tick(heading, &mut encoder)?;
        }

        let viewport = [config.width, config.height];
        let zoom = (viewport[0] as f32 / VIEW[0] as f32).max(viewport[1] as f32 / VIEW[1] as f32);
        self.renderer.prepare(
            queue,
            &mut encoder,
            &game.world,
            &Camera::new(game.place(), zoom, viewport),
        )?;
        let view = &frame.texture.create_view(&Default::default());
        let target = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        self.renderer.draw(&mut encoder.begin_render_pass(&pass));
        queue.submit([encoder.finish()]);
        queue.present(frame);
        let at = game.cell();
        window
            .set_title(&format!("grainfall endless: {}, {}. Dig with the arrow keys.", at.x, at.y));
        Ok(())
    }
}
