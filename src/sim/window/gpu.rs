//! Records a window's move. Its twin is in `cpu.rs`.
//!
//! The packet's buffer is free until a step's end, and serves as scratch.

use super::bodies::Crossing;
use super::gpu_departure::{Fetched, tile_words};
use super::gpu_slide::{SCRATCH_BYTES, slide};
use super::parked::ParkedBody;
use super::tile::ROW_WORDS;
use super::{Departure, Move};
use crate::engine::feature::{Feature, constants};
use crate::engine::gpu::generated::THREADS_PER_GROUP;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::submission::{Readback, StagingRange, Submission};
use crate::engine::gpu::transfer::origin_words;
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::{List, Step};
use crate::engine::pass::{Kernel, kernel};
use crate::layout::TILE;
use crate::sim::bodies::atlas::Cells;
use crate::sim::bodies::gpu::STAMP;
use crate::sim::bodies::gpu_atlas::BodyAtlas;
use crate::sim::bodies::table::Slot;
use crate::sim::flight::flyers::Flyer;
use crate::sim::flight::passes::ALLOT;
use crate::storage::shift::Shift;
use crate::{CellPos, Materials, Result};
use std::sync::Arc;

pub const WINDOW: Feature =
    Feature { constants: || constants!("u": FLYER_WORDS, ROW_WORDS), kernels, ..Feature::NONE };

fn kernels(needs: Needs) -> Vec<&'static Kernel> {
    let with_flight = [&TAKE_FLYERS, &PUT_FLYERS].into_iter().filter(|_| needs.flight);
    [&TAKE_TILES, &SLIDE_FLAGS, &PUT_TILES]
        .into_iter()
        .chain(with_flight)
        .filter(|_| needs.window)
        .collect()
}

static TAKE_TILES: Kernel = kernel!("take_tiles" in "sim/window/gpu_take_tiles", Step)
    .reads(&[Edits])
    .writes(&[Strips, Payloads, Lookouts, Owners, Packet]);
static SLIDE_FLAGS: Kernel = kernel!("slide_flags" in "sim/window/gpu_slide_flags", Step)
    .reads(&[Edits, Packet])
    .writes(&[Flags, Tallies]);
static PUT_TILES: Kernel = kernel!("put_tiles" in "sim/window/gpu_put_tiles", Step)
    .reads(&[Edits])
    .writes(&[Strips, Payloads]);
static TAKE_FLYERS: Kernel = kernel!("take_flyers" in "sim/window/gpu_take_flyers", List(Airborne))
    .reads(&[Edits])
    .writes(&[Flyers, Ledger, Packet]);
static PUT_FLYERS: Kernel = kernel!("put_flyers" in "sim/window/gpu_put_flyers", Step)
    .reads(&[Edits])
    .writes(&[Flags, Flyers, Ledger, Packet]);

pub const FLYER_WORDS: u32 = size_of::<Flyer>() as u32 / 4;
/// These keep each copy within a staging buffer that is used again.
const TILES_PER_COPY: usize = 512;
const FLYERS_PER_COPY: u64 = 1 << 17;

type LeftBodies = Vec<(Slot, Cells)>;

impl Recorder<'_> {
    /// Records a move that comes before the tick with this `serial`. What leaves is read back only if `kept` gives
    /// the world's materials.
    pub fn move_window(
        &mut self,
        atlas: &mut BodyAtlas,
        change: &Arc<Move>,
        kept: Option<Materials>,
        serial: u32,
    ) -> Result<Option<Readback<Departure>>> {
        self.flush()?;
        let (materials, kept) = (kept.clone(), kept.is_some());
        let (sizes, budget) = (self.engine.sizes, self.needs.budget);
        let shift = Shift::of(change, sizes.layout);
        // To the flags, an edit is the end of the last tick.
        let params = Params { serial: Params::last_serial(serial), budget, ..Params::default() };

        let (words, mut tiles) = (self.engine.words(), Vec::new());
        for leaving in Vec::from_iter(shift.leaving()).chunks(TILES_PER_COPY) {
            let places = (0..).step_by(tile_words(words));
            let jobs = leaving.iter().zip(places).flat_map(|([x, y], to)| [x | y << 16, to, 0]);
            let (jobs, bytes) =
                (self.edit_data.push(jobs), 4 * (leaving.len() * tile_words(words)) as u64);
            self.engine.buffers.reserve(Packet, bytes);
            self.dispatch_jobs(&TAKE_TILES, params, jobs);
            self.flush()?;
            let corners = leaving.iter().map(|tile| {
                let [x, y] = change.from.plus((tile[0] * TILE) as i32, (tile[1] * TILE) as i32);
                CellPos::new(x, y)
            });
            tiles.extend(kept.then(|| {
                (self.submission.fetch(self.engine.buffers.get(Packet), bytes), corners.collect())
            }));
        }
        self.slide_cells(change.to, shift)?;
        self.slide_flags(shift, atlas, params);
        for entering in Vec::from_iter(shift.entering(change)).chunks(TILES_PER_COPY) {
            let mut jobs = Vec::new();
            for ([x, y], tile) in entering {
                let start = self.edit_data.push_slices(&[tile.rows.as_flattened()]);
                self.edit_data.push_slices(&tile.payloads.borrow().0);
                jobs.extend([x | y << 16, start, tile.payloads.stored().0]);
            }
            let jobs = self.edit_data.push(jobs);
            self.dispatch_jobs(&PUT_TILES, params, jobs);
            self.encode_if_full()?;
        }
        self.flush()?;
        let flyers = self.move_flyers(change, shift, kept, params)?;
        let (bodies, refused) = self.move_bodies(atlas, change, kept, params);
        let change = Arc::clone(change);
        let fetched = Fetched { change, words, tiles, flyers, bodies, refused };
        Ok(materials.map(|materials| {
            Box::new(move |submission: &Submission| fetched.read(submission, materials)) as _
        }))
    }

    /// The bodies' part in a window's move, once the cells have moved and nothing is waiting. Returns the
    /// cells of those that leave, if they are to be `kept`, and the bodies that cannot enter.
    fn move_bodies(
        &mut self,
        atlas: &mut BodyAtlas,
        change: &Move,
        kept: bool,
        params: Params,
    ) -> (Option<Readback<LeftBodies>>, Vec<ParkedBody>) {
        let (mut table, layout) = (atlas.table.clone(), self.engine.sizes.layout);
        let Crossing { left, entered, refused, touched } = table.cross(change, layout);
        let plan = table.restamp(&touched, layout);
        let leaving = || left.iter().map(|slot| slot.index);
        let cells = kept.then(|| self.engine.copy_cells(&mut self.submission, atlas, left.iter()));
        atlas.table = table;
        leaving().for_each(|index| atlas.free(index));
        let words = self.engine.words();
        self.post(|write| {
            for (slot, parked) in entered {
                atlas.allocate(&slot, &parked.cells, words, write);
            }
            let gone = leaving().filter(|&index| atlas.table.at(index).is_none());
            gone.chain(atlas.table.iter().map(|slot| slot.index))
                .for_each(|index| atlas.post(index, write));
        });
        let jobs = self.push_plan(&plan);
        self.dispatch_jobs(&STAMP, params, jobs);
        (cells, refused)
    }

    fn slide_cells(&mut self, origin: CellPos, shift: Shift) -> Result<()> {
        let (sizes, buffers) = (self.engine.sizes, &mut self.engine.buffers);
        buffers.reserve(Packet, SCRATCH_BYTES);
        for held in buffers.cells.iter().chain([(Lookouts, buffers.get(Lookouts))]) {
            slide(self.submission.encoder, held, buffers.get(Packet), sizes.layout, shift);
        }
        // The last tick's fuses are put out by the tiles that they woke, which are now elsewhere.
        let fuses = [sizes.fuses, sizes.listeners - sizes.fuses].map(|words| 4 * u64::from(words));
        self.submission.encoder.clear_buffer(buffers.get(Flags), fuses[0], Some(fuses[1]));
        let words = origin_words(origin);
        self.submission.send(bytemuck::cast_slice(&words), buffers.get(Sizes))?;
        let end = 4 * u64::from(sizes.layout.strip_words());
        self.submission.send_to(bytemuck::cast_slice(&words), buffers.get(Strips), end)
    }

    fn slide_flags(&mut self, shift: Shift, atlas: &BodyAtlas, params: Params) {
        // The grids come first in the flags.
        let (words, buffers) = (self.engine.sizes.lost, &mut self.engine.buffers);
        buffers.reserve(Packet, 4 * u64::from(words));
        self.submission.encoder.copy_buffer_to_buffer(
            buffers.get(Flags),
            0,
            buffers.get(Packet),
            0,
            4 * u64::from(words),
        );
        let (calm, span) = (shift.calm().in_units_of(TILE), atlas.table.span() as i32);
        let job =
            [shift.by.x, shift.by.y, calm.x, calm.y, calm.columns().end, calm.rows().end, span];
        let first_job = self.edit_data.push(job.map(|number| number as u32)).start;
        let groups = words.max(span as u32).div_ceil(THREADS_PER_GROUP);
        self.dispatch(&SLIDE_FLAGS, Params { first_job, ..params }, groups);
    }

    fn move_flyers(
        &mut self,
        change: &Move,
        shift: Shift,
        kept: bool,
        params: Params,
    ) -> Result<Vec<StagingRange>> {
        if !self.needs.flight {
            return Ok(Vec::new());
        }
        // The number of flyers that will leave is not known here, so the packet has room for all.
        let (record, records) = (4 * u64::from(FLYER_WORDS), 1 + u64::from(params.budget));
        self.engine.buffers.reserve(Packet, record * records);
        self.clear(Packet, record);
        let offered = shift.offered(change, params.budget);
        let (count, at) =
            (offered.len() as u32, 4 * u64::from(self.engine.sizes.ledger.band_counts));
        self.submission.send_to(bytemuck::bytes_of(&count), self.engine.buffers.get(Ledger), at)?;

        let first_job = self.edit_data.push([shift.by.x as u32, shift.by.y as u32]).start;
        self.dispatch(&TAKE_FLYERS, Params { first_job, ..params }, 0);
        // As for a launch, this hands out slots and names.
        self.dispatch(&ALLOT, params, 0);
        let first_job = self.edit_data.push_slices(&[bytemuck::cast_slice(offered)]);
        self.dispatch(
            &PUT_FLYERS,
            Params { first_job, ..params },
            count.div_ceil(THREADS_PER_GROUP),
        );
        self.flush()?;

        let fetch = |first: u64| {
            let bytes = record * (records - first).min(FLYERS_PER_COPY);
            self.submission.fetch_with(bytes, |encoder, to, offset| {
                encoder.copy_buffer_to_buffer(
                    self.engine.buffers.get(Packet),
                    record * first,
                    to,
                    offset,
                    bytes,
                );
            })
        };
        Ok((0..if kept { records } else { 0 })
            .step_by(FLYERS_PER_COPY as usize)
            .map(fetch)
            .collect())
    }
}
