//! The messages between a host and a client. Each starts with a byte for its kind.

use super::{MAX_MESSAGE_BYTES, Mismatch};
use crate::base::codec::bytes::{Decoded, Reader, Writer, invalid};
use crate::base::error::check_range;
use crate::characters::Controls;
use crate::{Materials, RULES_VERSION};

/// Raise it with any change to messages, frames, checksums or how characters move. A hello's first three bytes, and
/// a refusal, must stay as they are.
const PROTOCOL: u32 = 2;

/// From a client.
pub const HELLO: u8 = 0;
pub const PLAYED: u8 = 1;
pub const INPUT: u8 = 2;
pub const DIVERGED: u8 = 3;
/// The game's own bytes, in either direction.
pub const GAME: u8 = 4;
/// From a host: why the client cannot join.
pub const REFUSAL: u8 = 5;
/// The client's id, and the world as a save.
pub const STATE: u8 = 6;
/// One tick, which `frame.rs` describes.
pub const FRAME: u8 = 7;
/// A number of ticks in which the world was at rest, and nothing happened.
pub const IDLE: u8 = 8;
/// The number of the client's input that steers its character in the next frame.
pub const APPLIED: u8 = 9;

/// The most ticks in an idle message.
pub const IDLE_TICKS: u8 = 30;
/// No count of ticks or inputs comes near this, and sums of smaller ones cannot overflow.
const LARGEST_COUNT: u64 = 1 << 62;

pub fn start(kind: u8) -> Writer {
    Writer(vec![kind])
}

pub fn get_count(from: &mut Reader<'_>) -> Decoded<u64> {
    let count = from.varint()?;
    check_range("a count", count, 0..=LARGEST_COUNT)?;
    Ok(count)
}

/// A hash of all of a registry.
pub fn fingerprint(materials: &Materials) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&Writer::default().put(materials).0)
}

pub fn hello(materials: &Materials) -> Vec<u8> {
    let mut out = start(HELLO);
    out.varint(PROTOCOL).varint(RULES_VERSION).put(&fingerprint(materials));
    out.0
}

pub enum FromClient {
    /// With what keeps it from joining, if anything does.
    Hello(Option<Mismatch>),
    /// The bytes of packets that it has played, and the tick that it has reached.
    Played {
        bytes: u64,
        tick: u64,
    },
    /// Its controls from its update with this number on.
    Input(u64, Controls),
    Diverged,
    Game(Vec<u8>),
}

impl FromClient {
    /// `materials` is the fingerprint of the host's.
    pub fn read(message: &[u8], materials: u64) -> Decoded<Self> {
        let from = &mut Reader::plain(message.into(), 0);
        let read = match from.get()? {
            HELLO => match (from.varint()?, RULES_VERSION) {
                (PROTOCOL, host) => Self::Hello(match (from.varint()?, from.get::<u64>()?) {
                    (client, _) if client != host => Some(Mismatch::Rules { host, client }),
                    (_, theirs) => (theirs != materials).then_some(Mismatch::Materials),
                }),
                (client, _) => {
                    return Ok(Self::Hello(Some(Mismatch::Protocol { host: PROTOCOL, client })));
                }
            },
            PLAYED => Self::Played { bytes: get_count(from)?, tick: from.varint()? },
            INPUT => Self::Input(get_count(from)?, Controls::from_bits(from.get()?)),
            DIVERGED => Self::Diverged,
            GAME => return get_game(message).map(Self::Game),
            other => return invalid(format!("a client sends no message of kind {other}")),
        };
        from.finish().map(|()| read)
    }
}

pub fn get_game(message: &[u8]) -> Decoded<Vec<u8>> {
    check_range(
        "the number of bytes in a game's message",
        message.len() - 1,
        0..=MAX_MESSAGE_BYTES,
    )?;
    Ok(message[1..].into())
}

pub fn refusal(why: Mismatch) -> Vec<u8> {
    let numbers = match why {
        Mismatch::Protocol { host, client } => [0, host, client],
        Mismatch::Rules { host, client } => [1, host, client],
        Mismatch::Materials => [2, 0, 0],
        Mismatch::Full => [3, 0, 0],
    };
    start(REFUSAL).put(&numbers).0.clone()
}

pub fn get_refusal(from: &mut Reader<'_>) -> Decoded<Mismatch> {
    Ok(match from.get::<[u32; 3]>()? {
        [0, host, client] => Mismatch::Protocol { host, client },
        [1, host, client] => Mismatch::Rules { host, client },
        [2, ..] => Mismatch::Materials,
        [3, ..] => Mismatch::Full,
        [other, ..] => {
            return invalid(format!(
                "the host has refused the client, for the unknown reason {other}"
            ));
        }
    })
}
