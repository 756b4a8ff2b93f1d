//! A host and its clients in one process, joined by queues.

use super::game::Game;
use grainfall::characters::Controls;
use grainfall::net::{Client, ClientEvent, PlayerId};
use grainfall::{StateHash, World};
use std::collections::VecDeque;

pub struct Guest {
    pub id: PlayerId,
    pub world: World,
    pub client: Client,
    pub controls: Controls,
    pub events: Vec<ClientEvent>,
    pub paused: bool,
    /// The bytes that it has been sent.
    pub received: usize,
    /// The packets on their way to it and from it, each with the round in which it arrives.
    down: VecDeque<(u64, Vec<u8>)>,
    up: VecDeque<(u64, Vec<u8>)>,
}

pub struct Session {
    pub game: Game,
    pub guests: Vec<Guest>,
    /// The rounds that a packet takes.
    pub delay: u64,
    /// Whether the host runs the example's game, and not only its world.
    pub plays: bool,
    round: u64,
}

pub fn hash(world: &mut World) -> (u64, StateHash) {
    (world.tick(), world.wait_snapshot().unwrap().bitmap.hash())
}

impl Session {
    pub fn new(world: World, delay: u64) -> Self {
        Self { game: Game::new(world).unwrap(), guests: Vec::new(), delay, plays: false, round: 0 }
    }

    pub fn join(&mut self, world: World) {
        let (id, client) = (PlayerId(self.guests.len() as u64 + 1), Client::new(world.materials()));
        let (controls, events, paused, received, down, up) = Default::default();
        self.guests.push(Guest { id, world, client, controls, events, paused, received, down, up });
    }

    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            match self.plays {
                true => self.game.tick().unwrap(),
                false => self.game.host.step(&mut self.game.world).unwrap(),
            }
            self.game.world.wait().unwrap();
            self.exchange(true);
        }
    }

    fn exchange(&mut self, listens: bool) {
        self.round += 1;
        let (now, later) = (self.round, self.round + self.delay);
        for (player, packet) in self.game.host.take_packets() {
            let guest = self.guests.iter_mut().find(|guest| guest.id == player).unwrap();
            guest.received += packet.len();
            guest.down.push_back((later, packet));
        }
        for guest in self.guests.iter_mut().filter(|guest| !guest.paused) {
            while let Some((_, packet)) = guest.down.pop_front_if(|one| one.0 <= now) {
                guest.client.receive(&packet).unwrap();
            }
            guest.events.extend(guest.client.update(&mut guest.world, guest.controls).unwrap());
            guest.world.wait().unwrap();
            guest.up.extend(guest.client.take_packets().into_iter().map(|packet| (later, packet)));
            while let Some((_, packet)) = guest.up.pop_front_if(|one| listens && one.0 <= now) {
                self.game.receive(guest.id, &packet).unwrap();
            }
        }
    }

    /// Lets the clients catch up. Each must then have the host's world, and have had these events.
    #[track_caller]
    pub fn assert_agreed(&mut self, events: &[&[ClientEvent]]) {
        self.guests.iter().for_each(|guest| self.game.host.send(guest.id, b"now").unwrap());
        (0..self.delay + 30).for_each(|_| self.exchange(false));
        for (guest, &events) in self.guests.iter_mut().zip(events) {
            assert_eq!(guest.events.pop(), Some(ClientEvent::Message(b"now".into())));
            assert_eq!(
                (&*std::mem::take(&mut guest.events), hash(&mut guest.world)),
                (events, hash(&mut self.game.world))
            );
        }
    }
}
