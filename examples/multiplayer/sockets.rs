//! Carries the game's packets over renet, which makes UDP reliable and ordered.

use super::game::{Game, Result, play_bot};
use grainfall::World;
use grainfall::net::{Client, ClientEvent, Host, PlayerId};
use renet::{
    ConnectionConfig, DefaultChannel::ReliableOrdered, RenetClient, RenetServer, ServerEvent,
};
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication,
    ServerConfig,
};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant, SystemTime};

const TICK: Duration = Duration::from_micros(16_667);
const GAME_ID: u64 = u64::from_le_bytes(*b"sandbots");

/// Sleeps until a tick after `last`, and returns how long ago that was.
fn next_tick(last: &mut Instant) -> Duration {
    std::thread::sleep(TICK.saturating_sub(last.elapsed()));
    let now = Instant::now();
    now - std::mem::replace(last, now)
}

/// Plays at least `ticks` ticks, tells the players the world's hash, and waits for them to leave. A tick runs only
/// while `may_run` says so.
pub fn host(
    world: World,
    socket: UdpSocket,
    ticks: u64,
    may_run: impl Fn(&Host) -> bool,
) -> Result {
    println!("listening on {}", socket.local_addr()?);
    let config = ServerConfig {
        current_time: SystemTime::UNIX_EPOCH.elapsed()?,
        max_clients: 8,
        protocol_id: GAME_ID,
        public_addresses: vec![socket.local_addr()?],
        authentication: ServerAuthentication::Unsecure,
    };
    let (mut transport, mut server) = (
        NetcodeServerTransport::new(config, socket)?,
        RenetServer::new(ConnectionConfig::default()),
    );
    let (mut game, mut last, mut over, mut unwelcome) =
        (Game::new(world)?, Instant::now(), false, Vec::new());
    while !over || server.has_connections() {
        let passed = next_tick(&mut last);
        server.update(passed);
        transport.update(passed, &mut server)?;
        // They have had a tick in which to be sent the reason.
        unwelcome.drain(..).for_each(|id| server.disconnect(id));
        while let Some(event) = server.get_event() {
            if let ServerEvent::ClientDisconnected { client_id, .. } = event {
                game.host.remove(PlayerId(client_id));
            }
        }
        for id in server.clients_id() {
            while let Some(packet) = server.receive_message(id, ReliableOrdered) {
                if let Err(error) = game.receive(PlayerId(id), &packet) {
                    eprintln!("player {id}: {error}");
                    unwelcome.push(id);
                    break;
                }
            }
        }

        if !over && may_run(&game.host) {
            game.tick()?;
            over = game.world.tick() >= ticks
                && game.host.players().all(|player| game.host.lag(player).is_some());
            if over {
                let hash = game.world.wait_snapshot()?.bitmap.hash().to_string();
                println!("ended at tick {} on {hash}", game.world.tick());
                game.host
                    .players()
                    .try_for_each(|player| game.host.send(player, hash.as_bytes()))?;
            }
        }
        for (player, packet) in game.host.take_packets() {
            server.send_message(player.0, ReliableOrdered, packet);
        }
        transport.send_packets(&mut server);
    }
    Ok(())
}

/// Has a bot play until the host's game ends, and calls `each_frame` where a game would draw.
pub fn join(
    mut world: World,
    host: SocketAddr,
    mut each_frame: impl FnMut(&mut World) -> Result,
) -> Result {
    let own = match (host.is_ipv4(), host.ip().is_loopback()) {
        (_, true) => SocketAddr::new(host.ip(), 0),
        (true, _) => "0.0.0.0:0".parse()?,
        (false, _) => "[::]:0".parse()?,
    };
    let now = SystemTime::UNIX_EPOCH.elapsed()?;
    let client_id = now.as_micros() as u64;
    let identity = ClientAuthentication::Unsecure {
        protocol_id: GAME_ID,
        client_id,
        server_addr: host,
        user_data: None,
    };
    let mut transport = NetcodeClientTransport::new(now, identity, UdpSocket::bind(own)?)?;
    let (mut connection, mut client) =
        (RenetClient::new(ConnectionConfig::default()), Client::new(world.materials()));
    let (mut last, mut update) = (Instant::now(), 0);
    loop {
        let passed = next_tick(&mut last);
        connection.update(passed);
        transport.update(passed, &mut connection)?;
        while let Some(packet) = connection.receive_message(ReliableOrdered) {
            client.receive(&packet)?;
        }

        update += 1;
        let controls = play_bot(&mut client, update)?;
        for event in client.update(&mut world, controls)? {
            let ClientEvent::Message(hosts) = event else {
                println!("{event:?} by tick {}", world.tick());
                continue;
            };
            transport.disconnect();
            let hash = world.wait_snapshot()?.bitmap.hash().to_string();
            println!("ended at tick {} on {hash}", world.tick());
            return if hash.as_bytes() == hosts {
                Ok(())
            } else {
                Err("the host ended on another world".into())
            };
        }
        each_frame(&mut world)?;

        client
            .take_packets()
            .into_iter()
            .for_each(|packet| connection.send_message(ReliableOrdered, packet));
        if connection.is_connected() {
            transport.send_packets(&mut connection)?;
        }
    }
}
