//! Which part of a world is shown, and how large.

use crate::error::check_range;
use crate::{CellPos, Rect, Result};

/// A view of a world. World points are in cells, and screen points in pixels from the viewport's
/// top left corner; y runs downward in both.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The world point in the middle of the viewport. In a camera that is [`exact`](Self::exact), it
    /// counts from the cell that was in the middle at first.
    pub center: [f32; 2],
    /// The zoom, from 1/4096 to 4096.
    pub pixels_per_cell: f32,
    /// The width and height in pixels of the render pass's viewport, by default its whole target.
    pub viewport: [u32; 2],
    /// The cell that `center` counts from.
    anchor: CellPos,
}

impl Camera {
    const MOST_ZOOM: f32 = 4096.0;

    /// A camera from its three fields.
    pub const fn new(center: [f32; 2], pixels_per_cell: f32, viewport: [u32; 2]) -> Self {
        Self { center, pixels_per_cell, viewport, anchor: CellPos::new(0, 0) }
    }

    /// A camera anywhere on an endless plane, where an `f32` would be too coarse for its centre.
    pub fn exact(center: [f64; 2], pixels_per_cell: f32, viewport: [u32; 2]) -> Self {
        let anchor = CellPos::new(center[0] as i32, center[1] as i32);
        let center = [0, 1].map(|i| (center[i] - anchor.to_point()[i]) as f32);
        Self { center, pixels_per_cell, viewport, anchor }
    }

    /// The closest camera that shows all of `area`. It is [`exact`](Self::exact) if it has to be.
    pub fn fit(area: Rect, viewport: [u32; 2]) -> Self {
        let size = [area.width, area.height].map(|cells| cells.max(1) as f32);
        let far = area.x.unsigned_abs().max(area.y.unsigned_abs()) > 1 << 22;
        let anchor = if far { area.corner() } else { CellPos::default() };
        let area = area.counted_from(anchor);
        let center = [area.x as f32 + size[0] / 2.0, area.y as f32 + size[1] / 2.0];
        let zoom = (viewport[0] as f32 / size[0]).min(viewport[1] as f32 / size[1]);
        let pixels_per_cell = zoom.clamp(Self::MOST_ZOOM.recip(), Self::MOST_ZOOM);
        Self { center, pixels_per_cell, viewport, anchor }
    }

    /// The world point under a screen point. [`CellPos::containing`] gives its cell.
    pub fn to_world(&self, screen: [f32; 2]) -> [f32; 2] {
        self.to_world_exact(screen).map(|along| along as f32)
    }

    /// [`to_world`](Self::to_world) for points of any size.
    pub fn to_world_exact(&self, screen: [f32; 2]) -> [f64; 2] {
        [0, 1].map(|i| self.anchor.to_point()[i] + f64::from(self.near_point(screen)[i]))
    }

    /// The same, counted from the anchor.
    fn near_point(&self, screen: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|i| {
            self.center[i] + (screen[i] - self.viewport[i] as f32 / 2.0) / self.pixels_per_cell
        })
    }

    /// The screen point at which a world point is drawn.
    pub fn to_screen(&self, world: [f32; 2]) -> [f32; 2] {
        self.to_screen_exact(world.map(f64::from))
    }

    /// [`to_screen`](Self::to_screen) for points of any size.
    pub fn to_screen_exact(&self, world: [f64; 2]) -> [f32; 2] {
        [0, 1].map(|i| {
            let near = (world[i] - self.anchor.to_point()[i]) as f32;
            (near - self.center[i]) * self.pixels_per_cell + self.viewport[i] as f32 / 2.0
        })
    }

    /// Changes the zoom, keeping the same world point under `screen`.
    pub fn zoom_about(&mut self, screen: [f32; 2], pixels_per_cell: f32) {
        let before = self.near_point(screen);
        self.pixels_per_cell = pixels_per_cell;
        let after = self.near_point(screen);
        self.center = [0, 1].map(|i| self.center[i] + before[i] - after[i]);
    }

    /// The cells that are at least partly in view, those outside the world included.
    pub fn visible(&self) -> Rect {
        let [x, y] = self.to_world_exact([0.0; 2]).map(|v| v.floor() as i32);
        let [right, bottom] = self.to_world_exact(self.viewport.map(|v| v as f32)).map(f64::ceil);
        Rect::new(x, y, x.abs_diff(right as i32), y.abs_diff(bottom as i32))
    }

    /// Its centre, counted from some cell.
    pub(super) fn center_from(&self, corner: CellPos) -> [f64; 2] {
        [0, 1].map(|i| self.anchor.to_point()[i] - corner.to_point()[i] + f64::from(self.center[i]))
    }

    pub(super) fn check(&self) -> Result<()> {
        CellPos::containing(self.center)?;
        let zooms = Self::MOST_ZOOM.recip()..=Self::MOST_ZOOM;
        check_range("pixels_per_cell", self.pixels_per_cell, zooms)
    }
}
