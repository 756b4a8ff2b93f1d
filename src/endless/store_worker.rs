//! All the reading, generating and writing, which the stream has a thread do.
//!
//! Preparing a move changes nothing, so one that fails or is never made does no harm. The store learns of a
//! move only from what left in it.

use super::error::catching;
use super::ground::{AREA, Ground, Parked, corners};
use super::records::Records;
use super::stored::Contents;
use super::{BoxError, Key, StreamError};
use crate::base::grid::REGION;
use crate::base::ids::BodyId;
use crate::sim::bodies::motion::Motion;
use crate::sim::window::Departure;
use crate::sim::window::parked::ParkedFlyer;
use crate::{Bitmap, CellPos, Edit, Grid, Materials, Rect, Result, Snapshot, files};
use std::collections::{BTreeMap, HashMap};

pub type Generator = Box<dyn FnMut(&mut Bitmap) -> Result<(), BoxError> + Send>;
pub type Motions = BTreeMap<BodyId, Motion>;

pub struct StoreWorker {
    records: Records,
    generator: Generator,
    /// A region of air, with the world's materials and seed.
    blank: Bitmap,
    /// What stays in each area that the prepared move takes something from.
    remainders: Vec<(CellPos, Parked)>,
    /// What has left the window, and waits for its area's record to be read.
    unfiled: HashMap<CellPos, Parked>,
}

impl StoreWorker {
    pub fn new(
        records: Records,
        generator: Generator,
        materials: &Materials,
        seed: u64,
    ) -> crate::Result<Self> {
        let (remainders, unfiled) = Default::default();
        Ok(Self { records, generator, blank: blank(materials, seed)?, remainders, unfiled })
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
        // What leaves could not be read again if a name were too long.
        check_savable(&self.blank.clone().into())?;
        let (bounds, mut ground) = (window.moved_to(to).bounds(), Ground::default());
        let mut loose = Vec::new();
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
            let mut taken = parked.take_within(bounds);
            if !taken.is_empty() {
                loose.extend(taken.loosen(bounds, materials, &mut parked));
                self.remainders.push((corner, parked));
            }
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
        loose.into_iter().for_each(|(place, cell)| ground.land(place, cell));
        Ok(ground.into_edit([window.origin(), to]))
    }

    fn generate(&mut self, corner: CellPos) -> Result<Ground, BoxError> {
        let mut region = self.blank.clone();
        region.storage.set_origin(corner);
        let grid = region.grid();
        catching(|| (self.generator)(&mut region))?;
        if region.grid() != grid || region.materials() != self.blank.materials() {
            return Err("the generator changed the region's place, size or materials".into());
        }
        let mut ground = Ground::take_all(&mut region, |body| Some(Motion::new(body)));
        // Every region's generator uses the same few ids.
        ground.parked.bodies.iter_mut().for_each(|body| body.id = BodyId::UNNAMED);
        Ok(ground)
    }

    /// Updates the store once the prepared move has been made. `motions` are as of just before the move.
    pub fn moved(&mut self, departure: Departure, motions: &Motions) -> Result<(), StreamError> {
        for (corner, parked) in std::mem::take(&mut self.remainders) {
            self.write_area(corner, parked);
        }
        self.use_materials(&departure.materials)?;
        self.keep(Ground::of(departure, |body| motions.get(&body).copied()));
        self.file()
    }

    pub fn keep(&mut self, Ground { regions, parked }: Ground) {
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
        check_savable(window)?;
        self.file()?;
        let contents = Contents { window: files::encode(window), notes, ..Contents::default() };
        self.records.put(Key::Game, contents, window.bitmap.materials());
        let seed = Contents { seed: Some(window.bitmap.seed()), ..Contents::default() };
        self.records.put(Key::Seed, seed, window.bitmap.materials());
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

fn check_savable(window: &Snapshot) -> Result<(), StreamError> {
    let refused =
        |error| StreamError::Write { key: Key::Game, cause: std::io::Error::other(error) };
    files::check_savable(window, "the window".as_ref()).map_err(refused)
}
