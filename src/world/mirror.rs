//! Keeps a GPU world's mirror in step: from packets, and from edits that the GPU has yet to see.

use crate::base::cell::Turnover;
use crate::engine::gpu::packet::Packet;
use crate::engine::gpu::transfer::put_tile;
use crate::layout::TILE;
use crate::rules::selector::Selector;
use crate::rules::traits::{alike, empty};
use crate::sim::flight::throw::TileThrows;
use crate::sim::paint::stroke::{Brush, Mode, Stroke};
use crate::sim::window::Move;
use crate::storage::bits::BitGrid;
use crate::storage::shift::Shift;
use crate::{Bitmap, Cell, CellPos, Edit, MaterialId, MaterialSet, Materials, Rect};
use std::collections::HashSet;

/// The window and the watched regions as they were when a packet was recorded. Both may have changed since.
pub struct Gathered {
    /// The world's bounds at the time.
    pub window: Rect,
    /// The watched regions, in tiles of the plane.
    pub watched: Vec<Rect>,
}

impl Gathered {
    /// The watched regions, in tiles counted from the window's top left tile.
    pub fn stored_watched(&self) -> Vec<Rect> {
        let first = self.window.in_units_of(TILE).corner();
        self.watched.iter().map(|tiles| tiles.counted_from(first)).collect()
    }
}

#[derive(Default)]
pub struct MirrorSync {
    /// The tiles of the plane that the last packet was gathered for.
    pub watched: Vec<Rect>,
    /// Those of them that have arrived, of which the bitmap holds every cell. Of the rest it holds
    /// the static cells.
    pub whole: BitGrid,
    statics: MaterialSet,
    /// Air and every other material that the bitmap shows as air.
    unseen: MaterialSet,
    is_static: Selector,
}

impl MirrorSync {
    /// Strips a whole world down to a mirror that watches some tiles.
    pub fn new(bitmap: &mut Bitmap, watched: &[Rect]) -> Self {
        let layout = bitmap.layout();
        let mut mirror = Self {
            watched: watched.to_vec(),
            whole: BitGrid::new(layout.tiles_across, layout.tiles_down),
            ..Self::default()
        };
        mirror.learn_materials(bitmap.materials());
        let first = bitmap.grid().bounds().in_units_of(TILE).corner();
        watched.iter().for_each(|tiles| mirror.whole.set_rect(tiles.counted_from(first)));
        bitmap.storage.planes.lookouts = Default::default();
        (bitmap.flight, bitmap.bodies.owners) = (bitmap.flight.emptied(), Default::default());
        for (x, y) in bitmap.storage.planes.block_rows() {
            if !mirror.whole.get(x as u32 / TILE, y as u32 / TILE) {
                mirror.strip_row(bitmap, x, y);
            }
        }
        mirror
    }

    pub fn learn_materials(&mut self, materials: &Materials) {
        self.statics = materials.statics();
        self.unseen = materials.matching(|_| true) & !self.statics;
        self.is_static = Selector::new(self.statics, materials.count());
    }

    /// Leaves only the static cells of a block row.
    fn strip_row(&self, bitmap: &mut Bitmap, x: i32, y: i32) {
        let ids = bitmap.storage.planes.ids(x, y);
        let loose = !(self.is_static.of(&ids) | empty(&ids));
        if loose != 0 {
            bitmap.storage.planes.put(x, y, loose, Cell::default());
        }
    }

    fn terrain(&self, bitmap: &Bitmap, x: i32, y: i32) -> u32 {
        self.is_static.of(&bitmap.storage.planes.ids(x, y)) & !bitmap.storage.in_bodies(x, y)
    }

    /// Shows a move at once. Of what enters it takes the terrain, and the GPU sends any that is watched.
    pub fn move_window(&mut self, bitmap: &mut Bitmap, change: &Move) {
        self.whole.slide(Shift::of(change, bitmap.layout()).in_units_of(TILE));
        bitmap.storage.move_cells(change, |ids| self.is_static.of(ids));
    }

    /// Shows an edit made before `tick`, in the tiles of `clip` that pass `only`. This is a guess
    /// where the mirror lags, which the GPU's next copy of the tile puts right.
    pub fn predict(
        &self,
        bitmap: &mut Bitmap,
        edit: &Edit,
        tick: u64,
        clip: Rect,
        only: impl Fn([u32; 2]) -> bool,
    ) {
        if edit.new_materials().is_some() {
            bitmap.storage.stir_all();
        }
        let mut unused = Turnover::new(bitmap.materials().count());
        let strokes = edit.strokes(bitmap.materials(), bitmap.grid(), clip, bitmap.seed(), tick);
        for mut stroke in strokes.into_iter().filter(|stroke| only(stroke.tile)) {
            if stroke.brush.mode == Mode::Force {
                stroke = self.broken_by(bitmap, stroke);
            }
            if !self.whole.get(stroke.tile[0], stroke.tile[1]) {
                stroke.brush = self.among_statics(stroke.brush);
            }
            // How far a limit goes depends on cells that the mirror may lack.
            if !stroke.brush.mode.is_measured() {
                bitmap.storage.apply_stroke(&stroke, &mut unused);
            }
            bitmap.storage.flags.stirred[0].set(stroke.tile[0], stroke.tile[1]);
        }
    }

    /// A stroke that clears the static cells that a push or a blast breaks. Where cells fly is the
    /// GPU's to say.
    fn broken_by(&self, bitmap: &Bitmap, stroke: Stroke) -> Stroke {
        let mut rows = [0; TILE as usize];
        for (x, y, _) in bitmap.surroundings().aim(&stroke).iter().flat_map(TileThrows::cells) {
            rows[y as usize % TILE as usize] |= 1 << (x as u32 % TILE);
        }
        let brush = Brush { mode: Mode::Paint, replaces: self.statics, ..stroke.brush };
        Stroke { rows, brush, ..stroke }
    }

    /// What a brush is certain to do to a tile of which only the static cells are known.
    fn among_statics(&self, mut brush: Brush) -> Brush {
        if brush.mode == Mode::SetMass {
            // It fills only true air, and static cells have no mass to set.
            brush.mode = Mode::Wake;
        }
        if !self.statics.contains(brush.material) {
            brush.material = MaterialId::AIR;
        }
        if brush.replaces & self.unseen != self.unseen {
            brush.replaces = brush.replaces & self.statics;
        }
        brush
    }

    /// Takes in a packet, and shows the `newer` edits again on top.
    pub fn absorb<'a>(
        &mut self,
        bitmap: &mut Bitmap,
        packet: &Packet,
        Gathered { window, watched }: &Gathered,
        newer: impl Iterator<Item = (&'a Edit, u64)> + Clone,
    ) {
        let (grid, all) = (bitmap.grid(), bitmap.grid().bounds().in_units_of(TILE));
        if self.watched != *watched {
            let tiles = std::mem::replace(&mut self.watched, watched.to_vec())
                .into_iter()
                .filter(|old| !watched.contains(old))
                .flat_map(Rect::cells);
            let dropped =
                |&at: &CellPos| all.contains(at) && !watched.iter().any(|tiles| tiles.contains(at));
            for at in tiles.filter(dropped).map(|at| at.counted_from(all.corner())) {
                let tile = [at.x as u32, at.y as u32];
                self.whole.unset(tile[0], tile[1]);
                rows_of(tile).for_each(|(x, y)| self.strip_row(bitmap, x, y));
            }
        }
        let shift = Shift::new(window.corner(), grid.origin(), bitmap.layout());
        take_flags(bitmap, packet, shift);

        // It is old news of any tile that has been out of the window since.
        let moves = newer.clone().filter_map(|(edit, _)| edit.window_move());
        let stayed = moves
            .fold(*window, |stayed, change| stayed.intersection(grid.moved_to(change.to).bounds()));
        let (stayed, first) = (stayed.in_units_of(TILE), window.in_units_of(TILE).corner());
        let mut arrived = HashSet::new();
        for mut record in packet.tiles() {
            let at = CellPos::new(first.x + record.tile[0] as i32, first.y + record.tile[1] as i32);
            if !stayed.contains(at) {
                continue;
            }
            record.tile = [(at.x - all.x) as u32, (at.y - all.y) as u32];
            let row = |(x, y)| (bitmap.storage.planes.ids(x, y), self.terrain(bitmap, x, y));
            let before: Vec<_> = rows_of(record.tile).map(row).collect();
            put_tile(&mut bitmap.storage.planes, &record);
            for ((x, y), (old, was)) in rows_of(record.tile).zip(before) {
                if !record.whole {
                    self.strip_row(bitmap, x, y);
                }
                // A tile can arrive later than its chunk's flag, so it raises the flag again.
                let changed = !alike(&old, &bitmap.storage.planes.ids(x, y));
                let terrain = self.terrain(bitmap, x, y);
                bitmap.storage.flags.repaint(x, y, changed);
                bitmap.storage.flags.rebuild(x, y, changed & terrain | was ^ terrain);
            }
            if record.whole {
                self.whole.set(record.tile[0], record.tile[1]);
            }
            arrived.insert(record.tile);
        }

        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let tiles = || arrived.iter().map(|tile| tile[axis] * TILE);
            (tiles().min().unwrap_or(0), tiles().max().map_or(0, |last| last + TILE))
        });
        let clip = Rect::new(left as i32, top as i32, right - left, bottom - top)
            .moved_by(grid.origin())
            .intersection(grid.bounds());
        let mut awake = packet.any_awake();
        for (edit, tick) in newer {
            self.predict(bitmap, edit, tick, clip, |tile| arrived.contains(&tile));
            awake = true;
        }
        // The awake tiles may not have fitted, or not be known yet, but the world is not at rest.
        if awake && bitmap.is_at_rest() {
            bitmap.storage.flags.stir(0, 0);
        }
    }
}

fn take_flags(bitmap: &mut Bitmap, packet: &Packet, shift: Shift) {
    let sides = [TILE, bitmap.grid().chunk_size(), bitmap.grid().chunk_size()];
    let flags = &mut bitmap.storage.flags;
    flags.stirred.iter_mut().for_each(|stirred| stirred.clear());
    for (mut index, bits) in packet.flag_words() {
        let grids = [&mut flags.stirred[0], &mut flags.dirty, &mut flags.visual];
        for (grid, side) in grids.into_iter().zip(sides) {
            let words = grid.pitch() * grid.down;
            if index < words {
                grid.or_slid_word(index, bits, shift.in_units_of(side));
                break;
            }
            index -= words;
        }
    }
}

fn rows_of([x, y]: [u32; 2]) -> impl Iterator<Item = (i32, i32)> {
    (y * TILE..(y + 1) * TILE).map(move |y| ((x * TILE) as i32, y as i32))
}
