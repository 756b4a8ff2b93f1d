//! Plays a client's controls on the host, for as many ticks as the client held each.
//!
//! A client numbers its updates, and sends its controls when they change. The host moves on by one number a tick, so
//! a client gains nothing by running fast.

use super::NetError;
use crate::characters::Controls;
use std::collections::VecDeque;

/// The most ticks that an input waits. A client that is farther ahead has its inputs cut short.
const LONGEST_WAIT: u64 = 20;
const MOST_WAITING: usize = 64;

#[derive(Debug, Default)]
pub struct Inputs {
    waiting: VecDeque<(u64, Controls)>,
    /// The number of the newest input, and of the update that the last tick stood for.
    newest: u64,
    played: u64,
    pub controls: Controls,
}

impl Inputs {
    pub fn add(&mut self, number: u64, controls: Controls) -> Result<(), NetError> {
        if number <= self.newest {
            return Err(NetError::OutOfTurn("an input is older than the last"));
        }
        self.newest = number;
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING - 1));
        self.waiting.push_back((number, controls));
        Ok(())
    }

    /// Moves on by a tick, and returns the number of any input that starts in it.
    ///
    /// One that is late sets the count back, so later ones have that much longer to arrive. That delay is given up
    /// while the player holds nothing.
    pub fn advance(&mut self) -> Option<u64> {
        self.played += 1;
        let (played, idle) = (self.played, self.controls == Controls::default());
        let is_due = |&mut (number, controls): &mut (u64, Controls)| {
            number <= played
                || self.newest > played + LONGEST_WAIT
                || idle && controls == self.controls
        };
        (self.played, self.controls) = self.waiting.pop_front_if(is_due)?;
        Some(self.played)
    }
}
