//! The end that runs the game.

use super::error::check_size;
use super::frame::FrameCoder;
use super::messages::{self, APPLIED, FRAME, FromClient, GAME, IDLE, IDLE_TICKS, STATE};
use super::packets::Lane;
use super::peer::{MOST_BACKLOG, Message, Peer, Stage};
use super::{MAX_MESSAGE_BYTES, MAX_PLAYERS, MAX_WORLD_BYTES, Mismatch, NetError, PlayerId};
use crate::base::codec::bytes::Writer;
use crate::base::limits::MAX_EDIT_BYTES;
use crate::characters::{self, Character};
use crate::{EditId, World, files};
use std::collections::BTreeMap;

/// The ticks between two checksums, in a world that is moving and in one at rest.
const CHECK_EVERY: [u64; 2] = [60, 600];
/// The least ticks between two copies of the world, so that no client can keep a host busy with them.
const COPY_EVERY: u64 = 60;

/// What a packet has told a host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostEvent {
    /// The client has joined, and will be sent the world. Give it a [character](Host::characters_mut) if it needs one.
    Joined,
    /// What it gave to [`Client::send`](super::Client::send). It may be anything, so check it before you act on it.
    Message(Vec<u8>),
    /// Its world is no longer the host's, so it will be sent the world again.
    Diverged,
    /// Its connection has ended, and it has been removed. Only `net::udp` reports this.
    Left,
}

/// Steps a world and its characters, and keeps its clients' worlds the same.
///
/// Edit the world, schedule edits, run its physics, move its window or restore it as you would alone, but call
/// [`step`](Self::step) in place of the world's own. The host takes over the world's
/// [recording](World::set_recording) and its [checksums](World::take_checksums).
pub struct Host {
    peers: BTreeMap<PlayerId, Peer>,
    refusals: Vec<(PlayerId, Vec<u8>)>,
    characters: BTreeMap<PlayerId, Character>,
    materials: u64,
    coder: FrameCoder,
    /// The world's epoch and tick after the last step. If it has others, the clients have not followed it there.
    epoch: u64,
    tick: u64,
    /// The newest scheduled edit that the clients know of.
    scheduled: Option<EditId>,
    /// The ticks at rest that the clients have yet to be told of.
    idle: u8,
    /// Whether there has been an edit since the last checksum.
    edited: bool,
    /// The first tick in which the world may be copied again.
    next_copy: u64,
}

impl Host {
    /// A host with no clients. Those that join must have the materials that the world has now.
    pub fn new(world: &mut World) -> Self {
        world.set_recording(true);
        let (peers, refusals, characters, coder, scheduled, idle, edited, next_copy) =
            Default::default();
        let (materials, epoch, tick) =
            (messages::fingerprint(world.materials()), world.mirror().epoch, world.tick());
        Self {
            peers,
            refusals,
            characters,
            materials,
            coder,
            epoch,
            tick,
            scheduled,
            idle,
            edited,
            next_copy,
        }
    }

    /// Takes in a packet. A connection's first one joins the game.
    ///
    /// # Errors
    /// If it is damaged, too large or out of turn, or the client cannot join. Send the [packets](Self::take_packets)
    /// that are waiting, which tell a client why it was refused, and then [remove](Self::remove) the client.
    pub fn receive(
        &mut self,
        player: PlayerId,
        packet: &[u8],
    ) -> Result<Option<HostEvent>, NetError> {
        let Some(peer) = self.peers.get_mut(&player) else {
            return self.admit(player, packet).map(Some);
        };
        match FromClient::read(peer.incoming.open(packet)?, self.materials)? {
            FromClient::Hello(_) => Err(NetError::OutOfTurn("a client has said hello twice")),
            FromClient::Played { bytes, tick } => {
                peer.note_played(bytes, tick, self.tick).map(|()| None)
            }
            FromClient::Input(number, controls) => peer.inputs.add(number, controls).map(|()| None),
            FromClient::Diverged => {
                Ok((!std::mem::replace(&mut peer.diverged, true)).then_some(HostEvent::Diverged))
            }
            FromClient::Game(bytes) => Ok(Some(HostEvent::Message(bytes))),
        }
    }

    fn admit(&mut self, player: PlayerId, packet: &[u8]) -> Result<HostEvent, NetError> {
        let (mut incoming, mut outgoing) = (Lane::TO_HOST, Lane::TO_CLIENT);
        let FromClient::Hello(mismatch) = FromClient::read(incoming.open(packet)?, self.materials)?
        else {
            return Err(NetError::OutOfTurn("a client must first say hello"));
        };
        if let Some(why) = mismatch.or((self.peers.len() >= MAX_PLAYERS).then_some(Mismatch::Full))
        {
            self.refusals.push((player, outgoing.seal(&messages::refusal(why))));
            return Err(NetError::Refused(why));
        }
        self.peers.insert(player, Peer::new(incoming));
        Ok(HostEvent::Joined)
    }

    /// Forgets a client that has left, and takes its character away.
    pub fn remove(&mut self, player: PlayerId) -> Option<Character> {
        self.peers.remove(&player);
        self.characters.remove(&player)
    }

    /// The clients that have joined.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        Vec::from_iter(self.peers.keys().copied()).into_iter()
    }

    /// How many ticks a client was behind when it last said. `None` while it is being sent the world.
    pub fn lag(&self, player: PlayerId) -> Option<u64> {
        let peer = self.peers.get(&player).filter(|peer| peer.stage == Stage::Playing)?;
        Some(self.tick.saturating_sub(peer.played_tick?))
    }

    /// Every character.
    pub fn characters(&self) -> &BTreeMap<PlayerId, Character> {
        &self.characters
    }

    /// Every character, to add, change or remove. A client steers the one with its id, and you steer the rest.
    pub fn characters_mut(&mut self) -> &mut BTreeMap<PlayerId, Character> {
        &mut self.characters
    }

    /// Sends a client some bytes of your own, which it gets once it has played the ticks so far.
    ///
    /// # Errors
    /// If there is no such client, there are more than [`MAX_MESSAGE_BYTES`], or 32 MiB wait for the client already.
    pub fn send(&mut self, player: PlayerId, bytes: &[u8]) -> Result<(), NetError> {
        check_size("the number of bytes in a message", bytes.len(), MAX_MESSAGE_BYTES)?;
        self.flush_idle();
        let peer = self.peers.get_mut(&player).ok_or(NetError::NoSuchPlayer(player))?;
        check_size(
            "the number of bytes that wait for a client",
            peer.backlog() + bytes.len(),
            MOST_BACKLOG,
        )?;
        peer.send(&[&[GAME], bytes].concat().into());
        Ok(())
    }

    /// [Sends](Self::send) every client the same bytes. A client for whom 32 MiB wait already misses them.
    ///
    /// # Errors
    /// If there are more than [`MAX_MESSAGE_BYTES`].
    pub fn broadcast(&mut self, bytes: &[u8]) -> Result<(), NetError> {
        check_size("the number of bytes in a message", bytes.len(), MAX_MESSAGE_BYTES)?;
        self.players().for_each(|player| _ = self.send(player, bytes));
        Ok(())
    }

    /// The packets to send now, each client's in order. Call it after each step.
    pub fn take_packets(&mut self) -> Vec<(PlayerId, Vec<u8>)> {
        let mut packets = std::mem::take(&mut self.refusals);
        for (&player, peer) in &mut self.peers {
            packets.extend(std::iter::from_fn(|| Some((player, peer.next_packet()?))));
        }
        packets
    }

    /// Steps the characters, and then the world by one tick, in a submit of its own.
    ///
    /// # Errors
    /// As for [`characters::step`] and [`World::step`]; or if a client needs the world, and that packs to more than
    /// [`MAX_WORLD_BYTES`].
    pub fn step(&mut self, world: &mut World) -> Result<(), NetError> {
        world.collect()?;
        if (world.mirror().epoch, world.tick()) != (self.epoch, self.tick) {
            self.stop_all();
            (self.epoch, self.tick, self.scheduled, self.next_copy) =
                (world.mirror().epoch, world.tick(), None, 0);
            world.set_recording(true);
        }
        self.peers
            .values_mut()
            .filter(|peer| peer.has_fallen_behind(self.tick))
            .for_each(Peer::stop);
        self.play_inputs();
        characters::step(world, self.characters.values_mut())?;
        self.send_frame(world)?;
        self.tick += 1;
        let stepped = world.step(None, 1);
        self.send_copy(world)?;
        Ok(stepped?)
    }

    fn stop_all(&mut self) {
        self.idle = 0;
        self.peers.values_mut().for_each(Peer::stop);
    }

    fn play_inputs(&mut self) {
        let applied = Vec::from_iter(self.peers.values_mut().map(|peer| peer.inputs.advance()));
        if applied.iter().any(Option::is_some) {
            self.flush_idle();
        }
        for ((player, peer), number) in self.peers.iter_mut().zip(applied) {
            number.into_iter().for_each(|number| {
                peer.send(&messages::start(APPLIED).varint(number).0[..].into())
            });
            self.characters
                .entry(*player)
                .and_modify(|character| character.controls = peer.inputs.controls);
        }
    }

    fn flush_idle(&mut self) {
        if self.idle > 0 {
            let message = Message::from([IDLE, std::mem::take(&mut self.idle)]);
            self.peers.values_mut().for_each(|peer| peer.send(&message));
        }
    }

    /// Writes all that has been done to the world since the last frame.
    fn put_edits(&mut self, world: &mut World, frame: &mut Writer) {
        let (edits, newest) =
            (world.take_recorded_edits(), world.scheduled().next_back().map(|one| one.0));
        let scheduled =
            Vec::from_iter(world.scheduled().rev().take_while(|one| Some(one.0) > self.scheduled));
        self.scheduled = self.scheduled.max(newest);
        if self.peers.values().all(|peer| peer.stage == Stage::Stopped) {
            return;
        }
        let mut unpacked: usize =
            edits.iter().map(|one| self.coder.put_edit(&one.edit, frame)).sum();
        unpacked +=
            scheduled.iter().rev().map(|one| self.coder.put_scheduled(one.1, frame)).sum::<usize>();
        self.edited |= frame.0.len() > 1;
        // The world as it now is may be smaller.
        if unpacked > MAX_EDIT_BYTES {
            self.stop_all();
        }
    }

    fn send_frame(&mut self, world: &mut World) -> Result<(), NetError> {
        let (mut frame, at_rest) = (messages::start(FRAME), world.is_settled());
        self.put_edits(world, &mut frame);
        let edits_end = frame.0.len();
        let copying = self.peers.values().any(|peer| peer.stage == Stage::Copying);
        let copies =
            !copying && self.tick >= self.next_copy && self.peers.values().any(Peer::wants_copy);
        if copies {
            world.copy_for_host()?;
            self.coder.put_reset(&mut frame);
            self.next_copy = self.tick + COPY_EVERY;
        }
        if !self.peers.is_empty()
            && self.tick.is_multiple_of(CHECK_EVERY[usize::from(at_rest && !self.edited)])
        {
            world.request_checksum()?;
            FrameCoder::put_check(&mut frame);
            self.edited = false;
        }
        world
            .take_checksums()
            .into_iter()
            .for_each(|sum| FrameCoder::put_expected(sum, &mut frame));
        self.coder.put_characters(&self.characters, &mut frame);

        let is_idle = at_rest && frame.0.len() == 1;
        self.idle += u8::from(is_idle);
        if !is_idle || self.idle == IDLE_TICKS {
            self.flush_idle();
        }
        let whole = Message::from(&frame.0[..]);
        for peer in self.peers.values_mut().filter(|_| !is_idle) {
            if copies && peer.wants_copy() {
                // The copy has this frame's edits already.
                peer.stage = Stage::Copying;
                peer.send(&[&[FRAME], &frame.0[edits_end..]].concat().into());
            } else {
                peer.send(&whole);
            }
        }
        Ok(())
    }

    /// Gives a copy that has arrived to the clients that wait for it.
    fn send_copy(&mut self, world: &mut World) -> Result<(), NetError> {
        // An older one was for clients that have since been stopped.
        let is_latest = |copy: &crate::Snapshot| copy.bitmap.tick() + COPY_EVERY == self.next_copy;
        let Some(copy) = world.take_host_copy().filter(is_latest) else { return Ok(()) };
        let save = files::encode(&copy);
        check_size("the number of bytes in a packed world", save.len(), MAX_WORLD_BYTES)
            .inspect_err(|_| self.stop_all())?;
        for (player, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.stage == Stage::Copying)
        {
            peer.send_copy(
                [&messages::start(STATE).put(&player.0).0[..], &save].concat().into(),
                copy.bitmap.tick(),
            );
        }
        Ok(())
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Host")
            .field("tick", &self.tick)
            .field("players", &self.peers.keys())
            .finish_non_exhaustive()
    }
}
