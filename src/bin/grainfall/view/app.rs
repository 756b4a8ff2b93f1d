//! The event loop. It draws only when something has changed, and otherwise sleeps.
//!
//! A frame is a task that owns the [`Session`]. On a desktop it ends in its first poll. In a browser it
//! may have to wait for the GPU, and the events that come meanwhile are kept until it has ended.

use super::args::Args;
use super::message::{Message, Post};
use super::session::Session;
use super::source::Opened;
use crate::host;
use anyhow::Result;
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// It gives the session back, if there is one.
type Task = Pin<Box<dyn Future<Output = (Option<Box<Session>>, Result<()>)>>>;

enum Event {
    Window(WindowEvent),
    Message(Message),
}

struct App {
    post: Post,
    waker: Waker,
    /// What to start from once there can be a window.
    first: Option<(Args, Opened)>,
    /// While there is no task.
    session: Option<Box<Session>>,
    task: Option<Task>,
    events: VecDeque<Event>,
    outcome: Result<()>,
}

struct Alarm(Post);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.send_event(Message::Woken).ok();
    }
}

pub fn run(event_loop: EventLoop<Message>, args: Args, first: Opened) -> Result<()> {
    let (post, dropped) = (event_loop.create_proxy(), event_loop.create_proxy());
    host::accept_drops(move |path| _ = dropped.send_event(Message::Picked(path)));
    let app = App {
        waker: Arc::new(Alarm(post.clone())).into(),
        post,
        first: Some((args, first)),
        session: None,
        task: None,
        events: VecDeque::new(),
        outcome: Ok(()),
    };
    host::run(event_loop, app)?.map_or(Ok(()), |app| app.outcome)
}

impl App {
    fn start(&mut self, event_loop: &ActiveEventLoop, task: Task) {
        self.task = Some(task);
        self.poll(event_loop);
    }

    /// Takes the task as far as it can go, and once it has ended, hands over the events.
    fn poll(&mut self, event_loop: &ActiveEventLoop) {
        let mut context = Context::from_waker(&self.waker);
        let polled = self.task.as_mut().map(|task| task.as_mut().poll(&mut context));
        if let Some(Poll::Ready((session, outcome))) = polled {
            (self.task, self.session) = (None, session);
            if outcome.is_err() && self.outcome.is_ok() {
                self.outcome = outcome.inspect_err(host::show_failure);
            }
        }
        if let Some(session) = &mut self.session {
            self.events.drain(..).for_each(|event| match event {
                Event::Window(event) => session.take_event(&event),
                Event::Message(message) => session.receive(message),
            });
        }
        if self.outcome.is_err() || self.session.as_ref().is_some_and(|session| session.is_over) {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((args, first)) = self.first.take() else { return };
        let (window, display) =
            (event_loop.create_window(host::window()), event_loop.owned_display_handle());
        let post = self.post.clone();
        let opened = async move { Session::open(window?, display, args, first, post).await };
        let task = async {
            match opened.await {
                Ok(session) => (Some(session.into()), Ok(())),
                Err(error) => (None, Err(error)),
            }
        };
        self.start(event_loop, Box::pin(task));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let draws = event == WindowEvent::RedrawRequested && !event_loop.exiting();
        if let Some(mut session) = self.session.take_if(|_| draws) {
            let task = async {
                let outcome = session.frame().await;
                (Some(session), outcome)
            };
            return self.start(event_loop, Box::pin(task));
        }
        self.events.push_back(Event::Window(event));
        self.poll(event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        if !matches!(message, Message::Woken) {
            self.events.push_back(Event::Message(message));
        }
        self.poll(event_loop);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let next = self.session.as_mut().and_then(|session| session.wake_at());
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // The surface must go while the display is still open.
        if let Some(session) = self.session.take() {
            self.start(event_loop, Box::pin(async { (None, session.finish().await) }));
        }
    }
}
