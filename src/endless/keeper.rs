//! All the reading, generating and writing, which the stream has a thread do.
//!
//! Preparing a move changes nothing, so one that fails or is never made does no harm. The store learns of a
//! move only from what left in it.

use super::error::catching;
use super::ground::{AREA, Ground, Parked, corners, far_from};
use super::records::Records;
use super::{BoxError, Key, Store, StreamError};
use crate::bodies::{BodyId, Motion};
use crate::files::stored::Contents;
use crate::geometry::REGION;
use crate::window::{Departure, ParkedFlyer};
use crate::{Bitmap, CellPos, Edit, Grid, Materials, Rect, Snapshot, files};
use std::collections::{BTreeMap, HashMap};

pub type Generator = Box<dyn FnMut(&mut Bitmap) -> Result<(), BoxError> + Send>;
pub type Motions = BTreeMap<BodyId, Motion>;

pub struct Keeper {
    records: Records,
    generator: Generator,
    /// A region of air, with the world's materials and seed.
    blank: Bitmap,
    /// What stays in each area that the prepared move takes something from.
    remainders: Vec<(CellPos, Parked)>,
    /// What has left the window, and waits for its area's record to be read.
    unfiled: HashMap<CellPos, Parked>,
}

impl Keeper {
    /// Returns the window too, and the notes if it is from a save. `first` is as for `Stream::open`.
    pub fn open(
        store: Box<dyn Store>,
        generator: Generator,
        first: &Bitmap,
    ) -> Result<(Self, Snapshot, Option<Vec<u8>>), StreamError> {
        let (materials, mut records) = (first.materials(), Records::open(store)?);
        let mut grid = first.grid().window_at(first.grid().origin())?;
        let saved = records.get(Key::Game, materials)?;
        let old = saved.as_ref().map(|saved| read_window(&saved.window, materials)).transpose()?;
        let seed = old.as_ref().map_or(first, |old| &old.bitmap).seed();
        let (blank, remainders, unfiled) = (blank(materials, seed)?, Vec::new(), HashMap::new());
        let mut keeper = Self { records, generator, blank, remainders, unfiled };
        let notes = saved.map(|saved| saved.notes);

        let (mut tick, mut edits) = (0, Vec::new());
        if let Some(mut old) = old {
            if old.bitmap.grid().is_like(grid) && old.bitmap.max_flying() == first.max_flying() {
                old.bitmap.flight.gravity = first.flight.gravity;
                return Ok((keeper, old, notes));
            }
            let Rect { x, y, width, height } = old.bitmap.grid().bounds();
            grid = grid.window_at(super::corner_around(
                grid,
                CellPos::new(x + width as i32 / 2, y + height as i32 / 2),
            ))?;
            let motion = |body| old.motions.iter().find(|one| one.body == body).copied();
            keeper.keep(Ground::take_all(&mut old.bitmap, motion));
            (tick, edits) = (old.bitmap.tick(), old.edits);
        }

        // It is filled by a move, from a place where it holds nothing that is to be kept.
        let mut bitmap =
            Bitmap::new(grid.moved_to(far_from(grid.origin())), materials.clone()).with_seed(seed);
        (bitmap.flight, bitmap.tick) = (first.flight.emptied(), tick);
        let edit = keeper.prepare(bitmap.grid(), grid.origin(), materials)?;
        let mut motions = Vec::new();
        if let Some(change) = edit.window_move() {
            let entered = bitmap.bodies.table.clone().cross(change, bitmap.layout()).entered;
            motions.extend(
                entered
                    .iter()
                    .filter_map(|&(body, parked)| Some(Motion { body, ..parked.motion? })),
            );
            let refused = Departure { tiles: Vec::new(), ..bitmap.move_window(change) };
            keeper.moved(refused, &Motions::new())?;
        }
        Ok((keeper, Snapshot { bitmap, edits, motions }, notes))
    }

    /// The edit that moves a window to the corner `to`.
    pub fn prepare(
        &mut self,
        window: Grid,
        to: CellPos,
        materials: &Materials,
    ) -> Result<Edit, StreamError> {
        // While the store takes nothing the window stays put, so that what waits for it cannot pile up.
        self.file()?;
        self.records.keep_up()?;
        self.use_materials(materials)?;
        let (bounds, mut ground) = (window.moved_to(to).bounds(), Ground::default());
        self.remainders.clear();
        // A body is filed by the top left of its box, which may be in the area before.
        let reach = Rect::new(
            bounds.x - AREA as i32,
            bounds.y - AREA as i32,
            bounds.width + AREA,
            bounds.height + AREA,
        );
        for corner in corners(reach, Rect::default(), AREA) {
            let mut parked = self.read_area(corner)?;
            let taken = parked.take_within(bounds);
            self.remainders.extend((!taken.is_empty()).then_some((corner, parked)));
            ground.parked.add(taken);
        }
        for corner in corners(bounds, window.bounds(), REGION) {
            let key = Key::Region(corner);
            if let Some(region) = self.records.get(key, materials)? {
                ground.regions.insert(corner, region.cells);
            } else {
                let new =
                    self.generate(corner).map_err(|cause| StreamError::Generate { key, cause })?;
                ground.regions.extend(new.regions);
                ground.parked.add(new.parked);
            }
        }
        Ok(ground.into_edit([window.origin(), to]))
    }

    fn generate(&mut self, corner: CellPos) -> Result<Ground, BoxError> {
        let mut region = self.blank.clone();
        region.set_origin(corner);
        let grid = region.grid();
        catching(|| (self.generator)(&mut region))?;
        if region.grid() != grid || region.materials() != self.blank.materials() {
            return Err("the generator changed the region's place, size or materials".into());
        }
        Ok(Ground::take_all(&mut region, |body| Some(Motion::new(body))))
    }

    /// Once the prepared move has been made. `motions` are as of just before it.
    pub fn moved(&mut self, departure: Departure, motions: &Motions) -> Result<(), StreamError> {
        for (corner, parked) in std::mem::take(&mut self.remainders) {
            self.write_area(corner, parked);
        }
        self.use_materials(&departure.materials)?;
        self.keep(Ground::of(departure, |body| motions.get(&body).copied()));
        self.file()
    }

    fn keep(&mut self, Ground { regions, parked }: Ground) {
        for (corner, cells) in regions {
            self.records.put(
                Key::Region(corner),
                Contents { cells, ..Contents::default() },
                self.blank.materials(),
            );
        }
        parked.file(&mut self.unfiled);
    }

    fn file(&mut self) -> Result<(), StreamError> {
        for corner in Vec::from_iter(self.unfiled.keys().copied()) {
            let mut parked = self.read_area(corner)?;
            parked.add(self.unfiled.remove(&corner).unwrap_or_default());
            self.write_area(corner, parked);
        }
        Ok(())
    }

    fn read_area(&mut self, corner: CellPos) -> Result<Parked, StreamError> {
        let Contents { flyers, bodies, .. } =
            self.records.get(Key::Parked(corner), self.blank.materials())?.unwrap_or_default();
        Ok(Parked {
            flyers: flyers.into_iter().map(|flyer| ParkedFlyer::new(corner, flyer)).collect(),
            bodies,
        })
    }

    fn write_area(&mut self, corner: CellPos, parked: Parked) {
        if parked.is_empty() {
            return self.records.remove(Key::Parked(corner));
        }
        let contents = Contents {
            flyers: parked.flyers_from(corner),
            bodies: parked.bodies,
            ..Contents::default()
        };
        self.records.put(Key::Parked(corner), contents, self.blank.materials());
    }

    pub fn save(&mut self, window: &Snapshot, notes: Vec<u8>) -> Result<(), StreamError> {
        let key = Key::Game;
        files::check_savable(window, "the window".as_ref())
            .map_err(|error| StreamError::Write { key, cause: std::io::Error::other(error) })?;
        self.file()?;
        let contents = Contents { window: files::encode(window), notes, ..Contents::default() };
        self.records.put(key, contents, window.bitmap.materials());
        self.records.commit()
    }

    pub fn discard(&mut self, key: Key) {
        self.records.remove(key);
    }

    /// A change of materials keeps every id, so what is waiting needs no change.
    fn use_materials(&mut self, materials: &Materials) -> crate::Result<()> {
        if materials != self.blank.materials() {
            self.blank = blank(materials, self.blank.seed())?;
        }
        Ok(())
    }
}

fn blank(materials: &Materials, seed: u64) -> crate::Result<Bitmap> {
    Ok(Bitmap::new(Grid::new(REGION, REGION)?.window_at((0, 0))?, materials.clone())
        .with_seed(seed))
}

fn read_window(bytes: &[u8], materials: &Materials) -> Result<Snapshot, StreamError> {
    let unusable = |cause: String| StreamError::Unusable { key: Key::Game, cause };
    let saved =
        files::decode(bytes, "its window".as_ref()).map_err(|error| unusable(error.to_string()))?;
    if !saved.snapshot.bitmap.grid().is_window() {
        return Err(unusable("what it holds is not a window".into()));
    }
    saved.snapshot.with_materials(materials).map_err(|error| unusable(error.to_string()))
}
