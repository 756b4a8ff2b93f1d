//! Cuts messages into packets, and checks that each packet arrives whole and in its turn.
//!
//! A packet is a part of a message and then four bytes of a hash, which is seeded with the packet's number and
//! direction. A full packet says that the message goes on. No version of the protocol may change this.

use super::error::check_size;
use super::{MAX_PACKET_BYTES, NetError};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The bytes of a message in a full packet.
pub const PART_BYTES: usize = MAX_PACKET_BYTES - 4;

/// One direction of a connection, at either end.
#[derive(Debug, Default)]
pub struct Lane {
    seed: u64,
    /// The bytes of all its packets so far.
    pub bytes: u64,
}

impl Lane {
    pub const TO_HOST: Self = Self { seed: 0, bytes: 0 };
    pub const TO_CLIENT: Self = Self { seed: 1 << 63, bytes: 0 };

    fn check(&self, part: &[u8]) -> [u8; 4] {
        (xxh3_64_with_seed(part, self.seed) as u32).to_le_bytes()
    }

    pub fn seal(&mut self, part: &[u8]) -> Vec<u8> {
        let packet = [part, &self.check(part)].concat();
        (self.seed, self.bytes) = (self.seed + 1, self.bytes + packet.len() as u64);
        packet
    }

    /// A packet that is refused does not use up its turn.
    pub fn open<'a>(&mut self, packet: &'a [u8]) -> Result<&'a [u8], NetError> {
        check_size("the number of bytes in a packet", packet.len(), MAX_PACKET_BYTES)?;
        let Some((part, _)) =
            packet.split_last_chunk().filter(|(part, check)| self.check(part) == **check)
        else {
            return Err(NetError::Damaged(
                "it is damaged, repeated or out of order, or one before it was lost".into(),
            ));
        };
        (self.seed, self.bytes) = (self.seed + 1, self.bytes + packet.len() as u64);
        Ok(part)
    }
}
