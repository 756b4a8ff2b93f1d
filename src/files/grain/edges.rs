//! A world's open edges, and what has left by them, in a save.

use crate::base::cell::Tally;
use crate::base::codec::bytes::{Decoded, Field, Reader, Writer, invalid};
use crate::base::limits::MAX_MATERIALS;
use crate::{Bitmap, Edges};

struct Saved {
    open: u8,
    lost: Tally,
}

record!("edges", Saved { open, lost });

impl Field for Tally {
    fn put(&self, out: &mut Writer) {
        out.list(&self.0);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        from.list("materials lost", MAX_MATERIALS + 1, Reader::get).map(Self)
    }
}

/// Writes nothing for a world that has always had walls.
pub fn put(bitmap: &Bitmap, out: &mut Writer) {
    if bitmap.open_edges() != Edges::NONE || !bitmap.lost().is_empty() {
        out.put(&Saved { open: bitmap.open_edges().0, lost: bitmap.storage.flags.events.lost() });
    }
}

pub fn get(bitmap: &mut Bitmap, from: &mut Reader<'_>) -> Decoded<()> {
    let Saved { open, lost } = from.get()?;
    if open > Edges::ALL.0 || lost.0.len() != bitmap.materials().count() {
        return invalid("its open edges, or what was lost by them, do not suit its world");
    }
    bitmap.storage.flags.events.set_lost(&lost);
    bitmap.storage.set_open_edges(Edges(open));
    Ok(())
}
