//! Packs strokes for `shaders/bitmap/apply.wgsl`, and unpacks what they removed and wrote.
//!
//! A job is three words: a tile, and the start and end of its strokes. A stroke is two: where its
//! [`PackedBrush`] is, and where its 32 rows of mask are.

use super::{Parcel, Trip};
use crate::Result;
use crate::bitmap::blast::Blast;
use crate::cell::{Tally, Turnover};
use crate::edit::{Force, Stroke};
use crate::passes::{Buffer, Kernel, Scope, kernel};
use bytemuck::{Pod, Zeroable};
use std::collections::HashMap;

/// Its twin is `Bitmap::apply_stroke`.
pub static EDIT: Kernel =
    kernel!("edit" in "bitmap/apply", Scope::Step).reads(&[Buffer::Edits]).writes(EDITED);
pub static MEASURE: Kernel =
    kernel!("measure" in "bitmap/measure", Scope::Step).reads(&[Buffer::Edits]).writes(EDITED);
const EDITED: &[Buffer] = &[Buffer::Strips, Buffer::Payloads, Buffer::Flags, Buffer::Removed];

pub static EDIT_FLYERS: Kernel =
    kernel!("edit_flyers" in "bitmap/apply_flyers", Scope::List(Buffer::Airborne))
        .reads(&[Buffer::Edits, Buffer::Strips])
        .writes(&[Buffer::Flyers, Buffer::Ledger, Buffer::Removed]);
pub static AIM: Kernel = kernel!("aim" in "bitmap/aim", Scope::Step)
    .reads(&[Buffer::Edits, Buffer::Strips, Buffer::Owners])
    .writes(&[Buffer::Flags, Buffer::Ledger, Buffer::Marks, Buffer::Tallies, Buffer::Removed]);

/// Strokes in one dispatch. It keeps a count of mass within 32 bits, and a thread's loops within
/// the 65,535 iterations after which llvmpipe ends them.
pub const STROKES_PER_DISPATCH: usize = 512;
pub const NO_REPORT: u32 = u32::MAX;
/// For each material in a report.
const COUNTERS: usize = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedBrush {
    pub mode: u32,
    pub material: u32,
    pub mass: u32,
    pub fill: u32,
    pub key: u32,
    /// Where its counters start.
    pub report: u32,
    pub replaces: [u32; 8],
    pub color: u32,
    /// Where those of its tile are, or `u32::MAX` if it has only the one.
    pub colors: u32,
    pub limit: u32,
    /// Zero for a blast, which has the rest instead.
    pub throw: u32,
    pub center: [i32; 2],
    pub radius: i32,
    pub power: u32,
}

/// The data of some edit dispatches.
#[derive(Default)]
pub struct EditData {
    pub words: Vec<u32>,
    /// Where each brush and mask is, since most repeat.
    known: HashMap<Vec<u32>, u32>,
    /// The number of the report behind each set of counters.
    pub reports: Vec<usize>,
}

impl EditData {
    /// Adds one dispatch, and returns where its jobs start and how many there are.
    pub fn add(&mut self, strokes: &[(Stroke, Option<usize>)], materials: usize) -> (u32, u32) {
        let earlier_reports = self.reports.len();
        let mut packed = Vec::with_capacity(strokes.len());
        for (Stroke { tile, brush, rows, colors }, report) in strokes {
            let report = report.map_or(NO_REPORT, |report| {
                if self.reports[earlier_reports..].last() != Some(&report) {
                    self.reports.push(report);
                }
                ((self.reports.len() - 1) * COUNTERS * materials) as u32
            });
            let (throw, Blast { center, radius, power }) = match brush.force {
                Some(Force::Blast(blast)) => (0, blast),
                Some(Force::Throw(throw)) => (throw.0, Blast::default()),
                None => Default::default(),
            };
            let brush = PackedBrush {
                mode: brush.mode as u32,
                material: brush.material.0.into(),
                mass: brush.mass.0.into(),
                fill: brush.fill,
                key: brush.key,
                report,
                replaces: brush.replaces.0,
                color: brush.color,
                colors: colors.as_ref().map_or(u32::MAX, |colors| self.intern(colors)),
                limit: brush.limit,
                throw,
                center,
                radius,
                power,
            };
            packed.push((
                tile[0] | tile[1] << 16,
                [self.intern(bytemuck::cast_slice(&[brush])), self.intern(rows)],
            ));
        }
        // Stable, so that each tile's strokes stay in order.
        packed.sort_by_key(|&(tile, _)| tile);
        let mut jobs = Vec::new();
        for strokes in packed.chunk_by(|a, b| a.0 == b.0) {
            let start = self.words.len() as u32;
            self.words.extend(strokes.iter().flat_map(|&(_, stroke)| stroke));
            jobs.extend([strokes[0].0, start, self.words.len() as u32]);
        }
        self.words.extend(&jobs);
        ((self.words.len() - jobs.len()) as u32, jobs.len() as u32 / 3)
    }

    /// Adds some words, and returns where they are.
    pub fn push(&mut self, words: impl IntoIterator<Item = u32>) -> std::ops::Range<u32> {
        let start = self.words.len() as u32;
        self.words.extend(words);
        start..self.words.len() as u32
    }

    /// Adds some runs of words, and returns where the first is.
    pub fn push_slices(&mut self, runs: &[&[u32]]) -> u32 {
        let start = self.words.len() as u32;
        runs.iter().for_each(|run| self.words.extend_from_slice(run));
        start
    }

    fn intern(&mut self, words: &[u32]) -> u32 {
        if let Some(&at) = self.known.get(words) {
            return at;
        }
        let at = self.words.len() as u32;
        self.words.extend(words);
        self.known.insert(words.to_vec(), at);
        at
    }

    pub fn counter_words(&self, materials: usize) -> usize {
        self.reports.len() * COUNTERS * materials
    }
}

/// The counters of some reported edits, on their way back.
pub struct Removed {
    pub(super) parcel: Parcel,
    pub(super) reports: Vec<usize>,
    pub(super) materials: usize,
}

impl Removed {
    /// Gives `add` each set of counters, with its report's number. A report may have several.
    pub fn read(&self, trip: &Trip, mut add: impl FnMut(usize, Turnover)) -> Result<()> {
        trip.read(&self.parcel, |words| {
            for (&report, counters) in
                self.reports.iter().zip(words.chunks(COUNTERS * self.materials))
            {
                let (removed, written) = counters.as_chunks().0.split_at(self.materials);
                let [removed, written] = [removed, written]
                    .map(|pairs| Tally(pairs.iter().map(|pair| pair.map(u64::from)).collect()));
                add(report, Turnover { removed, written });
            }
        })
    }
}
