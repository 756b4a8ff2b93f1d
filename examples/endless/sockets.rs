//! Carries the packets over renet, which makes UDP reliable and ordered. Anyone who can reach the address can join.

use crate::{Result, TICK};
use grainfall::net::{Client, Host, HostEvent, PlayerId};
use renet::{DefaultChannel::ReliableOrdered, RenetClient, RenetServer, ServerEvent};
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication,
    ServerConfig,
};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::SystemTime;

const GAME_ID: u64 = u64::from_le_bytes(*b"gemcaves");

/// The transport, the connections, and those to drop once they have been told why.
pub struct Server(NetcodeServerTransport, RenetServer, Vec<u64>);

impl Server {
    pub fn listen(address: SocketAddr) -> Result<Self> {
        let socket = UdpSocket::bind(address).map_err(|error| format!("{address}: {error}"))?;
        println!("listening on {}", socket.local_addr()?);
        let config = ServerConfig {
            current_time: SystemTime::UNIX_EPOCH.elapsed()?,
            max_clients: 7,
            protocol_id: GAME_ID,
            public_addresses: vec![socket.local_addr()?],
            authentication: ServerAuthentication::Unsecure,
        };
        let transport = NetcodeServerTransport::new(config, socket)?;
        Ok(Self(transport, RenetServer::new(Default::default()), Vec::new()))
    }

    /// What each guest has done, where `None` is to leave.
    pub fn receive(&mut self, host: &mut Host) -> Result<Vec<(PlayerId, Option<HostEvent>)>> {
        let (Self(transport, server, unwelcome), mut events) = (self, Vec::new());
        unwelcome.drain(..).for_each(|id| server.disconnect(id));
        server.update(TICK);
        transport.update(TICK, server)?;
        // Id 0 is the host's own player, whom no guest may steer or remove.
        server.disconnect(0);
        while let Some(event) = server.get_event() {
            if let ServerEvent::ClientDisconnected { client_id: id @ 1.., .. } = event {
                host.remove(PlayerId(id));
                events.push((PlayerId(id), None));
            }
        }
        for id in server.clients_id() {
            while let Some(packet) = server.receive_message(id, ReliableOrdered) {
                match host.receive(PlayerId(id), &packet) {
                    Ok(event) => events.extend(event.map(|event| (PlayerId(id), Some(event)))),
                    Err(error) => {
                        eprintln!("guest {id}: {error}");
                        unwelcome.push(id);
                        break;
                    }
                }
            }
        }
        Ok(events)
    }

    /// Sends the host's packets, and any news of the game's own to everyone.
    pub fn send(&mut self, host: &mut Host, news: Option<&[u8]>) {
        let (Self(transport, server, unwelcome), players) = (self, host.players());
        let stalled = |&id: &PlayerId| news.is_some_and(|news| host.send(id, news).is_err());
        unwelcome.extend(players.filter(stalled).map(|id| id.0));
        for (id, packet) in host.take_packets() {
            server.send_message(id.0, ReliableOrdered, packet);
        }
        transport.send_packets(server);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.disconnect_all(&mut self.1);
    }
}

pub struct Connection(NetcodeClientTransport, RenetClient);

impl Connection {
    pub fn open(host: SocketAddr) -> Result<Self> {
        let own: IpAddr = match host.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => [0u8; 4].into(),
            IpAddr::V6(_) => [0u8; 16].into(),
        };
        let now = SystemTime::UNIX_EPOCH.elapsed()?;
        let identity = ClientAuthentication::Unsecure {
            protocol_id: GAME_ID,
            client_id: now.as_micros() as u64,
            server_addr: host,
            user_data: None,
        };
        let transport = NetcodeClientTransport::new(now, identity, UdpSocket::bind((own, 0))?)?;
        Ok(Self(transport, RenetClient::new(Default::default())))
    }

    pub fn exchange(&mut self, client: &mut Client) -> Result {
        let Self(transport, connection) = self;
        connection.update(TICK);
        let updated = transport.update(TICK, connection);
        // A refusal says more than the end of the connection that follows it.
        while let Some(packet) = connection.receive_message(ReliableOrdered) {
            client.receive(&packet)?;
        }
        updated.map_err(|error| format!("no connection to the host: {error}"))?;
        for packet in client.take_packets() {
            connection.send_message(ReliableOrdered, packet);
        }
        if connection.is_connected() {
            transport.send_packets(connection)?;
        }
        Ok(())
    }

    pub fn close(&mut self) {
        self.0.disconnect();
    }
}
