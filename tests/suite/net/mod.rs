//! Edits as bytes, checksums, and a host with its clients.

mod bytes;
#[path = "../../../examples/multiplayer/game.rs"]
mod game;
pub mod processes;
mod refusals;
mod replaying;
mod session;
#[path = "../../../examples/multiplayer/sockets.rs"]
mod sockets;
#[cfg(feature = "renet")]
mod udp;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    bytes::register(suite);
    replaying::register(suite);
    refusals::register(suite);
    processes::register(suite);
    #[cfg(feature = "renet")]
    udp::register(suite);
}
