//! The cells in a save: for each row its ids, then the sidecars that those materials have.

use super::bytes::{Decoded, Field, Reader, Writer, invalid, record};
use crate::bitmap::lookouts::Lag;
use crate::layout::STRIP;
use crate::snapshot::rows::{self, Sidecars};
use crate::{Bitmap, Cell, Mass, MaterialId, Side};

record!(Lag { x, y, bits });

pub fn put(bitmap: &Bitmap, out: &mut Writer) {
    let (sidecars, mut row) = (Sidecars::of(bitmap.materials()), Vec::new());
    for y in 0..bitmap.grid().height() {
        rows::read(bitmap, y, &mut row);
        out.0.extend(row.iter().map(|cell| cell.material.0));
        for cell in &row {
            let has = sidecars[usize::from(cell.material.0)];
            if has.flow_source {
                out.0.push(match cell.flow_source {
                    None => 0,
                    Some(Side::Left) => 1,
                    Some(Side::Right) => 2,
                });
            }
            if has.life > 0 {
                out.put(&cell.timer);
            }
            if has.mass {
                out.put(&cell.mass);
            }
        }
    }
    out.list(&bitmap.lagging_lookouts());
}

/// Fills an empty bitmap.
pub fn get(bitmap: &mut Bitmap, from: &mut Reader<'_>) -> Decoded<()> {
    let (width, height) = (bitmap.grid().width(), bitmap.grid().height());
    let (sidecars, mut row) = (Sidecars::of(bitmap.materials()), Vec::new());
    for y in 0..height {
        row.clear();
        row.extend(from.bytes(width as usize)?.iter().map(|&id| Cell::fresh(MaterialId(id))));
        for (x, cell) in row.iter_mut().enumerate() {
            let refuse = |problem| invalid(format!("cell ({x}, {y}) has {problem}"));
            let Some(has) = sidecars.get(usize::from(cell.material.0)) else {
                return refuse("an unregistered material");
            };
            if has.flow_source {
                cell.flow_source = match from.get::<u8>()? {
                    0 => None,
                    1 => Some(Side::Left),
                    2 => Some(Side::Right),
                    _ => return refuse("an unknown flow source"),
                };
            }
            if has.life > 0 {
                cell.timer = from.get()?;
                if cell.timer >= has.life {
                    return refuse("a timer past its material's life");
                }
            }
            if has.mass {
                cell.mass = from.get()?;
                if cell.mass == Mass::ZERO {
                    return refuse("no mass");
                }
            }
        }
        rows::write(bitmap, y, &row);
    }
    let lags = from.list("lagging lookouts", ((width / STRIP + 1) * height) as usize)?;
    if !rows::write_lags(bitmap, &lags) {
        return invalid("a lookout is not one of its world's");
    }
    Ok(())
}
