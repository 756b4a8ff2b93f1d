//! The heat of the cells, in a save.

use super::colors::filled;
use crate::Bitmap;
use crate::base::codec::bytes::{Decoded, Reader, Writer};
use crate::base::heat::Heat;

/// Writes nothing for a world without heat, or without cells.
pub fn put(bitmap: &Bitmap, out: &mut Writer) {
    let planes = &bitmap.storage.planes;
    for (x, y) in planes.block_rows().take_while(|_| planes.has_heat()) {
        filled(bitmap, x, y).fold(&mut *out, |out, x| out.put(&planes.heat(x, y).0));
    }
}

/// For a bitmap that has its cells.
pub fn get(bitmap: &mut Bitmap, from: &mut Reader<'_>) -> Decoded<()> {
    bitmap.storage.planes.provide_heat();
    for (x, y) in bitmap.storage.planes.block_rows() {
        for x in filled(bitmap, x, y) {
            bitmap.storage.planes.set_heat(x, y, Heat(from.get()?));
        }
    }
    Ok(())
}
