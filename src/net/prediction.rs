//! Runs a client's own character ahead of the host, so that it answers at once.
//!
//! The host's copy is a round trip old. So whenever that changes, the client takes it, and plays on it again the
//! controls that the host had yet to play.

use crate::World;
use crate::characters::obstacles::LateBody;
use crate::characters::{Character, Controls};
use std::collections::VecDeque;

/// The most ticks that it runs ahead.
const MOST_AHEAD: usize = 60;
/// Controls that have not changed are sent again after this many updates, since two clocks drift apart.
const REPEAT: u64 = 60;

#[derive(Debug, Default)]
pub struct Prediction {
    /// The number of this update, and the controls of the latest ones.
    now: u64,
    history: VecDeque<Controls>,
    last_sent: Option<(u64, Controls)>,
    /// The numbers of the inputs that the host has yet to play.
    unplayed: VecDeque<u64>,
    /// The update that the host's copy of the character has reached.
    confirmed: u64,
    /// Whether `character` is from before the host's copy last moved on.
    stale: bool,
    character: Option<Character>,
}

impl Prediction {
    /// Starts an update. Returns its number if the host is to be sent its controls.
    pub fn begin(&mut self, controls: Controls) -> Option<u64> {
        self.now += 1;
        self.history.push_back(controls);
        self.history.drain(..self.history.len().saturating_sub(MOST_AHEAD));
        if self.last_sent.is_some_and(|(when, sent)| sent == controls && self.now < when + REPEAT) {
            return None;
        }
        self.last_sent = Some((self.now, controls));
        self.unplayed.push_back(self.now);
        self.unplayed.drain(..self.unplayed.len().saturating_sub(MOST_AHEAD));
        Some(self.now)
    }

    /// The host plays this input in its next frame.
    pub fn confirm(&mut self, number: u64) {
        self.unplayed.retain(|&other| other > number);
        self.confirmed = number.saturating_sub(1);
    }

    /// The client has played some more of the host's ticks.
    pub fn follow(&mut self, ticks: u64) {
        let last = self.unplayed.front().map_or(self.now, |next| next - 1);
        (self.confirmed, self.stale) = ((self.confirmed + ticks).min(last), true);
    }

    /// Ends an update, given the host's copy. Also returns where the character would be had that not changed.
    pub fn predict(
        &mut self,
        hosts: Option<&Character>,
        world: &World,
        late: &[LateBody],
    ) -> Option<(&Character, [f64; 2])> {
        let play = |character: &mut Character, ticks: usize| {
            if ticks == 0 {
                character.feel_around(world, late);
            }
            for &controls in self.history.range(self.history.len().saturating_sub(ticks)..) {
                character.controls = controls;
                character.advance(world, late, &[], &mut Vec::new());
            }
            character.position()
        };
        let mut uncorrected = self.character.as_mut().map(|character| play(character, 1));
        if std::mem::take(&mut self.stale) {
            self.character = hosts.cloned();
            let ticks = self.now.saturating_sub(self.confirmed) as usize;
            uncorrected = uncorrected.or(Some(play(self.character.as_mut()?, ticks)));
        }
        self.character.as_ref().zip(uncorrected)
    }
}
