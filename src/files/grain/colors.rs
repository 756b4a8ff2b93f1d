//! The colours of cells, stamps and textures, in a save.

use crate::base::codec::bytes::{Decoded, Field, Reader, Writer};
use crate::base::color::{Color, color_of, color_word};
use crate::layout::ones;
use crate::rules::traits::empty;
use crate::{Bitmap, Texture};

pub fn put_color(color: Color, out: &mut Writer) {
    out.put(&color_of(color));
}

pub fn get_color(from: &mut Reader<'_>) -> Decoded<Color> {
    from.get().map(color_word)
}

/// The places in a block row that are not air.
pub fn filled(bitmap: &Bitmap, x: i32, y: i32) -> impl Iterator<Item = i32> + use<> {
    ones(!empty(&bitmap.storage.planes.ids(x, y))).map(move |bit| x + bit as i32)
}

/// Writes nothing for a world without colours, or without cells.
pub fn put(bitmap: &Bitmap, out: &mut Writer) {
    for (x, y) in
        bitmap.storage.planes.block_rows().take_while(|_| bitmap.storage.planes.is_colored())
    {
        filled(bitmap, x, y).for_each(|x| put_color(bitmap.storage.planes.color(x, y), out));
    }
}

/// For a bitmap that has its cells.
pub fn get(bitmap: &mut Bitmap, from: &mut Reader<'_>) -> Decoded<()> {
    bitmap.storage.planes.provide_colors();
    for (x, y) in bitmap.storage.planes.block_rows() {
        for x in filled(bitmap, x, y) {
            bitmap.storage.planes.set_color(x, y, get_color(from)?);
        }
    }
    Ok(())
}

impl Field for Texture {
    fn put(&self, out: &mut Writer) {
        out.put(&self.size);
        self.colors.iter().for_each(|&color| put_color(color, out));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let size: [u32; 2] = from.get()?;
        Self::check_size(size)?;
        Ok(Self { size, colors: from.several((size[0] * size[1]) as usize, get_color)?.into() })
    }
}
