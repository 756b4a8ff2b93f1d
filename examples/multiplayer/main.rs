//! A host and its clients in separate processes, over UDP with renet. Bots dig and shoot among crates, and at the
//! end each client checks its world against the host's. There is no window.
//!
//! ```sh
//! cargo run --release --example multiplayer --features rapier -- host [ADDRESS] [--ticks N] [--gpu]
//! cargo run --release --example multiplayer --features rapier -- join [ADDRESS] [--gpu]
//! ```
//!
//! The address is on loopback unless you give another. Anyone who can reach it can join.

mod game;
mod sockets;

use game::Result;
use grainfall::{Gpu, World};
use std::net::UdpSocket;

const USAGE: &str = "usage: multiplayer host|join [ADDRESS] [--ticks N] [--gpu]";

fn main() -> Result {
    let (mut address, mut ticks, mut on_gpu) = ("127.0.0.1:5477".parse()?, 1800, false);
    let mut arguments = std::env::args().skip(1);
    let role = arguments.next().ok_or(USAGE)?;
    while let Some(argument) = arguments.next() {
        match &*argument {
            "--gpu" => on_gpu = true,
            "--ticks" => ticks = arguments.next().ok_or(USAGE)?.parse()?,
            other => address = other.parse().map_err(|_| USAGE)?,
        }
    }
    let world = || -> Result<World> {
        Ok(match on_gpu.then(Gpu::wait_open).transpose()? {
            Some(gpu) => World::on_gpu(&gpu.device, &gpu.queue, game::level()?)?,
            None => World::on_cpu(game::level()?)?,
        })
    };
    match &*role {
        "host" => sockets::host(world()?, UdpSocket::bind(address)?, ticks, |_| true),
        "join" => sockets::join(world()?, address, |_| Ok(())),
        _ => Err(USAGE.into()),
    }
}
