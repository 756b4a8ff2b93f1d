//! Pictures that colour cells: a level's art, and a material's texture.

use super::{FileError, pixels};
use crate::base::color::{Color, color_of, color_word};
use crate::{Bitmap, Grid, Texture};
use std::path::Path;

/// Gives each cell of `bitmap` that is not air the [colour](crate::Cell::color) of its pixel in a PNG,
/// unless that is less than half opaque. `name` stands for the picture in messages.
///
/// # Errors
/// If it is damaged, or of another size than the world, which is then unchanged.
pub fn parse_art(bytes: &[u8], name: &Path, bitmap: &mut Bitmap) -> Result<(), FileError> {
    Art::decode(bytes, name, bitmap.grid()).map(|art| art.draw(bitmap))
}

/// Reads a PNG as a material's texture. `name` stands for it in messages.
///
/// # Errors
/// If it is damaged, or larger than a texture may be.
pub fn parse_texture(bytes: &[u8], name: &Path) -> Result<Texture, FileError> {
    let admit =
        |size| Texture::check_size(size).map_err(|error| format!("it is too large: {error}"));
    let (size, colors) = pixels::decode(bytes, name, admit, |pixel, _| color_word(pixel))?;
    Ok(Texture { size, colors: colors.into() })
}

/// A colour for each cell of a world, in row-major order.
pub(super) struct Art(Vec<Color>);

impl Art {
    pub fn decode(bytes: &[u8], name: &Path, grid: Grid) -> Result<Self, FileError> {
        let (width, height) = (grid.width(), grid.height());
        let admit = |[across, down]: [u32; 2]| match (across, down) == (width, height) {
            true => Ok(()),
            false => Err(format!(
                "its size is {across}×{down}, but must be the world's, {width}×{height}"
            )),
        };
        Ok(Self(pixels::decode(bytes, name, admit, |pixel, _| color_word(pixel))?.1))
    }

    pub fn draw(&self, bitmap: &mut Bitmap) {
        let (width, origin) = (bitmap.grid().width() as i32, bitmap.grid().origin());
        bitmap.color_cells(|at| {
            color_of(self.0[((at.y - origin.y) * width + (at.x - origin.x)) as usize])
        });
    }
}
