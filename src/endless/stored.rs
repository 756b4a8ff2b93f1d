//! The records in an endless world's store. docs/formats.md describes the bytes.

use super::Key;
use crate::base::codec::bytes::{Decoded, Field, Invalid, Reader, Writer, invalid};
use crate::base::codec::envelope::Envelope;
use crate::base::grid::REGION;
use crate::base::limits::MAX_MATERIALS;
use crate::bitmap::rematch::{fitted, unmatched};
use crate::layout::parts::Column;
use crate::sim::flight::flyers::Flyer;
use crate::sim::window::parked::ParkedBody;
use crate::sim::window::save::check_parked;
use crate::{Cell, MaterialId, MaterialSet, Materials, Result};

/// New properties do not change its version.
const RECORD: Envelope =
    Envelope { what: "record", magic: *b"\x89GRREC\r\n", version: 2, last_with_short_ids: 1 };

/// What a record holds. Each kind of key uses some of it.
#[derive(Default)]
pub struct Contents {
    /// A region's cells, in row-major order.
    pub cells: Vec<Cell>,
    /// Parked flyers, whose positions count from the key's corner.
    pub flyers: Vec<Flyer>,
    pub bodies: Vec<ParkedBody>,
    /// The window, as a `.grain` file, and the game's own bytes.
    pub window: Vec<u8>,
    pub notes: Vec<u8>,
    pub seed: Option<u64>,
}

struct Saved {
    /// The record's own key, so that a record which is filed under the wrong key is noticed.
    key: [u8; 9],
    /// The name of each material id that the record uses.
    names: Vec<(MaterialId, String)>,
    cells: Vec<Cell>,
    flyers: Vec<Flyer>,
    bodies: Vec<ParkedBody>,
    window: Vec<u8>,
    notes: Vec<u8>,
    seed: Option<u64>,
}

record!("record", Saved {
    key,
    names = Vec::new(),
    cells = Vec::new(),
    flyers = Vec::new(),
    bodies = Vec::new(),
    window = Vec::<u8>::new(),
    notes = Vec::<u8>::new(),
    seed = None,
});

impl Field for Vec<u8> {
    fn put(&self, out: &mut Writer) {
        out.put(&(self.len() as u32)).0.extend(self);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let length = from.get::<u32>()?;
        Ok(from.bytes(length as usize)?.into())
    }
}

impl Field for Vec<(MaterialId, String)> {
    fn put(&self, out: &mut Writer) {
        self.iter().fold(out.put(&(self.len() as u32)), |out, (id, name)| out.put(id).put(name));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        from.list("materials", MAX_MATERIALS, |from| Ok((from.get()?, from.get()?)))
    }
}

pub fn encode(key: Key, contents: Contents, materials: &Materials) -> Vec<u8> {
    let Contents { cells, flyers, bodies, window, notes, seed } = contents;
    let in_bodies = bodies.iter().flat_map(|body| body.cells.words()).map(|&word| word as u8);
    let ids = cells.iter().map(|cell| cell.material.0).chain(flyers.iter().map(|flyer| flyer.id));
    let used = MaterialSet::from_iter(ids.chain(in_bodies).map(MaterialId));
    let named = materials.iter().skip(1).filter(|&(id, _)| used.contains(id));
    let names = named.map(|(id, material)| (id, material.name.clone())).collect();
    RECORD.seal(Writer::default().put(&Saved {
        key: key.to_bytes(),
        names,
        cells,
        flyers,
        bodies,
        window,
        notes,
        seed,
    }))
}

/// Decodes a record. Its cells take the ids that `materials` has for their names, so a body's cells may no longer
/// be static. An error gives the cause in words.
pub fn decode(key: Key, bytes: &[u8], materials: &Materials) -> Result<Contents, String> {
    read(key, bytes, materials).map_err(|Invalid(why)| why)
}

fn read(wanted: Key, bytes: &[u8], materials: &Materials) -> Decoded<Contents> {
    let (_, mut from) = RECORD.open(bytes)?;
    let Saved { key, names, mut cells, mut flyers, mut bodies, window, notes, seed } =
        from.get()?;
    if from.short_ids {
        // Such ids were reused, so several parked bodies may have the same.
        bodies.iter_mut().for_each(|body| body.id = crate::base::ids::BodyId::UNNAMED);
    }
    from.finish()?;
    check_parked(&flyers)?;
    let area = if matches!(wanted, Key::Region(_)) { REGION * REGION } else { 0 };
    if key != wanted.to_bytes() || cells.len() != area as usize {
        return invalid("the record is that of another place");
    }

    let (mut ids, sidecars) = ([None; 256], Vec::from_iter(Column::sidecars(materials)));
    for (id, name) in names {
        ids[usize::from(id.0)] = Some(materials.id(&name).ok_or_else(|| unmatched(&name))?);
    }
    ids[0] = Some(MaterialId::AIR);
    let rematch = |cells: &mut [Cell]| {
        cells.chunk_by_mut(|a, b| a == b).try_for_each(|run| {
            match ids[usize::from(run[0].material.0)] {
                Some(id) => {
                    run.fill(fitted(run[0], id, materials, &sidecars));
                    Ok(())
                }
                None => invalid("a cell's material has no name"),
            }
        })
    };
    rematch(&mut cells)?;
    for flyer in &mut flyers {
        let mut held = [flyer.cell()];
        rematch(&mut held)?;
        flyer.hold_cell(held[0]);
    }
    for body in &mut bodies {
        let mut cells = body.to_cells();
        rematch(&mut cells)?;
        body.cells = ParkedBody::pack(&cells);
    }
    Ok(Contents { cells, flyers, bodies, window, notes, seed })
}
