//! The list of explosions that `explode` keeps for the game.

use crate::base::limits::MAX_REPORTED_EXPLOSIONS;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::sizes::Ledger;
use crate::engine::gpu::submission::Readback;
use crate::engine::pass::Buffer;
use crate::storage::events::whole_tick;
use crate::{BlastEvent, CellPos, MaterialId};

/// The low bits of its tick; its centre, with y in the upper half; and its material under `Entry::explosion`.
pub type Record = [u32; 3];

/// `end` is a later tick, and `origin` the world's top left cell.
pub fn decode([tick, center, what]: Record, end: u64, origin: CellPos) -> BlastEvent {
    let [material, power, radius, _] = what.to_le_bytes();
    BlastEvent {
        center: CellPos::new(origin.x + (center & 0xffff) as i32, origin.y + (center >> 16) as i32),
        radius: radius.into(),
        power,
        material: Some(MaterialId(material)),
        tick: whole_tick(tick, end),
    }
}

impl Recorder<'_> {
    /// After a flush: takes the list from the GPU.
    pub fn take_explosions(&mut self, end: u64, origin: CellPos) -> Readback<Vec<BlastEvent>> {
        let (ledger, start) =
            (self.engine.buffers.get(Buffer::Ledger), 4 * u64::from(Ledger::EXPLOSIONS));
        let bytes = 4 + (MAX_REPORTED_EXPLOSIONS * size_of::<Record>()) as u64;
        let range = self.submission.fetch_with(bytes, |encoder, to, offset| {
            encoder.copy_buffer_to_buffer(ledger, start, to, offset, bytes);
            encoder.clear_buffer(ledger, start, Some(4));
        });
        Box::new(move |submission| {
            submission.read(&range, |words| {
                let records = words[1..].as_chunks().0.iter().take(words[0] as usize);
                records.map(|&record| decode(record, end, origin)).collect()
            })
        })
    }
}
