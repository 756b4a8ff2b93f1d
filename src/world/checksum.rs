//! A hash that the GPU can work out in place. Rows and flyers are hashed alone and then summed, so their order
//! does not matter. The twins are in `shaders/world/checksum`.

use super::readout::Readout;
use crate::engine::feature::Feature;
use crate::engine::gpu::generated::THREADS_PER_GROUP;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::submission::Readback;
use crate::engine::params::Params;
use crate::engine::pass::{Buffer, Kernel, Scope, kernel};
use crate::layout::payload::{HEAT, SIDECAR};
use crate::layout::{CARRIES, FROM_LEFT, FROM_RIGHT, MASS, TIMER, ones};
use crate::rules::random::mix;
use crate::rules::traits::empty;
use crate::sim::bodies::table::Table;
use crate::storage::heat::nonzero;
use crate::{Bitmap, Result, World};

/// A hash of a running world's cells, flying cells and bodies' poses, from [`World::take_checksums`]. It is the
/// same on both backends, but is not [`Bitmap::hash`], and may change between releases. Colours are no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Checksum {
    /// How many ticks had run.
    pub tick: u64,
    /// The hash.
    pub value: u64,
}

impl World {
    /// Asks for a [`Checksum`] of the world as it is now, with every edit so far. The GPU works it out in the next
    /// step, and sends back 8 bytes.
    ///
    /// # Errors
    /// If the device is known to be lost, or too many edits are pending.
    pub fn request_checksum(&mut self) -> Result<()> {
        self.read_out(Readout::Checksum)
    }

    /// The requested checksums that have been collected, in order.
    pub fn take_checksums(&mut self) -> Vec<Checksum> {
        std::mem::take(&mut self.state.checksums)
    }
}

static CELLS: Kernel = kernel!("sum_cells" in "world/checksum/cells", Scope::Step)
    .reads(&[Buffer::Strips, Buffer::Payloads])
    .writes(&[Buffer::Heard]);
static FLYERS: Kernel =
    kernel!("sum_flyers" in "world/checksum/flyers", Scope::List(Buffer::Airborne))
        .reads(&[Buffer::Flyers])
        .writes(&[Buffer::Heard]);

pub const CHECKSUM: Feature = Feature {
    kernels: |needs| [&CELLS].into_iter().chain(needs.flight.then_some(&FLYERS)).collect(),
    ..Feature::NONE
};

type Lanes = [u32; 2];

const SEED: Lanes = [1, 2];

fn fold([a, b]: Lanes, word: u32) -> Lanes {
    [mix(a ^ word), mix(b.wrapping_add(word)) ^ a]
}

pub fn of(bitmap: &Bitmap) -> Checksum {
    let planes = &bitmap.storage.planes;
    let rows = planes.block_rows().filter_map(|(x, y)| {
        let ids = Some(planes.ids(x, y)).filter(|ids| !empty(ids) != 0)?;
        let marks = [FROM_LEFT, FROM_RIGHT].map(|plane| planes.plane(x, y, plane));
        let mut hash = [x as u32, y as u32].into_iter().chain(ids).chain(marks).fold(SEED, fold);
        let heat = if planes.has_heat() { planes.heat_row(x, y) } else { [0; 32] };
        let carries = planes.plane(x, y, CARRIES);
        for bit in ones((carries | nonzero(&heat)) & !empty(&ids)) {
            let payload =
                planes.payloads.get(planes.index.cell(x + bit as i32, y), carries >> bit & 1 != 0);
            let words = [bit | MASS.read(payload) << 16, TIMER.read(payload), payload[HEAT]];
            hash = words.into_iter().fold(hash, fold);
        }
        Some(hash)
    });
    let flyers = bitmap.flight.iter().map(|one| {
        let motion = one.at.into_iter().chain(one.velocity).chain([one.pressure]);
        let bytes = u32::from_le_bytes([one.id, one.flags, one.unrest, one.waited]);
        let rest = [one.name, bytes, one.payload[SIDECAR], one.payload[HEAT]];
        motion.map(|word| word as u32).chain(rest).fold(SEED, fold)
    });
    let add = |sum: Lanes, hash: Lanes| [0, 1].map(|lane| sum[lane].wrapping_add(hash[lane]));
    finish(rows.chain(flyers).fold([0; 2], add), &bitmap.bodies.table, bitmap.tick())
}

/// Adds what both backends keep on the CPU.
fn finish(sum: Lanes, bodies: &Table, tick: u64) -> Checksum {
    let poses = bodies.iter().flat_map(|slot| {
        [slot.index.into(), slot.pose.at[0] as u32, slot.pose.at[1] as u32, slot.pose.turn.into()]
    });
    let [low, high] = poses.chain([bodies.origin.x as u32, bodies.origin.y as u32]).fold(sum, fold);
    Checksum { tick, value: u64::from(high) << 32 | u64::from(low) }
}

/// After a flush. `tick` is the next tick, and `serial` its serial.
pub fn record(
    recorder: &mut Recorder,
    bodies: Table,
    tick: u64,
    serial: u32,
) -> Result<Readback<Checksum>> {
    let params = Params { serial: Params::last_serial(serial), ..Params::default() };
    let groups = recorder.engine.sizes.layout.block_rows().div_ceil(THREADS_PER_GROUP);
    recorder.dispatch(&CELLS, params, groups.min(4096));
    if recorder.needs.flight {
        recorder.dispatch(&FLYERS, params, 0);
    }
    recorder.clear(Buffer::Heard, 8);
    recorder.flush()?;
    let range = recorder.fetch(Buffer::Heard, 8);
    Ok(Box::new(move |submission| {
        submission.read(&range, |sum| finish([sum[0], sum[1]], &bodies, tick))
    }))
}
