//! A viewer in its window, from the first frame to the last.

use super::args::Args;
use super::clock::BEAT;
use super::interface;
use super::message::{Message, Post};
use super::screen::Screen;
use super::source::Opened;
use super::viewer::Viewer;
use crate::host::{self, IN_BROWSER};
use anyhow::Result;
use web_time::{Duration, Instant};
use winit::event::WindowEvent;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

/// How early a frame is asked for. A browser gives it only at the display's next refresh.
const LEAD: Duration = if IN_BROWSER { BEAT } else { Duration::ZERO };

pub struct Session {
    args: Args,
    post: Post,
    screen: Screen,
    /// What to show, until the window has been drawn once.
    first: Option<Opened>,
    viewer: Option<Viewer>,
    frames: u64,
    next_frame: Option<Instant>,
    pub is_over: bool,
}

impl Session {
    pub async fn open(
        window: Window,
        display: OwnedDisplayHandle,
        args: Args,
        first: Opened,
        post: Post,
    ) -> Result<Self> {
        let screen = Screen::open(window, display, &args).await?;
        screen.window.request_redraw();
        let first = Some(first);
        Ok(Self {
            args,
            post,
            screen,
            first,
            viewer: None,
            frames: 0,
            next_frame: None,
            is_over: false,
        })
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_over = true,
            // It came while the last frame was still under way.
            WindowEvent::RedrawRequested => self.screen.window.request_redraw(),
            WindowEvent::DroppedFile(path) => self.receive(Message::Picked(path.clone())),
            event => self.screen.take_event(event),
        }
    }

    pub fn receive(&mut self, message: Message) {
        if let Some(viewer) = &mut self.viewer {
            viewer.receive(message);
        }
        self.screen.window.request_redraw();
    }

    /// Asks for a frame if one is due, and otherwise says when to look again.
    pub fn wake_at(&mut self) -> Option<Instant> {
        if self.next_frame.take_if(|at| *at <= Instant::now() + LEAD).is_some() {
            self.screen.window.request_redraw();
        }
        self.next_frame.map(|at| at - LEAD)
    }

    pub async fn frame(&mut self) -> Result<()> {
        let Self { screen, args, .. } = self;
        if let Some(first) = self.first.take() {
            screen.show_message("Compiling shaders…").await?;
            let gpu = screen.gpu.clone();
            // A page has a progress bar of its own, and cannot block. A failure to draw shows in the next frame.
            let progress = |done, total| {
                if !IN_BROWSER {
                    _ = pollster::block_on(
                        screen.show_message(&format!("Compiling shaders… {done} of {total}")),
                    );
                }
            };
            self.viewer = Some(Viewer::new(gpu, first, self.post.clone(), args, progress).await?);
            screen.window.request_redraw();
            return Ok(());
        }
        let Some(viewer) = &mut self.viewer else { return Ok(()) };
        // On a desktop this waits for the display, so it comes before the input is read. A browser
        // takes the texture back at the first wait.
        let mut target = if IN_BROWSER { None } else { screen.acquire()? };
        if target.is_none() && !IN_BROWSER {
            // A hidden window waits to be shown, but a script must come to its end.
            self.next_frame = args.frames.map(|_| Instant::now());
            return Ok(());
        }
        viewer.sandbox.collect().await?;
        viewer.reload_if_due().await;
        viewer.fetch_wanted().await;
        let mut layout = screen.lay_out(|ui| interface::show(viewer, ui));
        if viewer.run_errands().await {
            layout.repaint_after = Duration::ZERO;
        }
        viewer.advance().await?;
        screen.set_title(viewer.title());
        self.frames += 1;
        let last = args.frames == Some(self.frames);
        let script_shot = args.screenshot.as_deref().filter(|_| last);
        let capture = std::mem::take(&mut viewer.wants_screenshot) || script_shot.is_some();

        let interface_due = Instant::now().checked_add(layout.repaint_after);
        self.next_frame = [interface_due, viewer.next_frame()].into_iter().flatten().min();
        if IN_BROWSER {
            target = screen.acquire()?;
        }
        let Some(target) = target else { return Ok(()) };
        let shown = Some((&viewer.sandbox.world, &viewer.stage));
        match (screen.draw(target, layout, shown, capture).await?, script_shot) {
            (Some(shot), Some(path)) => shot.write(path)?,
            (Some(shot), None) => viewer.outputs.screenshot(shot),
            (None, _) => {}
        }
        self.is_over |= last || viewer.wants_exit;
        host::end_compiling(&screen.gpu).await
    }

    /// Completes any recording or save.
    pub async fn finish(self) -> Result<()> {
        match self.viewer {
            Some(viewer) => viewer.finish().await,
            None => Ok(()),
        }
    }
}
