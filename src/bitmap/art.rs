//! What a game can set and read about the colours that cells have of their own.

use crate::base::color::{color_of, color_word};
use crate::layout::TILE;
use crate::{Bitmap, CellPos, MaterialId};

impl Bitmap {
    /// A cell's own [colour](crate::Cell::color), if it has one.
    pub fn color(&self, at: impl Into<CellPos>) -> Option<[u8; 3]> {
        let at = self.storage.stored_at(at.into())?;
        color_of(self.storage.planes.color(at.x, at.y))
    }

    /// Gives each cell that is not air the colour that `art` has for its place, if it has one.
    pub fn color_cells(&mut self, mut art: impl FnMut(CellPos) -> Option<[u8; 3]>) {
        self.storage.planes.provide_colors();
        for at in self.layout().bounds().cells() {
            let filled = self.storage.planes.material(at) != MaterialId::AIR;
            if let Some(color) = art(self.storage.in_plane(at)).filter(|_| filled) {
                self.storage.planes.set_color(at.x, at.y, color_word(Some(color)));
            }
        }
        self.storage.repaint_all();
        let tiles = self.layout().bounds().in_units_of(TILE).cells();
        self.bodies.harvest(&self.storage, tiles.map(|tile| (tile.x as u32, tile.y as u32)));
    }
}
