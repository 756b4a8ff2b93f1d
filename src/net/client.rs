//! The end that follows a host.

use super::error::check_size;
use super::frame::{FrameCoder, Operation};
use super::messages::{
    self, APPLIED, DIVERGED, FRAME, GAME, IDLE, IDLE_TICKS, INPUT, PLAYED, REFUSAL, STATE,
};
use super::packets::{Lane, PART_BYTES};
use super::prediction::Prediction;
use super::smoothing::Smoothing;
use super::{MAX_MESSAGE_BYTES, MAX_UNPLAYED_BYTES, MAX_WORLD_BYTES, NetError, PlayerId};
use crate::base::codec::bytes::Reader;
use crate::base::limits::MAX_EDIT_BYTES;
use crate::characters::obstacles::late_bodies;
use crate::characters::{self, Character, Controls};
use crate::{Error, Materials, World, files};
use std::collections::{BTreeMap, VecDeque};

/// A client says how far it has got after this many updates, or this many bytes.
const REPORT_EVERY: (u8, u64) = (15, 1 << 16);
/// It plays no more while its GPU is this many ticks behind, so that the host learns of a slow one.
const MOST_GPU_LAG: u64 = 16;

/// What has happened in a client's [`update`](Client::update).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The world has been replaced with the host's: on joining, after a divergence, or after falling behind.
    Loaded,
    /// What the host gave to [`Host::send`](super::Host::send).
    Message(Vec<u8>),
    /// The world is no longer the host's. It plays on until the host has sent its own.
    Diverged,
}

/// Keeps a world the same as a host's. Draw it and query it, but leave edits and steps to the client, which also
/// takes over its [checksums](World::take_checksums).
pub struct Client {
    /// Its id and the host's tick that it has reached, once it has the world.
    joined: Option<(PlayerId, u64)>,
    incoming: Lane,
    outgoing: Lane,
    packets: Vec<Vec<u8>>,
    /// The parts that have arrived, those of the message that is being put together, and what is left of a frame.
    inbox: VecDeque<Vec<u8>>,
    message: Vec<u8>,
    operations: VecDeque<Operation>,
    coder: FrameCoder,
    /// The bytes of packets that it has played, those that it has told the host of, and the updates since then.
    played: u64,
    reported: u64,
    unreported_updates: u8,
    /// By tick, its own checksum and the host's, until both are known.
    checks: BTreeMap<u64, [Option<u64>; 2]>,
    diverged: bool,
    /// The characters as the host last had them, and as they are to be drawn.
    hosts: BTreeMap<PlayerId, Character>,
    characters: BTreeMap<PlayerId, Character>,
    prediction: Prediction,
    smoothing: Smoothing,
}

impl Client {
    /// A client whose first packet asks to join. The host refuses it unless that started with these materials.
    pub fn new(materials: &Materials) -> Self {
        let (joined, inbox, message, operations, coder, played, reported, unreported_updates) =
            Default::default();
        let (checks, diverged, hosts, characters, prediction, smoothing) = Default::default();
        let (incoming, mut outgoing) = (Lane::TO_CLIENT, Lane::TO_HOST);
        let packets = vec![outgoing.seal(&messages::hello(materials))];
        Self {
            joined,
            incoming,
            outgoing,
            packets,
            inbox,
            message,
            operations,
            coder,
            played,
            reported,
            unreported_updates,
            checks,
            diverged,
            hosts,
            characters,
            prediction,
            smoothing,
        }
    }

    /// Its id, once it has been sent the world.
    pub fn player(&self) -> Option<PlayerId> {
        self.joined.map(|(player, _)| player)
    }

    /// Every character, with its contacts. The client's own is where its latest controls will take it.
    pub fn characters(&self) -> &BTreeMap<PlayerId, Character> {
        &self.characters
    }

    /// Where to draw a character's centre. It is the character's position, but that a jump from a correction, or from
    /// ticks that arrive in a bunch, is spread over about ten updates. A jump of more than 32 cells is shown at once.
    pub fn smoothed_position(&self, player: PlayerId) -> Option<[f64; 2]> {
        let position = self.characters.get(&player)?.position();
        Some(self.smoothing.shift(player, position))
    }

    /// Keeps a packet for [`update`](Self::update) to play.
    ///
    /// # Errors
    /// If it is damaged, too large or out of turn, or says that the host has refused the client.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), NetError> {
        let (is_first, unplayed) =
            (self.incoming.bytes == 0, (self.incoming.bytes - self.played) as usize);
        check_size(
            "the number of bytes yet to be played",
            unplayed + packet.len().min(super::MAX_PACKET_BYTES),
            MAX_UNPLAYED_BYTES,
        )?;
        match self.incoming.open(packet)? {
            [REFUSAL, why @ ..] if is_first => {
                Err(NetError::Refused(messages::get_refusal(&mut Reader::plain(why.into(), 0))?))
            }
            part => {
                self.inbox.push_back(part.into());
                Ok(())
            }
        }
    }

    /// Sends the host some bytes of your own, such as a wish to dig.
    ///
    /// # Errors
    /// If there are more than [`MAX_MESSAGE_BYTES`].
    pub fn send(&mut self, bytes: &[u8]) -> Result<(), NetError> {
        check_size("the number of bytes in a message", bytes.len(), MAX_MESSAGE_BYTES)?;
        self.post(&[&[GAME], bytes].concat());
        Ok(())
    }

    /// The packets to send now, in order. Call it after each update.
    pub fn take_packets(&mut self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.packets)
    }

    fn post(&mut self, message: &[u8]) {
        self.packets.push(self.outgoing.seal(message));
    }

    /// Call it as often as the host steps. It plays the host's next tick if that has arrived, or up to eight to catch
    /// up, in submits of its own. Then it moves the client's own character by `controls`.
    ///
    /// The world may start as any world on the backend that you want. If the host's has another size, this makes a new
    /// one in its place, which needs a new [view](World::view).
    ///
    /// # Errors
    /// If a message makes no sense or is out of turn, or the world fails.
    pub fn update(
        &mut self,
        world: &mut World,
        controls: Controls,
    ) -> Result<Vec<ClientEvent>, NetError> {
        world.collect()?;
        let (controls, mut events) = (Controls::from_bits(controls.to_bits()), Vec::new());
        if let Some(number) = self.prediction.begin(controls) {
            self.post(&messages::start(INPUT).varint(number).put(&controls.to_bits()).0);
        }
        let before = world.tick();
        self.play(world, &mut events)?;
        self.compare_checksums(world, &mut events);
        self.place_characters(world, world.tick().saturating_sub(before));

        self.unreported_updates = self.unreported_updates.saturating_add(1);
        let unreported = self.played - self.reported;
        if unreported >= REPORT_EVERY.1
            || unreported > 0 && self.unreported_updates >= REPORT_EVERY.0
        {
            let tick = self.joined.map_or(u64::MAX, |(_, tick)| tick);
            self.post(&messages::start(PLAYED).varint(self.played).varint(tick).0);
            (self.reported, self.unreported_updates) = (self.played, 0);
        }
        Ok(events)
    }

    fn play(&mut self, world: &mut World, events: &mut Vec<ClientEvent>) -> Result<(), NetError> {
        if world.tick().saturating_sub(world.mirror().tick()) > MOST_GPU_LAG {
            return Ok(world.step(None, 0)?);
        }
        let mut frames: u8 =
            match self.inbox.iter().take(64).filter(|part| part.first() == Some(&FRAME)).count() {
                0..=3 => 1,
                4..=20 => 2,
                _ => 8,
            };
        loop {
            while let Some(operation) = self.operations.front() {
                // Ticks at rest cost nothing, and waiting through them would only delay what follows.
                let costs = matches!(*operation, Operation::Run(ticks) if ticks == 1 || !world.is_settled());
                match self.perform(world) {
                    // A browser cannot wait for new shaders, so it tries again in the next update.
                    Err(Error::Behind) => return Ok(()),
                    // The host has left out the same edit.
                    Ok(()) | Err(Error::EditRefused { .. }) => {}
                    Err(_) => world.collect().map(|()| self.diverge(events))?,
                }
                if let Some((Operation::Run(ticks), (_, tick))) =
                    self.operations.pop_front().zip(self.joined.as_mut())
                {
                    *tick += u64::from(ticks);
                    self.prediction.follow(ticks.into());
                }
                frames = frames.saturating_sub(costs.into());
            }
            if frames == 0 {
                return Ok(());
            }
            let Some(message) = self.next_message()? else {
                // The GPU sends what is newly watched only in a step.
                return Ok(world.step(None, 0)?);
            };
            self.read(message, world, events)?;
        }
    }

    fn next_message(&mut self) -> Result<Option<Vec<u8>>, NetError> {
        while let Some(part) = self.inbox.pop_front() {
            self.played += part.len() as u64 + 4;
            check_size(
                "the number of bytes in a message",
                self.message.len(),
                MAX_WORLD_BYTES + PART_BYTES,
            )?;
            self.message.extend(&part);
            if part.len() < PART_BYTES {
                return Ok(Some(std::mem::take(&mut self.message)));
            }
        }
        Ok(None)
    }

    fn read(
        &mut self,
        message: Vec<u8>,
        world: &mut World,
        events: &mut Vec<ClientEvent>,
    ) -> Result<(), NetError> {
        match message[..] {
            [GAME, ..] => events.push(ClientEvent::Message(messages::get_game(&message)?)),
            [STATE, a, b, c, d, e, f, g, h, ref save @ ..] => {
                let loaded = files::decode(save, "the host's world".as_ref());
                let start = loaded.map_err(|error| NetError::Damaged(error.to_string()))?.snapshot;
                let joined =
                    (PlayerId(u64::from_le_bytes([a, b, c, d, e, f, g, h])), start.bitmap.tick());
                world.restart(start)?;
                (self.joined, self.diverged, self.checks) = (Some(joined), false, BTreeMap::new());
                events.push(ClientEvent::Loaded);
            }
            [FRAME | IDLE | APPLIED, ..] if self.joined.is_none() => {
                return Err(NetError::OutOfTurn("the host has sent a tick before its world"));
            }
            [IDLE, ticks @ 1..=IDLE_TICKS] => self.operations.push_back(Operation::Run(ticks)),
            [APPLIED, ref rest @ ..] => {
                self.prediction.confirm(messages::get_count(&mut Reader::plain(rest.into(), 0))?)
            }
            [FRAME, ref rest @ ..] => {
                self.operations =
                    self.coder.get(&mut Reader::plain(rest.into(), MAX_EDIT_BYTES))?.into()
            }
            _ => return Err(NetError::Damaged("it is no message that a host sends".into())),
        }
        Ok(())
    }

    /// Does the first of the operations, and leaves it there.
    fn perform(&mut self, world: &mut World) -> crate::Result<()> {
        let Some((operation, (_, tick))) = self.operations.front().zip(self.joined) else {
            return Ok(());
        };
        match operation {
            Operation::Edit(edit) => _ = world.edit(edit.clone())?,
            Operation::Schedule(scheduled) => world.schedule(scheduled.clone())?,
            Operation::Check if world.tick() != tick => return Err(Error::SnapshotMismatch),
            Operation::Check => {
                world.request_checksum()?;
                self.checks.insert(tick, [None; 2]);
                self.checks.retain(|&older, _| tick - older < super::MAX_LAG);
            }
            Operation::Expect(sum) => {
                _ = self.checks.entry(sum.tick).and_modify(|both| both[1] = Some(sum.value))
            }
            Operation::Character(id, Some(character)) => {
                _ = self.hosts.insert(*id, character.clone())
            }
            Operation::Character(id, None) => _ = self.hosts.remove(id),
            Operation::ForgetCharacters => self.hosts.clear(),
            &Operation::Run(ticks) => world.step(
                None,
                (tick + u64::from(ticks)).saturating_sub(world.tick()).min(ticks.into()),
            )?,
        }
        Ok(())
    }

    fn compare_checksums(&mut self, world: &mut World, events: &mut Vec<ClientEvent>) {
        for sum in world.take_checksums() {
            self.checks.entry(sum.tick).and_modify(|both| both[0] = Some(sum.value));
        }
        let known = self.checks.extract_if(.., |_, both| both.iter().all(Option::is_some));
        if known.filter(|(_, [own, hosts])| own != hosts).count() > 0 {
            self.diverge(events);
        }
    }

    fn diverge(&mut self, events: &mut Vec<ClientEvent>) {
        if !std::mem::replace(&mut self.diverged, true) {
            self.post(&[DIVERGED]);
            events.push(ClientEvent::Diverged);
        }
    }

    /// `ticks` is how many this update has played.
    fn place_characters(&mut self, world: &mut World, ticks: u64) {
        let (late, own) = (late_bodies(world), self.player());
        let old = std::mem::replace(&mut self.characters, self.hosts.clone());
        let predicted =
            self.prediction.predict(own.and_then(|own| self.hosts.get(&own)), world, &late);
        self.smoothing.fade();
        for (&id, character) in &mut self.characters {
            let predicted = predicted.filter(|_| Some(id) == own);
            match predicted {
                Some((ahead, _)) => character.clone_from(ahead),
                None => character.feel_around(world, &late),
            }
            let Some(from) = old.get(&id).map(Character::position) else { continue };
            let to = character.position();
            // Without the correction, or with only one of the ticks.
            let expected = match predicted {
                Some((_, uncorrected)) => uncorrected,
                None => [0, 1].map(|k| from[k] + (to[k] - from[k]) / ticks.max(1) as f64),
            };
            self.smoothing.absorb(id, [0, 1].map(|k| expected[k] - to[k]));
        }
        characters::watch(world, self.characters.values());
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("joined", &self.joined).finish_non_exhaustive()
    }
}
