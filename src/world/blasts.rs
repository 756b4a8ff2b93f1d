//! The blasts that the game and its characters have yet to hear of, and those that are still drawn.

use crate::engine::gpu::guard::lock;
use crate::{BlastEvent, World};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// The most that wait for each listener. Beyond that, the oldest are dropped.
const MOST_WAITING: usize = 4096;
/// How many of the latest are drawn.
const MOST_DRAWN: usize = 128;

/// The latest blasts, which a world shares with its view.
pub type Drawn = Arc<Mutex<VecDeque<BlastEvent>>>;

#[derive(Default)]
pub struct BlastLog {
    for_game: VecDeque<BlastEvent>,
    pub for_characters: VecDeque<BlastEvent>,
    pub drawn: Drawn,
}

impl BlastLog {
    /// Edits must come in order. The GPU lists one tick's explosions in any order, so those are sorted by place.
    pub fn add(&mut self, blasts: impl IntoIterator<Item = BlastEvent>) {
        let mut blasts = Vec::from_iter(blasts);
        blasts.sort_by_key(|one| (one.tick, one.material.map(|_| (one.center.y, one.center.x))));
        let drawn = &mut *lock(&self.drawn);
        for (kept, most) in [
            (&mut self.for_game, MOST_WAITING),
            (&mut self.for_characters, MOST_WAITING),
            (drawn, MOST_DRAWN),
        ] {
            kept.extend(&blasts);
            kept.drain(..kept.len().saturating_sub(most));
        }
    }
}

impl World {
    /// Each blast and explosion of the steps that have been collected, in order. The last 4,096 wait to be taken.
    ///
    /// They are the same on both backends, but that a step on the GPU reports only its first
    /// [`MAX_REPORTED_EXPLOSIONS`](crate::limits::MAX_REPORTED_EXPLOSIONS) explosions of materials.
    pub fn take_blasts(&mut self) -> Vec<BlastEvent> {
        self.state.blasts.for_game.drain(..).collect()
    }

    /// Whether a blast's smoke is still drawn. It clears as ticks pass, so a program that stops stepping or
    /// drawing a [settled](Self::is_settled) world should wait for this too.
    pub fn is_smoking(&self) -> bool {
        let last = lock(&self.state.blasts.drawn).back().map(|blast| blast.tick);
        last.is_some_and(|tick| self.tick() <= tick + BlastEvent::SMOKE_TICKS)
    }
}
