//! The cells of a map or a picture.

use crate::base::color::color_of;
use crate::storage::rows;
use crate::{Bitmap, Cell, MaterialId};

/// A level's materials, before they are placed in a world that may be larger.
pub struct Level {
    pub width: u32,
    pub height: u32,
    /// Registered ids, in row-major order.
    pub ids: Vec<u8>,
}

impl Level {
    /// Writes it at the top left of an empty bitmap that it fits in.
    pub fn draw(&self, bitmap: &mut Bitmap) {
        let mut row = Vec::new();
        for (y, ids) in (0..).zip(self.ids.chunks(self.width as usize)) {
            row.clear();
            row.extend((0..).zip(ids).map(|(x, &id)| {
                let color = color_of(bitmap.storage.rules.dye(id.into(), x, y as i32));
                Cell { color, ..Cell::fresh(MaterialId(id)) }
            }));
            rows::write(&mut bitmap.storage, y, &row);
        }
    }
}
