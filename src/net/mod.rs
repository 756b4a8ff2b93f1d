//! Multiplayer over any transport: bytes in, and bytes out.
//!
//! A [`Host`] runs the game. It sends each [`Client`] the world once, and then only its edits, which the client replays
//! on either backend. A client sends its controls and your own messages, and never an edit.
//!
//! Carry the packets on a reliable, ordered channel that keeps them apart, such as a WebSocket. With the `renet` feature,
//! `net::udp` does that for you.
//!
//! ```
//! use grainfall::characters::Controls;
//! use grainfall::net::{Client, Host, PlayerId};
//! use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Shape, World};
//!
//! let empty = || World::on_cpu(Bitmap::new(Grid::new(64, 64)?, Materials::default()));
//! let (mut there, mut here) = (empty()?, empty()?);
//! let (mut host, mut client) = (Host::new(&mut there), Client::new(here.materials()));
//! there.edit(Edit::paint(Shape::circle((32, 8), 4), MaterialId::SAND))?;
//! for _ in 0..10 {
//!     for packet in client.take_packets() {
//!         host.receive(PlayerId(1), &packet)?;
//!     }
//!     host.step(&mut there)?;
//!     for (_, packet) in host.take_packets() {
//!         client.receive(&packet)?;
//!     }
//!     client.update(&mut here, Controls::default())?;
//! }
//! assert_eq!(here.bitmap().map(Bitmap::hash), there.bitmap().map(Bitmap::hash));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod error;
mod frame;
mod host;
mod inputs;
mod messages;
mod packets;
mod peer;
mod prediction;
mod smoothing;
#[cfg(all(feature = "renet", not(target_family = "wasm")))]
pub mod udp;

pub use client::{Client, ClientEvent};
pub use error::{Mismatch, NetError};
pub use host::{Host, HostEvent};

/// The bytes in a packet.
pub const MAX_PACKET_BYTES: usize = 1 << 14;
/// The bytes in one of your own messages.
pub const MAX_MESSAGE_BYTES: usize = 1 << 13;
/// The bytes of a world, packed as a save, that a host can send.
pub const MAX_WORLD_BYTES: usize = 1 << 28;
/// The bytes of packets that a host lets a client have before that has played them. Your transport must be able to
/// hold this many.
pub const MAX_UNPLAYED_BYTES: usize = 1 << 20;
/// The clients of one host.
pub const MAX_PLAYERS: usize = 64;
/// A client that falls this many ticks behind is sent the world again, in place of the ticks that it has missed.
pub const MAX_LAG: u64 = 600;

/// Names a client, and its character. Use your transport's number for the connection, and any other numbers for the
/// characters that the host steers itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub u64);
