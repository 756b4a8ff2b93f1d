//! The body of a save: its sections, each under its name.

use super::{cells, colors, edges, heat, materials};
use crate::base::codec::bytes::{Decoded, Field, Reader, Writer, invalid};
use crate::base::codec::record::{missing, unknown};
use crate::base::limits::{MAX_BODIES, MAX_PENDING_EDITS};
use crate::files::{Loaded, Loader};
use crate::sim::{bodies, flight};
use crate::{Bitmap, CellPos, Grid, Material, RULES_VERSION, Reaction, Snapshot};

/// What has to be known before there can be cells.
pub struct World {
    pub rules_version: u32,
    pub width: u32,
    pub height: u32,
    pub chunk_size: u32,
    /// A window's top left cell.
    pub corner: Option<CellPos>,
    pub tick: u64,
    pub seed: u64,
    /// How many ids it has handed out to bodies.
    pub issued_ids: u64,
    pub collapse: bool,
    pub materials: Vec<Material>,
    pub reactions: Vec<Reaction>,
}

record!(
    "world",
    World { rules_version, width, height, chunk_size, corner = None, tick, seed, issued_ids = 0, collapse = false, materials, reactions }
);

impl World {
    fn of(bitmap: &Bitmap) -> Self {
        Self {
            rules_version: RULES_VERSION,
            width: bitmap.grid().width(),
            height: bitmap.grid().height(),
            chunk_size: bitmap.grid().chunk_size(),
            corner: bitmap.grid().is_window().then(|| bitmap.grid().origin()),
            tick: bitmap.tick(),
            seed: bitmap.seed(),
            issued_ids: bitmap.bodies.table.issued,
            collapse: bitmap.collapses(),
            materials: bitmap.materials().iter().map(|(_, material)| material.clone()).collect(),
            reactions: bitmap.materials().reactions().into(),
        }
    }

    /// The world with nothing in it, for the other sections to fill.
    pub fn empty(self, loader: &Loader) -> Decoded<Loaded> {
        let grid = Grid::new(self.width, self.height)?.with_chunk_size(self.chunk_size)?;
        let grid = self.corner.map_or(Ok(grid), |corner| grid.window_at(corner))?;
        let materials = materials::registry(self.materials, self.reactions)?;
        loader.admit(grid, &materials)?;
        // Its pages are not touched, and so cost nothing, until rows arrive to fill them.
        let mut bitmap =
            Bitmap::new(grid, materials).with_seed(self.seed).with_collapse(self.collapse);
        (bitmap.storage.tick, bitmap.bodies.table.issued) = (self.tick, self.issued_ids);
        Ok(Loaded { rules_version: self.rules_version, ..Loaded::new(bitmap.into()) })
    }
}

/// One of the sections that follow the world's.
struct Section {
    name: &'static str,
    /// Writes nothing if there is nothing to hold. The section is then left out, so that older
    /// releases open whatever does not use it.
    put: fn(&Snapshot, &mut Writer),
    get: fn(&mut Snapshot, &mut Reader<'_>) -> Decoded<()>,
}

const WORLD: &str = "world";
const CELLS: &str = "cells";

/// In the order of a file, so each can count on those above it. A new one can go anywhere.
const SECTIONS: &[Section] = &[
    Section {
        name: CELLS,
        put: |world, out| cells::put(&world.bitmap, out),
        get: |world, from| cells::get(&mut world.bitmap, from),
    },
    Section {
        name: "lookouts",
        put: |world, out| list_if_any(&world.bitmap.storage.lagging_lookouts(), out),
        get: |world, from| cells::get_lags(&mut world.bitmap, from),
    },
    Section {
        name: "colors",
        put: |world, out| colors::put(&world.bitmap, out),
        get: |world, from| colors::get(&mut world.bitmap, from),
    },
    Section {
        name: "heat",
        put: |world, out| heat::put(&world.bitmap, out),
        get: |world, from| heat::get(&mut world.bitmap, from),
    },
    Section {
        name: "edges",
        put: |world, out| edges::put(&world.bitmap, out),
        get: |world, from| edges::get(&mut world.bitmap, from),
    },
    Section {
        name: "flight",
        put: |world, out| flight::save::put(&world.bitmap.storage, &world.bitmap.flight, out),
        get: |world, from| {
            flight::save::get(&mut world.bitmap.storage, &mut world.bitmap.flight, from)
        },
    },
    Section {
        name: "bodies",
        put: |world, out| bodies::save::put(&world.bitmap.storage, &world.bitmap.bodies, out),
        get: |world, from| {
            bodies::save::get(&mut world.bitmap.storage, &mut world.bitmap.bodies, from)
        },
    },
    Section {
        name: "motions",
        put: |world, out| list_if_any(&world.motions, out),
        get: |world, from| {
            from.list("motions", MAX_BODIES, Reader::get).map(|all| world.motions = all)
        },
    },
    Section {
        name: "cuts",
        put: |world, out| list_if_any(&world.cuts, out),
        get: |world, from| {
            let bounds = world.bitmap.grid().bounds();
            let most = (bounds.width as usize).div_ceil(2) * bounds.height as usize;
            world.cuts = from.list("cuts", most, Reader::get)?;
            match world.cuts.iter().all(|&run| run.height == 1 && run.intersection(bounds) == run) {
                true => Ok(()),
                false => invalid("a cut is not a run of cells in the world"),
            }
        },
    },
    Section {
        name: "edits",
        put: |world, out| list_if_any(&world.edits, out),
        get: |world, from| {
            from.list("edits", MAX_PENDING_EDITS, Reader::get).map(|edits| world.edits = edits)
        },
    },
];

fn list_if_any(items: &[impl Field], out: &mut Writer) {
    if !items.is_empty() {
        out.list(items);
    }
}

pub fn put(snapshot: &Snapshot, out: &mut Writer) {
    out.tag(WORLD).put(&World::of(&snapshot.bitmap));
    for section in SECTIONS {
        let (before_name, after_name) = (out.0.len(), out.tag(section.name).0.len());
        (section.put)(snapshot, out);
        if out.0.len() == after_name {
            out.0.truncate(before_name);
        }
    }
    out.end();
}

pub fn get(from: &mut Reader<'_>, loader: &Loader) -> Decoded<Loaded> {
    if from.tag()? != WORLD {
        return missing("first section,", WORLD);
    }
    let mut loaded = from.get::<World>()?.empty(loader)?;
    let mut to_come = SECTIONS.iter();
    let names = from.tagged(|tag, from| match to_come.find(|section| section.name == tag) {
        Some(section) => (section.get)(&mut loaded.snapshot, from),
        None if tag == WORLD || SECTIONS.iter().any(|section| section.name == tag) => {
            invalid(format!("its section \"{tag}\" is out of order"))
        }
        None => unknown("section", tag),
    })?;
    if !names.iter().any(|name| name == CELLS) {
        return missing("section", CELLS);
    }
    Ok(loaded)
}
