//! The label at both ends of a saved record, by which it is found without redb's index. docs/formats.md
//! describes the bytes.

use xxhash_rust::xxh3::xxh3_64;

const MAGIC: [u8; 4] = *b"\x89GRL";

pub struct Label {
    pub key: [u8; 9],
    /// Higher for a later save. Old copies of a record linger in the file's free pages.
    pub save: u64,
    pub length: u32,
    pub sum: u64,
}

impl Label {
    pub const BYTES: usize = 37;

    /// Reads the label that `bytes` start with, if there is one and it is undamaged.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (key, rest) = bytes.strip_prefix(&MAGIC)?.split_first_chunk()?;
        let (save, rest) = rest.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (sum, rest) = rest.split_first_chunk()?;
        let [save, sum] = [*save, *sum].map(u64::from_le_bytes);
        (*rest.first_chunk()? == check(&bytes[..Self::BYTES - 4])).then(|| Self {
            key: *key,
            save,
            length: u32::from_le_bytes(*length),
            sum,
        })
    }
}

fn check(label: &[u8]) -> [u8; 4] {
    (xxh3_64(label) as u32).to_le_bytes()
}

pub fn wrap(key: &[u8], save: u64, record: &[u8]) -> Vec<u8> {
    let (length, sum) = ((record.len() as u32).to_le_bytes(), xxh3_64(record).to_le_bytes());
    let mut label = [&MAGIC, key, &save.to_le_bytes(), &length, &sum].concat();
    label.extend(check(&label));
    [&label, record, &label].concat()
}

pub fn unwrap(value: &[u8]) -> &[u8] {
    value.get(Label::BYTES..value.len().saturating_sub(Label::BYTES)).unwrap_or_default()
}
