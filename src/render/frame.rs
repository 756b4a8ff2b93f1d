//! Works out which texels and panels a camera needs. `shaders/render/common.wgsl` defines both.

use super::Camera;
use crate::Grid;
use bytemuck::{Pod, Zeroable};

/// Texels along the side of a zone.
pub const ZONE: u32 = 4;
/// How far the light of a glowing cell, or of the daylit air, goes, in cells.
pub const GLOW_REACH: u32 = 96;
/// Texels along the side of a panel.
pub const PANEL: u32 = 32;
/// How many panels away a cell can show. Light goes less than four, and then less than one into the face of a solid.
pub const PANEL_REACH: u32 = 5;
/// The rows of texels through which one thread follows a ray of daylight.
pub const RAY_PIECE: u32 = 256;
/// The slots beside those that the texels would fill: one since they may start anywhere, and the margins.
const SPARE_SLOTS: u32 = 1 + 2 * PANEL_REACH;

// Bits of `Frame::flags`.
pub const TRANSPARENT_AIR: u32 = 1;
pub const LINEAR_TARGET: u32 = 2;
pub const COLORED: u32 = 4;
pub const BODIES: u32 = 8;
pub const WINDOW: u32 = 16;
pub const HAS_HEAT: u32 = 32;
pub const HEAT_VIEW: u32 = 64;
pub const HORIZON: u32 = 128;

/// The shader's `Frame`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    pub first_texel: [i32; 2],
    pub slots: [u32; 2],
    pub texels: [f32; 2],
    pub viewport: [f32; 2],
    pub corner: [f32; 2],
    pub world_end: [f32; 2],
    pub origin: [i32; 2],
    pub texels_per_pixel: f32,
    pub step: u32,
    pub tick: u32,
    pub flags: u32,
    pub edition: u32,
    pub sources: u32,
    pub horizon: i32,
    pub daylight: f32,
    pub least_light: f32,
    padding: u32,
}

impl Frame {
    /// The frame for a checked camera, in textures of at most `max_side`. `None` if no cell is in
    /// view. It has the fewest slots that will do.
    pub fn new(grid: Grid, camera: &Camera, max_side: u32, tick: u64, flags: u32) -> Option<Self> {
        let world = [grid.width(), grid.height()].map(f64::from);
        let (zoom, viewport) = (f64::from(camera.pixels_per_cell), camera.viewport.map(f64::from));
        let center = camera.center_from(grid.origin());
        let corner = [0, 1].map(|i| center[i] - viewport[i] / 2.0 / zoom);
        let low = corner.map(|v| v.max(0.0));
        let high = [0, 1].map(|i| (corner[i] + viewport[i] / zoom).min(world[i]));
        if high[0] <= low[0] || high[1] <= low[1] {
            return None;
        }
        // A texel is never smaller than a pixel, so that a pixel overlaps at most two each way.
        let longest = (high[0] - low[0]).max(high[1] - low[1]);
        let most_texels = (max_side / PANEL).saturating_sub(SPARE_SLOTS).max(1) * PANEL;
        let least_step = zoom.recip().max(longest / f64::from(most_texels - 3));
        let step = (least_step.ceil() as u32).next_power_of_two();
        let side = f64::from(step);
        // One more, because a partly full cell shows the one above it.
        let first = low.map(|v| ((v / side).floor() - 1.0).max(0.0));
        let texels = [0, 1].map(|i| ((high[i] / side).ceil() - first[i]) as u32);
        Some(Self {
            first_texel: first.map(|v| v as i32),
            slots: texels.map(|texels| texels.div_ceil(PANEL) + SPARE_SLOTS),
            texels: texels.map(|texels| texels as f32),
            viewport: viewport.map(|v| v as f32),
            corner: [0, 1].map(|i| (corner[i] / side - first[i]) as f32),
            world_end: [0, 1].map(|i| (world[i] / side - first[i]) as f32),
            origin: grid.origin().plus(0, 0),
            texels_per_pixel: (zoom * side).recip() as f32,
            step,
            // Few enough bits for an f32 to animate smoothly.
            tick: (tick % (1 << 16)) as u32,
            flags: flags | (WINDOW * u32::from(grid.is_window())),
            ..Self::zeroed()
        })
    }

    /// The panels in use: the first, and the one after the last.
    fn panels(&self) -> [[i32; 2]; 2] {
        let [panel, reach] = [PANEL, PANEL_REACH].map(|n| n as i32);
        let last = [0, 1].map(|i| self.first_texel[i] + self.texels[i] as i32 - 1);
        [self.first_texel.map(|v| v / panel - reach), last.map(|v| v / panel + reach + 1)]
    }

    /// The cells of the panels in use, counted from the world's corner: the first, and the one after the last.
    pub fn cells(&self) -> [[f64; 2]; 2] {
        self.panels().map(|corner| corner.map(|v| f64::from(v) * f64::from(PANEL * self.step)))
    }

    /// The workgroups of `cast_daylight`, in a world of this height.
    pub fn ray_groups(&self, height: u32) -> [u32; 3] {
        let [first, end] = self.panels();
        let rows = (end[1] as u32 * PANEL).min(height.div_ceil(self.step));
        [ray_groups([0, 1].map(|i| end[i].abs_diff(first[i]))), 3, rows.div_ceil(RAY_PIECE)]
    }
}

/// How many groups of 64 rays of daylight it takes to cross so many panels in one direction.
pub fn ray_groups([across, down]: [u32; 2]) -> u32 {
    ((across + down.div_ceil(2)) * PANEL / ZONE + 2).div_ceil(64)
}
