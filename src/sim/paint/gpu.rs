//! Packs strokes for `shaders/sim/paint/apply.wgsl`.
//!
//! A job is three words: a tile, and the start and end of its strokes. A stroke is two: where its
//! [`PackedBrush`] is, and where its 32 rows of mask are.

use super::stroke::{Blast, Force, Mode, Stroke};
use crate::base::limits::MAX_MEASURED_SIDE;
use crate::engine::feature::{Feature, constants};
use crate::engine::gpu::edit_data::{COUNTERS, EditData};
use crate::engine::pass::{Buffer, Kernel, Scope, kernel};
use bytemuck::{Pod, Zeroable};
use std::mem::offset_of;

pub const PAINT: Feature =
    Feature { constants: wgsl_constants, kernels: |_| vec![&EDIT, &MEASURE], ..Feature::NONE };

/// Its twin is `Storage::apply_stroke`.
pub static EDIT: Kernel =
    kernel!("edit" in "sim/paint/apply", Scope::Step).reads(&[Buffer::Edits]).writes(EDITED);
pub static MEASURE: Kernel =
    kernel!("measure" in "sim/paint/measure", Scope::Step).reads(&[Buffer::Edits]).writes(EDITED);
const EDITED: &[Buffer] = &[Buffer::Strips, Buffer::Payloads, Buffer::Flags, Buffer::Removed];

/// Strokes in one dispatch. It keeps a count of mass within 32 bits, and a thread's loops within
/// the 65,535 iterations after which llvmpipe ends them.
pub const STROKES_PER_DISPATCH: usize = 512;
pub const NO_REPORT: u32 = u32::MAX;
const NO_TEMPERATURE: i32 = i32::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedBrush {
    pub mode: u32,
    pub material: u32,
    pub mass: u32,
    pub fill: u32,
    pub key: u32,
    /// Where the counters of the brush's report start, or `NO_REPORT`.
    pub report: u32,
    pub replaces: [u32; 8],
    pub color: u32,
    /// Where the colours of the tile's cells are, or `u32::MAX` if all take `color`.
    pub colors: u32,
    /// `NO_TEMPERATURE` if it has none.
    pub temperature: i32,
    pub limit: u32,
    /// The throw for every cell. It is zero for a blast, which uses the fields below instead.
    pub throw: u32,
    pub center: [i32; 2],
    pub radius: i32,
    pub power: u32,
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
                temperature: brush.temperature.unwrap_or(NO_TEMPERATURE),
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
        // The sort is stable, so that each tile's strokes stay in order.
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
}

/// The numbers that the shaders share with their twins.
fn wgsl_constants() -> String {
    [
        constants!("u": NO_REPORT, MAX_MEASURED_SIDE),
        constants!("u": MODE_PAINT = Mode::Paint, MODE_PAINT_MASS = Mode::PaintMass),
        constants!("u": MODE_SET_MASS = Mode::SetMass, MODE_WAKE = Mode::Wake),
        constants!("u": MODE_FORCE = Mode::Force, MODE_STAIN = Mode::Stain, MODE_TAKE = Mode::Take),
        constants!("u": BRUSH_THROW = offset_of!(PackedBrush, throw) / 4),
        constants!("u": BRUSH_CENTER = offset_of!(PackedBrush, center) / 4),
        constants!("u": BRUSH_RADIUS = offset_of!(PackedBrush, radius) / 4),
        constants!("u": BRUSH_POWER = offset_of!(PackedBrush, power) / 4),
        constants!("u": BRUSH_MODE = offset_of!(PackedBrush, mode) / 4),
        constants!("u": BRUSH_MATERIAL = offset_of!(PackedBrush, material) / 4),
        constants!("u": BRUSH_MASS = offset_of!(PackedBrush, mass) / 4),
        constants!("u": BRUSH_FILL = offset_of!(PackedBrush, fill) / 4),
        constants!("u": BRUSH_KEY = offset_of!(PackedBrush, key) / 4),
        constants!("u": BRUSH_REPORT = offset_of!(PackedBrush, report) / 4),
        constants!("u": BRUSH_REPLACES = offset_of!(PackedBrush, replaces) / 4),
        constants!("u": BRUSH_COLOR = offset_of!(PackedBrush, color) / 4),
        constants!("u": BRUSH_COLORS = offset_of!(PackedBrush, colors) / 4),
        constants!("u": BRUSH_TEMPERATURE = offset_of!(PackedBrush, temperature) / 4),
        constants!("u": MODE_HEAT = Mode::Heat, NO_TEMPERATURE),
        constants!("u": BRUSH_LIMIT = offset_of!(PackedBrush, limit) / 4),
    ]
    .concat()
}
