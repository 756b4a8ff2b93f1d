//! The ready-made transport, on loopback.

use super::game::level;
use crate::harness::Suite;
use grainfall::net::udp::{Connection, FIRST_PLAYER, Server};
use grainfall::net::{Client, ClientEvent, Host, HostEvent, Mismatch, NetError, PlayerId};
use grainfall::{Materials, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: clients_join_talk_and_leave, a_client_learns_why_it_cannot_play);
}

struct Table {
    world: World,
    host: Host,
    server: Option<Server>,
    guest: Option<(World, Client, Connection)>,
    heard: Vec<(PlayerId, HostEvent)>,
    told: Vec<ClientEvent>,
}

impl Table {
    fn new() -> Self {
        let mut world = World::on_cpu(level().unwrap()).unwrap();
        let server = Server::listen(([127, 0, 0, 1], 0).into(), 2).ok();
        Self {
            host: Host::new(&mut world),
            world,
            server,
            guest: None,
            heard: vec![],
            told: vec![],
        }
    }

    fn join(&mut self, materials: &Materials) {
        let connection = Connection::open(self.server.as_ref().unwrap().address()).unwrap();
        let world = World::on_cpu(level().unwrap()).unwrap();
        self.guest = Some((world, Client::new(materials), connection));
    }

    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), NetError> {
        for _ in 0..5000 {
            if let Some(server) = &mut self.server {
                self.heard.extend(server.receive(&mut self.host).unwrap());
                self.host.step(&mut self.world).unwrap();
                server.send(&mut self.host);
            }
            if let Some((world, client, connection)) = &mut self.guest {
                self.told.extend(client.update(world, Default::default())?);
                connection.exchange(client)?;
            }
            if is_done(self) {
                return Ok(());
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        panic!("it never happened: {:?}, {:?}", self.heard, self.told);
    }
}

fn clients_join_talk_and_leave() {
    let mut table = Table::new();
    for player in [FIRST_PLAYER, PlayerId(FIRST_PLAYER.0 + 1)] {
        table.join(level().unwrap().materials());
        table.run_until(|table| table.told == [ClientEvent::Loaded]).unwrap();
        table.guest.as_mut().unwrap().1.send(b"ping").unwrap();
        table.host.broadcast(b"pong").unwrap();
        table.run_until(|table| table.told.len() == 2 && table.heard.len() == 2).unwrap();
        assert_eq!(std::mem::take(&mut table.told)[1], ClientEvent::Message(b"pong".into()));
        table.guest = None;
        table.run_until(|table| table.host.players().count() == 0).unwrap();
        let events = [HostEvent::Joined, HostEvent::Message(b"ping".into()), HostEvent::Left];
        assert_eq!(std::mem::take(&mut table.heard), events.map(|event| (player, event)));
    }
    assert!(table.host.broadcast(&[0; 1 << 14]).is_err());
}

fn a_client_learns_why_it_cannot_play() {
    let mut table = Table::new();
    let taken = Server::listen(table.server.as_ref().unwrap().address(), 2);
    assert!(Server::listen(([127, 0, 0, 1], 0).into(), 0).is_err());
    assert!(matches!(taken, Err(NetError::Connection(_))));
    table.join(&Materials::classic());
    assert_eq!(table.run_until(|_| false), Err(NetError::Refused(Mismatch::Materials)));

    table.join(level().unwrap().materials());
    table.run_until(|table| !table.told.is_empty()).unwrap();
    assert_eq!(Vec::from_iter(table.heard.iter().map(|one| &one.1)), [&HostEvent::Joined]);
    table.server = None;
    assert!(matches!(table.run_until(|_| false), Err(NetError::Connection(_))));
}
