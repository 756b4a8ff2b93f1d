//! What goes round the contents of a save, or of a store's record: a signature, a version and a checksum.

use super::bytes::{Decoded, Reader, Writer, invalid};
use xxhash_rust::xxh3::xxh3_64;

pub struct Envelope {
    /// What messages call it.
    pub what: &'static str,
    /// Like PNG's, it does not survive a transfer as text.
    pub magic: [u8; 8],
    /// The one that is written. They start at 1.
    pub version: u32,
    /// The last version in which a body's id took two bytes.
    pub last_with_short_ids: u32,
}

impl Envelope {
    pub fn seal(&self, body: &Writer) -> Vec<u8> {
        let mut file = Writer(self.magic.into());
        // Higher levels take several times as long over noisy cells, and gain little.
        file.put(&self.version).0.extend(miniz_oxide::deflate::compress_to_vec(&body.0, 3));
        file.put(&xxh3_64(&file.0));
        file.0
    }

    /// Returns its version too.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Decoded<(u32, Reader<'a>)> {
        let Self { what, magic, version: latest, last_with_short_ids } = self;
        if bytes.iter().zip(magic).any(|(byte, magic)| byte != magic) {
            return invalid(format!("it is not a grainfall {what}, or its start is damaged"));
        }
        let sound = bytes
            .split_last_chunk()
            .filter(|(rest, sum)| xxh3_64(rest) == u64::from_le_bytes(**sum));
        let parts = sound.and_then(|(checked, _)| checked.get(magic.len()..)?.split_first_chunk());
        match parts.map(|(version, body)| (u32::from_le_bytes(*version), body)) {
            None => {
                invalid(format!("the {what} is damaged or cut short: its checksum does not match"))
            }
            Some((version, body)) if (1..=*latest).contains(&version) => {
                Ok((version, Reader::new(body, version <= *last_with_short_ids)))
            }
            Some((other, _)) => invalid(format!(
                "the {what} has format version {other}, but this release reads only up to \
                 {latest}; open it with a newer grainfall"
            )),
        }
    }
}
