//! Hides the jumps in a client's characters, by drawing each at an offset that fades.

use super::PlayerId;
use crate::base::geometry::length;
use std::collections::BTreeMap;

/// The share of an offset that is left after an update.
const KEPT: f64 = 0.8;
/// In cells. A shorter offset cannot be seen, and a longer one is a teleport, which should be.
const LENGTHS: std::ops::RangeInclusive<f64> = 0.01..=32.0;

#[derive(Default)]
pub struct Smoothing(BTreeMap<PlayerId, [f64; 2]>);

impl Smoothing {
    pub fn fade(&mut self) {
        self.0.retain(|_, offset| {
            *offset = offset.map(|along| along * KEPT);
            LENGTHS.contains(&length(*offset))
        });
    }

    /// Adds the way from where a character is back to where it was expected.
    pub fn absorb(&mut self, player: PlayerId, back: [f64; 2]) {
        let offset = self.shift(player, back);
        match LENGTHS.contains(&length(offset)) {
            true => self.0.insert(player, offset),
            false => self.0.remove(&player),
        };
    }

    pub fn shift(&self, player: PlayerId, point: [f64; 2]) -> [f64; 2] {
        let offset = self.0.get(&player).unwrap_or(&[0.0; 2]);
        [0, 1].map(|k| point[k] + offset[k])
    }
}
