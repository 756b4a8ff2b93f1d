//! Which part of a world is shown, and how large.

use crate::base::error::check_range;
use crate::{CellPos, Rect, Result};

/// A view of a world. World points are in cells, and screen points in pixels from the viewport's
/// top left corner; y runs downward in both.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The world point in the middle of the viewport.
    pub center: [f64; 2],
    /// The zoom, from 1/4096 to 4096.
    pub pixels_per_cell: f32,
    /// The width and height in pixels of the render pass's viewport, by default its whole target.
    pub viewport: [u32; 2],
}

impl Camera {
    const MOST_ZOOM: f32 = 4096.0;

    /// A camera from its three fields.
    pub const fn new(center: [f64; 2], pixels_per_cell: f32, viewport: [u32; 2]) -> Self {
        Self { center, pixels_per_cell, viewport }
    }

    /// The closest camera that shows all of `area`.
    pub fn fit(area: Rect, viewport: [u32; 2]) -> Self {
        let (corner, size) = (area.corner().to_point(), [area.width.max(1), area.height.max(1)]);
        let center = [0, 1].map(|i| corner[i] + f64::from(size[i]) / 2.0);
        let zoom = (viewport[0] as f32 / size[0] as f32).min(viewport[1] as f32 / size[1] as f32);
        Self::new(center, zoom.clamp(Self::MOST_ZOOM.recip(), Self::MOST_ZOOM), viewport)
    }

    /// The world point under a screen point. [`CellPos::containing`] gives its cell.
    pub fn to_world(&self, screen: [f32; 2]) -> [f64; 2] {
        [0, 1].map(|i| {
            let from_middle = f64::from(screen[i]) - f64::from(self.viewport[i]) / 2.0;
            self.center[i] + from_middle / f64::from(self.pixels_per_cell)
        })
    }

    /// The screen point at which a world point is drawn.
    pub fn to_screen(&self, world: [f64; 2]) -> [f32; 2] {
        [0, 1].map(|i| {
            let from_middle = (world[i] - self.center[i]) * f64::from(self.pixels_per_cell);
            (from_middle + f64::from(self.viewport[i]) / 2.0) as f32
        })
    }

    /// Changes the zoom, keeping the same world point under `screen`.
    pub fn zoom_about(&mut self, screen: [f32; 2], pixels_per_cell: f32) {
        let before = self.to_world(screen);
        self.pixels_per_cell = pixels_per_cell;
        let after = self.to_world(screen);
        self.center = [0, 1].map(|i| self.center[i] + before[i] - after[i]);
    }

    /// The cells that are at least partly in view, those outside the world included.
    pub fn visible(&self) -> Rect {
        let [x, y] = self.to_world([0.0; 2]).map(|v| v.floor() as i32);
        let [right, bottom] = self.to_world(self.viewport.map(|v| v as f32)).map(f64::ceil);
        Rect::new(x, y, x.abs_diff(right as i32), y.abs_diff(bottom as i32))
    }

    /// Its centre, counted from some cell.
    pub(super) fn center_from(&self, corner: CellPos) -> [f64; 2] {
        [0, 1].map(|i| self.center[i] - corner.to_point()[i])
    }

    pub(super) fn check(&self) -> Result<()> {
        CellPos::containing(self.center)?;
        let zooms = Self::MOST_ZOOM.recip()..=Self::MOST_ZOOM;
        check_range("pixels_per_cell", self.pixels_per_cell, zooms)
    }
}
