//! The blasts that the game, and its characters, have yet to hear of.

use crate::{BlastEvent, World};
use std::collections::VecDeque;

/// The most that wait for each listener. Beyond that, the oldest are dropped.
const MOST_WAITING: usize = 4096;

#[derive(Default)]
pub struct BlastLog {
    for_game: VecDeque<BlastEvent>,
    pub for_characters: VecDeque<BlastEvent>,
}

impl BlastLog {
    /// Edits must come in order. The GPU lists one tick's explosions in any order, so those are sorted by place.
    pub fn add(&mut self, blasts: impl IntoIterator<Item = BlastEvent>) {
        let mut blasts = Vec::from_iter(blasts);
        blasts.sort_by_key(|one| (one.tick, one.material.map(|_| (one.center.y, one.center.x))));
        for waiting in [&mut self.for_game, &mut self.for_characters] {
            waiting.extend(&blasts);
            waiting.drain(..waiting.len().saturating_sub(MOST_WAITING));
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
}
