//! What a host keeps for one client: the messages that wait for it, and how far it has got.

use super::inputs::Inputs;
use super::messages::GAME;
use super::packets::{Lane, PART_BYTES};
use super::{MAX_LAG, MAX_PACKET_BYTES, MAX_UNPLAYED_BYTES, NetError};
use std::collections::VecDeque;
use std::sync::Arc;

/// The bytes of messages that may wait for a client, beside a copy of the world.
pub const MOST_BACKLOG: usize = 1 << 25;

pub type Message = Arc<[u8]>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// It needs the world, and gets no frames. It gets the world once it has played all that it was sent.
    #[default]
    Stopped,
    /// A copy of the world is on its way from the GPU, and its frames wait for that.
    Copying,
    Playing,
}

#[derive(Debug, Default)]
pub struct Peer {
    pub stage: Stage,
    pub diverged: bool,
    pub inputs: Inputs,
    pub incoming: Lane,
    outgoing: Lane,
    /// The messages to send, and how much of the first has gone.
    outbox: VecDeque<Message>,
    started: usize,
    /// The messages that follow a copy which has yet to come.
    held: Vec<Message>,
    /// The bytes in `outbox` and `held`, and those of the last copy.
    backlog: usize,
    copy_bytes: usize,
    /// The tick of that copy.
    copy_tick: u64,
    /// What it has said that it has played: bytes, and the tick once it has that copy.
    played_bytes: u64,
    pub played_tick: Option<u64>,
    /// It may lag by as much again as the copy took to reach it.
    allowed_lag: u64,
}

impl Peer {
    pub fn new(incoming: Lane) -> Self {
        Self { incoming, outgoing: Lane::TO_CLIENT, ..Self::default() }
    }

    pub fn backlog(&self) -> usize {
        self.backlog.saturating_sub(self.copy_bytes)
    }

    /// A client that is stopped gets only the game's messages, and those after its next copy.
    pub fn send(&mut self, message: &Message) {
        match self.stage {
            Stage::Stopped if message[0] != GAME => return,
            Stage::Stopped | Stage::Copying => self.held.push(message.clone()),
            Stage::Playing => self.outbox.push_back(message.clone()),
        }
        self.backlog += message.len();
    }

    pub fn wants_copy(&self) -> bool {
        match self.stage {
            Stage::Stopped => self.outbox.is_empty() && self.played_bytes == self.outgoing.bytes,
            Stage::Copying => false,
            Stage::Playing => self.diverged && self.played_tick.is_some(),
        }
    }

    pub fn send_copy(&mut self, copy: Message, tick: u64) {
        (self.backlog, self.copy_bytes, self.copy_tick) =
            (self.backlog + copy.len(), copy.len(), tick);
        (self.stage, self.diverged, self.played_tick) = (Stage::Playing, false, None);
        self.outbox.extend([copy].into_iter().chain(self.held.drain(..)));
    }

    /// Drops the frames and any copy that it has yet to be sent.
    pub fn stop(&mut self) {
        let waiting = self.outbox.drain(usize::from(self.started > 0)..).chain(self.held.drain(..));
        self.held = waiting.filter(|message| message[0] == GAME).collect();
        self.backlog = self.outbox.iter().chain(&self.held).map(|message| message.len()).sum();
        (self.stage, self.played_tick) = (Stage::Stopped, None);
    }

    /// `now` is the host's tick.
    pub fn note_played(&mut self, bytes: u64, tick: u64, now: u64) -> Result<(), NetError> {
        if !(self.played_bytes..=self.outgoing.bytes).contains(&bytes) {
            return Err(NetError::OutOfTurn(
                "a client says that it has played what it was not sent",
            ));
        }
        self.played_bytes = bytes;
        if self.stage == Stage::Playing
            && (self.copy_tick..=now).contains(&tick)
            && self.played_tick.replace(tick).is_none()
        {
            self.allowed_lag = MAX_LAG + (now - tick);
        }
        Ok(())
    }

    pub fn has_fallen_behind(&self, now: u64) -> bool {
        self.played_tick.is_some_and(|tick| now.saturating_sub(tick) > self.allowed_lag)
            || self.backlog() > MOST_BACKLOG
    }

    pub fn next_packet(&mut self) -> Option<Vec<u8>> {
        let unplayed = (self.outgoing.bytes - self.played_bytes) as usize;
        let message =
            self.outbox.front().filter(|_| unplayed + MAX_PACKET_BYTES <= MAX_UNPLAYED_BYTES)?;
        let part = &message[self.started..message.len().min(self.started + PART_BYTES)];
        let packet = self.outgoing.seal(part);
        self.started += PART_BYTES;
        if part.len() < PART_BYTES {
            (self.started, self.backlog) = (0, self.backlog - message.len());
            self.outbox.pop_front();
        }
        Some(packet)
    }
}
