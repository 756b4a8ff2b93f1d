//! The colours that cells have of their own.

use super::Storage;
use super::planes::Planes;
use crate::MaterialId;
use crate::base::color::Color;
use crate::layout::ones;
use crate::layout::payload::{COLOR, WordSet};

impl Planes {
    #[inline(always)]
    pub fn is_colored(&self) -> bool {
        !self.payloads[COLOR].is_empty()
    }

    pub fn provide_colors(&mut self) {
        self.provide(WordSet::default().with(COLOR, true));
    }

    /// The colour of a cell, which must be in the world.
    #[inline(always)]
    pub fn color(&self, x: i32, y: i32) -> Color {
        self.payloads.get(self.index.cell(x, y), false)[COLOR]
    }

    /// Sets a cell's colour. The world must already store colours.
    #[inline(always)]
    pub fn set_color(&mut self, x: i32, y: i32, color: Color) {
        self.payloads[COLOR][self.index.cell(x, y)] = color;
    }
}

impl Storage {
    /// Colours some `cells` of a block row, which have just been made of `material`.
    pub(crate) fn dye(&mut self, x: i32, y: i32, cells: u32, material: MaterialId) {
        if let Some(texture) = &self.rules.textures[usize::from(material.0)] {
            for x in ones(cells).map(|bit| x + bit as i32) {
                let [column, row] = self.grid.origin().plus(x, y);
                self.planes.set_color(x, y, texture.at(column, row));
            }
        }
    }
}
