//! Queues a host's or a client's packets and events, which C takes one at a time.

use super::Game;
use super::role::{Role, alone, player_id};
use crate::api::net::{NetEvent, NetEventKind};
use crate::boundary::error::{Result, wrong_state};
use grainfall::net::{Client, ClientEvent, HostEvent};
use std::collections::VecDeque;

/// A game's messages must not be dropped, so past this many events it is packets that are refused.
const MOST_EVENTS: usize = 4096;

#[derive(Default)]
pub struct Mail {
    packets: VecDeque<(u64, Vec<u8>)>,
    pub events: VecDeque<(NetEvent, Vec<u8>)>,
}

impl Game {
    pub fn join(&mut self) -> Result<()> {
        self.role.as_alone()?;
        self.role = Role::Client(Box::new(Client::new(self.world.materials())), Default::default());
        self.physics = None;
        Ok(())
    }

    pub fn receive(&mut self, player: u64, packet: &[u8]) -> Result<()> {
        if self.mail.events.len() >= MOST_EVENTS {
            return Err(wrong_state(
                "too many events are waiting; call gfWorld_NextNetEvent, and try again",
            ));
        }
        let event = match &mut self.role {
            Role::Alone(_) => return Err(alone()),
            Role::Client(client, _) => return Ok(client.receive(packet)?),
            Role::Host(host) => host.receive(player_id(player)?, packet)?,
        };
        let (kind, bytes) = match event {
            Some(HostEvent::Joined) => (NetEventKind::Joined, Vec::new()),
            Some(HostEvent::Message(bytes)) => (NetEventKind::Message, bytes),
            Some(HostEvent::Diverged) => (NetEventKind::Diverged, Vec::new()),
            _ => return Ok(()),
        };
        self.mail.events.push_back((NetEvent { kind, player }, bytes));
        Ok(())
    }

    pub(super) fn update_client(&mut self) -> Result<()> {
        let Role::Client(client, controls) = &mut self.role else { return Ok(()) };
        let events = client.update(&mut self.world, *controls)?;
        let player = client.player().map_or(0, |player| player.0);
        for event in events {
            let (kind, bytes) = match event {
                ClientEvent::Loaded => {
                    self.note_replaced().map(|()| (NetEventKind::Loaded, Vec::new()))?
                }
                ClientEvent::Message(bytes) => (NetEventKind::Message, bytes),
                ClientEvent::Diverged => (NetEventKind::Diverged, Vec::new()),
                _ => continue,
            };
            self.mail.events.push_back((NetEvent { kind, player }, bytes));
        }
        // The host's edits ask for reports here too, and those would pile up until edits were refused.
        self.world.take_removals();
        Ok(())
    }

    pub fn next_packet(&mut self) -> Result<Option<(u64, Vec<u8>)>> {
        self.fetch_packets()?;
        Ok(self.mail.packets.pop_front())
    }

    pub fn remove_player(&mut self, player: u64) -> Result<()> {
        self.role.as_host()?.remove(player_id(player)?);
        // A transport may give the number to its next connection.
        self.fetch_packets()?;
        self.mail.packets.retain(|&(to, _)| to != player);
        self.mail.events.retain(|(event, _)| event.player != player);
        Ok(())
    }

    fn fetch_packets(&mut self) -> Result<()> {
        let packets = &mut self.mail.packets;
        match &mut self.role {
            Role::Alone(_) => return Err(alone()),
            Role::Host(host) => {
                packets.extend(host.take_packets().into_iter().map(|(to, bytes)| (to.0, bytes)))
            }
            Role::Client(client, _) => {
                packets.extend(client.take_packets().into_iter().map(|bytes| (0, bytes)))
            }
        }
        Ok(())
    }
}
