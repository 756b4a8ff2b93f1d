//! Tells the GPU where a game listens, and fetches a step's events. The twin is `storage/events.rs`.

use super::recorder::Recorder;
use super::submission::Readback;
use crate::base::limits::MAX_EVENTS;
use crate::engine::params::Params;
use crate::engine::pass::{Buffer, Kernel, Scope, kernel};
use crate::storage::events::{Record, decode};
use crate::{CellPos, Event, Rect, Result};

pub static GATHER_EVENTS: Kernel =
    kernel!("gather_events" in "engine/gpu/gather_events", Scope::Step)
        .writes(&[Buffer::Flags, Buffer::Heard]);

pub const SLOT_WORDS: u32 = 7;
/// The size of a step's events: one word for their count, and then room for the most records.
const BYTES: u64 = 4 + (MAX_EVENTS * size_of::<Record>()) as u64;

impl Recorder<'_> {
    /// Before any tick. The regions count from the world's top left.
    pub fn listen(&mut self, regions: &[Rect]) -> Result<()> {
        let (sizes, mut words) = (self.engine.sizes, vec![regions.len() as u32 + 1]);
        let bounds = sizes.grid.bounds();
        for region in [bounds].iter().chain(regions).map(|region| region.intersection(bounds)) {
            let corners = [
                region.x as u32 | (region.y as u32) << 16,
                region.right() as u32 | (region.bottom() as u32) << 16,
            ];
            words.extend(if region.is_empty() { [0; 2] } else { corners });
        }
        let flags = self.engine.buffers.get(Buffer::Flags);
        self.submission.send_to(bytemuck::cast_slice(&words), flags, 4 * u64::from(sizes.listeners))
    }

    /// After a flush, in a world whose top left cell is `origin`. `end` is the tick after the step.
    pub fn gather_events(&mut self, origin: CellPos, end: u64) -> Result<Readback<Vec<Event>>> {
        self.dispatch(&GATHER_EVENTS, Params::default(), 1);
        self.engine.buffers.reserve(Buffer::Heard, BYTES);
        self.flush()?;
        let range = self.submission.fetch(self.engine.buffers.get(Buffer::Heard), BYTES);
        let materials = self.engine.sizes.layout.material_ids();
        Ok(Box::new(move |submission| {
            submission.read(&range, |words| {
                let records = words[1..].as_chunks().0.iter().take(words[0] as usize);
                records.map(|&record| decode(record, materials, end, origin)).collect()
            })
        }))
    }
}
