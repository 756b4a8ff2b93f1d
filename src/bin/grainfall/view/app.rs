//! The event loop. It draws only when something has changed, and otherwise sleeps.

use super::args::Args;
use super::interface;
use super::message::{Message, Post};
use super::screen::Screen;
use super::source::Opened;
use super::viewer::Viewer;
use anyhow::Result;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

struct App {
    args: Args,
    post: Post,
    /// What to show once there is a window.
    first: Option<Opened>,
    /// The window, until it has been drawn once.
    opening: Option<Screen>,
    running: Option<(Screen, Viewer)>,
    frames: u64,
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

pub fn run(event_loop: EventLoop<Message>, args: Args, first: Opened) -> Result<()> {
    let mut app = App {
        args,
        post: event_loop.create_proxy(),
        first: Some(first),
        opening: None,
        running: None,
        frames: 0,
        next_frame: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app)?;
    app.outcome
}

impl App {
    fn start(&mut self) -> Result<()> {
        let Some((mut screen, first)) = self.opening.take().zip(self.first.take()) else {
            return Ok(());
        };
        // It stays until the first frame, for which some drivers do most of their compiling.
        screen.show_message("Compiling shaders…")?;
        let scripted = self.args.frames.is_some();
        let viewer = Viewer::new(screen.gpu.clone(), first, self.post.clone(), scripted)?;
        screen.window.request_redraw();
        self.running = Some((screen, viewer));
        Ok(())
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some((screen, viewer)) = &mut self.running else { return Ok(()) };
        self.next_frame = None;
        let Some(target) = screen.acquire()? else {
            // A hidden window waits to be shown, but a script must come to its end.
            self.next_frame = self.args.frames.map(|_| Instant::now());
            return Ok(());
        };
        viewer.sandbox.collect()?;
        let layout = screen.lay_out(|ui| interface::show(viewer, ui));
        viewer.advance()?;
        screen.set_title(viewer.title());
        self.frames += 1;
        let last = self.args.frames == Some(self.frames);
        let script_shot = self.args.screenshot.as_deref().filter(|_| last);
        let capture = std::mem::take(&mut viewer.wants_screenshot) || script_shot.is_some();

        let interface_due = Instant::now().checked_add(layout.repaint_after);
        self.next_frame = [interface_due, viewer.next_frame()].into_iter().flatten().min();
        let shot =
            screen.draw(target, layout, Some((&viewer.sandbox.world, &viewer.stage)), capture)?;
        match (shot, script_shot) {
            (Some(shot), Some(path)) => shot.write(path)?,
            (Some(shot), None) => viewer.outputs.screenshot(shot),
            (None, _) => {}
        }
        if last || viewer.wants_exit {
            event_loop.exit();
        }
        Ok(())
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.first.is_some() {
            let opened = Screen::open(event_loop, &self.args);
            let outcome = opened.map(|screen| self.opening.insert(screen).window.request_redraw());
            self.exit_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(screen) = &mut self.opening {
            screen.take_event(&event);
            if event == WindowEvent::RedrawRequested {
                let outcome = self.start();
                return self.exit_on_error(event_loop, outcome);
            }
        }
        let Some((screen, viewer)) = &mut self.running else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if event_loop.exiting() => {}
            WindowEvent::RedrawRequested => {
                let outcome = self.frame(event_loop);
                self.exit_on_error(event_loop, outcome);
            }
            event => {
                if let WindowEvent::DroppedFile(path) = &event {
                    viewer.open_file(path.clone());
                    screen.window.request_redraw();
                }
                screen.take_event(&event);
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: Message) {
        if let Some((screen, viewer)) = &mut self.running {
            viewer.receive(message);
            screen.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let due = self.next_frame.take_if(|at| *at <= Instant::now());
        if let (Some(_), Some((screen, _))) = (due, &self.running) {
            screen.window.request_redraw();
        }
        let flow = self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil);
        event_loop.set_control_flow(flow);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // The surface must go while the display is still open.
        if let Some((_screen, viewer)) = self.running.take() {
            self.exit_on_error(event_loop, viewer.wait_finish());
        }
    }
}
