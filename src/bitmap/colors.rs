//! The colours that cells have of their own.

use super::Bitmap;
use super::planes::Planes;
use crate::edit::Stroke;
use crate::layout::{Color, TILE, color_of, color_word, ones};
use crate::payload::{COLOR, WordSet};
use crate::{CellPos, MaterialId};

impl Planes {
    #[inline(always)]
    pub fn is_colored(&self) -> bool {
        !self.payloads[COLOR].is_empty()
    }

    pub fn provide_colors(&mut self) {
        self.provide(WordSet::default().with(COLOR, true));
    }

    /// Of a cell in the world.
    #[inline(always)]
    pub fn color(&self, x: i32, y: i32) -> Color {
        self.payloads.get(self.index.cell(x, y), false)[COLOR]
    }

    /// In a world with colours.
    #[inline(always)]
    pub fn set_color(&mut self, x: i32, y: i32, color: Color) {
        self.payloads[COLOR][self.index.cell(x, y)] = color;
    }
}

impl Bitmap {
    /// A cell's own [colour](crate::Cell::color), if it has one.
    pub fn color(&self, at: impl Into<CellPos>) -> Option<[u8; 3]> {
        let at = self.stored_at(at.into())?;
        color_of(self.planes.color(at.x, at.y))
    }

    /// Gives each cell that is not air the colour that `art` has for its place, if it has one.
    pub fn color_cells(&mut self, mut art: impl FnMut(CellPos) -> Option<[u8; 3]>) {
        self.planes.provide_colors();
        for at in self.layout().bounds().cells() {
            let filled = self.planes.material(at) != MaterialId::AIR;
            if let Some(color) = art(self.in_plane(at)).filter(|_| filled) {
                self.planes.set_color(at.x, at.y, color_word(Some(color)));
            }
        }
        self.repaint_all();
        let tiles = self.layout().bounds().in_units_of(TILE).cells();
        self.harvest(tiles.map(|tile| (tile.x as u32, tile.y as u32)));
    }

    pub(crate) fn repaint_all(&self) {
        self.flags.visual.set_all();
    }

    /// Colours some `cells` of a block row, which have just been made of `material`.
    pub(crate) fn dye(&mut self, x: i32, y: i32, cells: u32, material: MaterialId) {
        if let Some(texture) = &self.rules.textures[usize::from(material.0)] {
            for x in ones(cells).map(|bit| x + bit as i32) {
                let [column, row] = self.grid.origin().plus(x, y);
                self.planes.set_color(x, y, texture.at(column, row));
            }
        }
    }

    /// Gives a stroke's colours, where it has any, to some `cells` of a block row that are not air. It
    /// wakes nothing, so that a colour cannot even disturb a body.
    pub(super) fn stain(&mut self, stroke: &Stroke, x: i32, y: i32, cells: u32) {
        for x in ones(if self.planes.is_colored() { cells } else { 0 }).map(|bit| x + bit as i32) {
            let color = stroke.color_at(x, y);
            if color != 0 && color != self.planes.color(x, y) {
                self.planes.set_color(x, y, color);
                self.flags.repaint(x, y, 1);
                self.flags.touch(x, y);
            }
        }
    }
}
