//! Flight's share of a GPU world.

use super::constants::wgsl_constants;
use super::flyers::{Flight, Flyer};
use super::passes::THROW;
use crate::engine::feature::Feature;
use crate::engine::gpu::generated::THREADS_PER_GROUP;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::sizes::{Ledger, Sizes, list_words, words_of};
use crate::engine::gpu::submission::Readback;
use crate::engine::gpu::transfer::WriteBuffer;
use crate::engine::needs::Needs;
use crate::engine::pass::{Buffer, Kernel, Scope, kernel};

pub const FLIGHT: Feature = Feature { constants: wgsl_constants, buffers, kernels };

pub static EDIT_IN_FLIGHT: Kernel =
    kernel!("edit_flyers" in "sim/flight/strokes", Scope::List(Buffer::Airborne))
        .reads(&[Buffer::Edits, Buffer::Strips])
        .writes(&[Buffer::Flyers, Buffer::Ledger, Buffer::Removed]);

/// Words in the shaders' `Room`, `Sums` and `Node`.
pub const ROOM_WORDS: u32 = 3;

pub const SUMS_WORDS: u32 = 10;

pub const NODE_WORDS: u32 = 10;

fn kernels(needs: Needs) -> Vec<&'static Kernel> {
    THROW.iter().chain([&EDIT_IN_FLIGHT, &super::probe::PROBE]).filter(|_| needs.flight).collect()
}

fn buffers(sizes: &Sizes, needs: Needs) -> Vec<(Buffer, u32)> {
    if !needs.flight {
        return Vec::new();
    }
    let layout = sizes.layout;
    let (cells, tiles) = (layout.width * layout.height, layout.tiles());
    vec![
        // The shaders `flyers`, `gpu_ledger`, `throw`, `room` and `nodes` describe these.
        (Buffer::Flyers, needs.budget.max(1) * words_of::<Flyer>()),
        (Buffer::Ledger, sizes.ledger.gaps + needs.budget.max(1)),
        (Buffer::Marks, cells),
        (Buffer::Rooms, layout.rooms() * ROOM_WORDS),
        (Buffer::Sums, layout.nodes() * SUMS_WORDS),
        (Buffer::Nodes, layout.nodes() * NODE_WORDS),
        // The number of flyers; the tiles near any; and those in which cells are being thrown.
        (Buffer::Airborne, list_words(0)),
        (Buffer::Aloft, list_words(tiles)),
        (Buffer::Struck, list_words(tiles)),
    ]
}

impl Flight {
    pub fn upload(&self, write: WriteBuffer) {
        let flyers: Vec<Flyer> = self.iter().copied().collect();
        if let count @ 1.. = flyers.len() as u32 {
            write(Buffer::Flyers, 0, bytemuck::cast_slice(&flyers));
            write(Buffer::Ledger, Ledger::SLOTS as u32, &[count]);
            write(Buffer::Ledger, Ledger::NEXT_NAME as u32, &[self.next_name]);
            write(Buffer::Airborne, 0, &[count.div_ceil(THREADS_PER_GROUP), 1, 1, count].repeat(2));
        }
    }
}

impl Recorder<'_> {
    /// Copies the flyers back from the GPU into `flight`, which must have none. Call it after a flush.
    pub fn copy_flight(&mut self, mut flight: Flight) -> Readback<Flight> {
        if !self.needs.flight {
            return Box::new(|_| Ok(flight));
        }
        let ledger = self.fetch(Buffer::Ledger, 4 * u64::from(Ledger::COUNTERS));
        let records = self.fetch(Buffer::Flyers, u64::MAX);
        Box::new(move |submission| {
            let (slots, next_name) = submission
                .read(&ledger, |words| (words[Ledger::SLOTS], words[Ledger::NEXT_NAME]))?;
            flight.next_name = next_name;
            submission.read(&records, |words| {
                let flyers = bytemuck::cast_slice::<_, Flyer>(words).iter().take(slots as usize);
                flyers.filter(|flyer| !flyer.is_gone()).for_each(|&flyer| flight.add(flyer));
                flight
            })
        })
    }
}

/// `find` gives the offsets of a WGSL struct's members, and its size.
#[cfg(test)]
pub fn check_record_layout(find: impl Fn(&str) -> (Vec<usize>, usize)) {
    use std::mem::offset_of;
    let fields = [
        offset_of!(Flyer, at),
        offset_of!(Flyer, velocity),
        offset_of!(Flyer, name),
        offset_of!(Flyer, pressure),
        offset_of!(Flyer, id),
        offset_of!(Flyer, payload),
    ];
    assert_eq!(find("Flyer"), (fields.into(), size_of::<Flyer>()));
}
