//! A ready-made transport: UDP, made reliable and ordered by [renet](https://github.com/lucaspoffo/renet). It takes the
//! `renet` feature. There are no logins, so anyone who can reach a server's address can join.

use super::{Client, Host, HostEvent, MAX_PLAYERS, NetError, PlayerId};
use crate::base::error::check_range;
use renet::{DefaultChannel::ReliableOrdered, RenetClient, RenetServer, ServerEvent};
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication,
    ServerConfig,
};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant, SystemTime};

/// A server numbers its players from here up, in the order in which they connect. Lesser ids are yours.
pub const FIRST_PLAYER: PlayerId = PlayerId(1 << 32);

/// Games are told apart by the host, which can say why it refuses a client.
const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"grainfal");

fn failed(why: impl ToString) -> NetError {
    NetError::Connection(why.to_string())
}

fn now() -> Result<Duration, NetError> {
    SystemTime::UNIX_EPOCH.elapsed().map_err(failed)
}

fn bind(address: SocketAddr) -> Result<UdpSocket, NetError> {
    UdpSocket::bind(address).map_err(|error| failed(format!("{address}: {error}")))
}

/// The time since the last call. A pause at this end, as for loading, is not held against the other.
fn lap(last: &mut Instant) -> Duration {
    std::mem::replace(last, Instant::now()).elapsed().min(Duration::from_secs(1))
}

/// A host's socket. Dropping it tells the clients that the game is over.
pub struct Server {
    transport: NetcodeServerTransport,
    connections: RenetServer,
    address: SocketAddr,
    /// Each player's connection. A client picks that number, so it cannot serve as the player's id.
    players: BTreeMap<PlayerId, u64>,
    next: PlayerId,
    /// Connections to end once they have been sent the reason.
    unwelcome: Vec<u64>,
    last: Instant,
}

impl Server {
    /// Listens at an address, for up to `clients` at a time. Port 0 takes any that is free.
    ///
    /// # Errors
    /// If the address is in use, or is not this machine's; or `clients` is not from 1 to [`MAX_PLAYERS`].
    pub fn listen(address: SocketAddr, clients: usize) -> Result<Self, NetError> {
        check_range("the number of clients", clients, 1..=MAX_PLAYERS)?;
        let socket = bind(address)?;
        let address = socket.local_addr().map_err(failed)?;
        let config = ServerConfig {
            current_time: now()?,
            max_clients: clients,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![address],
            authentication: ServerAuthentication::Unsecure,
        };
        Ok(Self {
            transport: NetcodeServerTransport::new(config, socket).map_err(failed)?,
            connections: RenetServer::new(Default::default()),
            address,
            players: BTreeMap::new(),
            next: FIRST_PLAYER,
            unwelcome: Vec::new(),
            last: Instant::now(),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Gives the host all that has arrived, and returns what that told it. Call it before each step. It never waits.
    ///
    /// A client that quits, is silent for 15 seconds or sends a bad packet is [removed](Host::remove), and has
    /// [left](HostEvent::Left).
    ///
    /// # Errors
    /// If the socket fails.
    pub fn receive(&mut self, host: &mut Host) -> Result<Vec<(PlayerId, HostEvent)>, NetError> {
        let (passed, mut events) = (lap(&mut self.last), Vec::new());
        self.unwelcome.drain(..).for_each(|id| self.connections.disconnect(id));
        self.connections.update(passed);
        self.transport.update(passed, &mut self.connections).map_err(failed)?;
        while let Some(event) = self.connections.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => {
                    self.players.insert(self.next, client_id);
                    self.next.0 += 1;
                }
                ServerEvent::ClientDisconnected { client_id, .. } => {
                    for (player, _) in self.players.extract_if(.., |_, id| *id == client_id) {
                        let had_joined = host.players().any(|other| other == player);
                        events.extend(had_joined.then_some((player, HostEvent::Left)));
                        host.remove(player);
                    }
                }
            }
        }
        for (&player, &id) in &self.players {
            while let Some(packet) = self.connections.receive_message(id, ReliableOrdered) {
                let Ok(event) = host.receive(player, &packet) else {
                    self.unwelcome.push(id);
                    break;
                };
                events.extend(event.map(|event| (player, event)));
            }
        }
        Ok(events)
    }

    /// Sends the host's packets. Call it after each step.
    pub fn send(&mut self, host: &mut Host) {
        for (player, packet) in host.take_packets() {
            if let Some(&id) = self.players.get(&player) {
                self.connections.send_message(id, ReliableOrdered, packet);
            }
        }
        self.transport.send_packets(&mut self.connections);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.transport.disconnect_all(&mut self.connections);
    }
}

/// A client's socket. Dropping it tells the host that the client has left.
pub struct Connection {
    transport: NetcodeClientTransport,
    connection: RenetClient,
    last: Instant,
}

impl Connection {
    /// Starts to connect to a [`Server`]. It does not wait for an answer.
    ///
    /// # Errors
    /// If no socket can be opened.
    pub fn open(server: SocketAddr) -> Result<Self, NetError> {
        let own: IpAddr = match server.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => [0u8; 4].into(),
            IpAddr::V6(_) => [0u8; 16].into(),
        };
        let identity = ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL_ID,
            client_id: RandomState::new().hash_one(now()?),
            server_addr: server,
            user_data: None,
        };
        let transport = NetcodeClientTransport::new(now()?, identity, bind((own, 0).into())?);
        let connection = RenetClient::new(Default::default());
        Ok(Self { transport: transport.map_err(failed)?, connection, last: Instant::now() })
    }

    /// Gives the client all that has arrived, and sends its packets. Call it after each update. It never waits.
    ///
    /// # Errors
    /// As for [`Client::receive`]; or if the host is full, has quit, or has been silent for 15 seconds.
    pub fn exchange(&mut self, client: &mut Client) -> Result<(), NetError> {
        let (passed, connection) = (lap(&mut self.last), &mut self.connection);
        connection.update(passed);
        let updated = self.transport.update(passed, connection);
        // A refusal says more than the end of the connection that follows it.
        while let Some(packet) = connection.receive_message(ReliableOrdered) {
            client.receive(&packet)?;
        }
        updated.map_err(failed)?;
        for packet in client.take_packets() {
            connection.send_message(ReliableOrdered, packet);
        }
        // The next call reports a connection that has just ended.
        if connection.is_connected() && self.transport.disconnect_reason().is_none() {
            self.transport.send_packets(connection).map_err(failed)?;
        }
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Connection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Connection").finish_non_exhaustive()
    }
}
