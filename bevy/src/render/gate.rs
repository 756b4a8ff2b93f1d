//! Keeps the main thread's submits away from the moment when the render thread configures a window.
//!
//! wgpu refuses to configure a surface if another thread submits meanwhile, and Bevy quits at that. It
//! happens on a resize, and whenever a swapchain turns out to be stale, which nothing announces. So a
//! frame does not begin until the render thread has its windows, early in the one before.

use crate::SandRoot;
use bevy::ecs::schedule::MainThreadExecutor;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::view::prepare_windows;
use bevy::render::{Render, RenderApp};
use bevy::tasks::ComputeTaskPool;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// After this long, Bevy is taken to have stopped rendering.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Open,
    Closed,
    /// It was not opened in time, and is not closed again until it has been.
    Forced,
}

#[derive(Resource, Clone, Default)]
struct Gate(Arc<(Mutex<State>, Condvar)>);

impl Gate {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn plugin(app: &mut App) {
    let gate = Gate::default();
    app.insert_resource(gate.clone())
        .add_systems(First, pass.run_if(any_with_component::<SandRoot>))
        .sub_app_mut(RenderApp)
        .insert_resource(gate)
        .add_systems(ExtractSchedule, close)
        .add_systems(Render, open.after(prepare_windows));
}

fn close(gate: Res<Gate>) {
    let mut state = gate.state();
    if *state == State::Open {
        *state = State::Closed;
    }
}

fn open(gate: Res<Gate>) {
    *gate.state() = State::Open;
    gate.0.1.notify_all();
}

/// It is exclusive so that it blocks the main thread, and none that the renderer's systems need.
fn pass(world: &mut World) {
    // Without this resource there is no render thread.
    let Some(executor) = world.get_resource::<MainThreadExecutor>() else { return };
    let (gate, began) = (world.resource::<Gate>(), Instant::now());
    loop {
        // On macOS and iOS, the render thread has this one configure its windows. A scope runs such
        // tasks, and unlike a ticker it also builds without Bevy's `multi_threaded` feature.
        ComputeTaskPool::get()
            .scope_with_executor(false, Some(&executor.0), |scope| scope.spawn_on_scope(async {}));
        let mut state = gate.state();
        if *state == State::Closed && began.elapsed() > PATIENCE {
            *state = State::Forced;
        }
        if *state != State::Closed {
            return;
        }
        drop(gate.0.1.wait_timeout(state, Duration::from_millis(1)));
    }
}
