//! The part of streaming that runs on the game's thread.
//!
//! One move is under way at a time: it is prepared, made, and then what left comes back from the world.
//! So the store is up to date whenever a move is prepared, and a move that has had to wait just goes farther.

use super::store_worker::{Generator, Motions};
use super::thread::{Job, Reply, StoreThread};
use super::{BoxError, Key, Store, StreamError, corner_around};
use crate::base::error::check_range;
use crate::base::grid::REGION;
use crate::base::limits::{MAX_COORDINATE, MAX_NOTES_BYTES};
use crate::world::window::StreamMessage;
use crate::{Bitmap, CellPos, Edit, Grid, Materials, Result, Snapshot, World};

enum Moving {
    No,
    Preparing,
    Prepared(Result<Edit, StreamError>),
    /// The move has been made, and what left has yet to come back. The motions are from just before the move.
    Made(Motions),
}

enum Saving {
    No,
    Copying(Vec<u8>),
    Writing,
}

/// Moves one world's window, and keeps what is outside it in a [`Store`]. A thread of its own does all the
/// generating, reading and writing.
///
/// Dropping it waits for that thread, and saves nothing.
pub struct Stream {
    worker: StoreThread,
    /// The window's grid and its count of moves, as this stream left them.
    grid: Grid,
    stage: u64,
    moving: Moving,
    saving: Saving,
    saved_tick: Option<u64>,
    notes: Option<Vec<u8>>,
}

impl Stream {
    /// Opens the game that was last saved in a store, or starts a new one. Make a world of the snapshot, on
    /// either backend. This reads or generates a whole window, so call it while loading.
    ///
    /// `first` gives the materials, the window's size, the chunk size, the gravity and the budget of flying
    /// cells, all of which may differ from the save's. For a new game it also gives the seed, and the
    /// [place](Grid::window_at). Its cells and its open edges are not used.
    ///
    /// `generator` is called for each region that the store lacks, in no fixed order. It gets 64×64 cells of air
    /// at their place on the plane, and may write cells and add bodies. It must always make the same of one
    /// place and seed, since it is asked again for a region that was lost with an unsaved game.
    ///
    /// # Errors
    /// If `first` cannot be a [window](Grid::window_at), or the store or the generator fails.
    pub fn open(
        store: impl Store,
        generator: impl FnMut(&mut Bitmap) -> Result<(), BoxError> + Send + 'static,
        first: &Bitmap,
    ) -> Result<(Self, Snapshot), StreamError> {
        Self::start(Box::new(store), Box::new(generator), first, false)
    }

    /// [`open`](Self::open), but if the record of the saved game is damaged, it goes on without the saved window,
    /// tick and notes. The window starts at the place of `first`, with the saved seed, and each region is as it
    /// last left a window. The next save makes the loss final.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn recover(
        store: impl Store,
        generator: impl FnMut(&mut Bitmap) -> Result<(), BoxError> + Send + 'static,
        first: &Bitmap,
    ) -> Result<(Self, Snapshot), StreamError> {
        Self::start(Box::new(store), Box::new(generator), first, true)
    }

    fn start(
        store: Box<dyn Store>,
        generator: Generator,
        first: &Bitmap,
        recover: bool,
    ) -> Result<(Self, Snapshot), StreamError> {
        let (store_worker, start, notes) = super::opening::open(store, generator, first, recover)?;
        let stream = Self {
            worker: StoreThread::start(store_worker)?,
            grid: start.bitmap.grid(),
            stage: 0,
            moving: Moving::No,
            saving: Saving::No,
            saved_tick: notes.is_some().then(|| start.bitmap.tick()),
            notes,
        };
        Ok((stream, start))
    }

    /// The notes in the save that it opened. `None` in a new game.
    pub fn notes(&self) -> Option<&[u8]> {
        self.notes.as_deref()
    }

    /// Keeps the window around a cell. Call it in every frame, before the step. It never waits.
    ///
    /// Once the cell is 64 or more from the middle, it sends for what would enter, and a later call makes the
    /// move as an [edit](World::edit). Any distance will do. Returns whether this call made one.
    ///
    /// # Errors
    /// If the cell is past [`MAX_COORDINATE`], or a move or a [save](Self::save) has failed. The window
    /// then stays where it is, and the next call tries again.
    pub fn follow(
        &mut self,
        world: &mut World,
        center: impl Into<CellPos>,
    ) -> Result<bool, StreamError> {
        let center = center.into();
        let most = MAX_COORDINATE as i32;
        [center.x, center.y]
            .into_iter()
            .try_for_each(|along| check_range("a coordinate", along, -most..=most))?;
        self.catch_up(world, false)?;
        match std::mem::replace(&mut self.moving, Moving::No) {
            // A move that was prepared before a change of materials may no longer suit them, and is then prepared
            // again.
            Moving::Prepared(Ok(mut edit)) if suits(&edit, world.materials()) => {
                let motions = world.motions().lock().clone();
                edit.name_entering_bodies(world.body_table());
                world.edit(edit)?;
                (self.grid, self.stage, self.moving) =
                    (world.grid(), self.stage + 1, Moving::Made(motions));
                return Ok(true);
            }
            Moving::Prepared(Err(error)) => return Err(error),
            Moving::No | Moving::Prepared(_) if self.target(center) != self.grid.origin() => {
                self.worker.send(Job::Prepare(
                    self.grid,
                    self.target(center),
                    world.materials().clone(),
                ))?;
                self.moving = Moving::Preparing;
            }
            Moving::Prepared(_) => {}
            other => self.moving = other,
        }
        Ok(false)
    }

    /// [`follow`](Self::follow), until the window is there. The same calls of this one give the same state on
    /// any machine and either backend, so it suits a lockstep game, and a jump behind a loading screen.
    ///
    /// # Errors
    /// As for [`follow`](Self::follow) and [`World::wait`].
    pub fn wait_follow(
        &mut self,
        world: &mut World,
        center: impl Into<CellPos>,
    ) -> Result<bool, StreamError> {
        let (center, mut moved) = (center.into(), false);
        loop {
            moved |= self.follow(world, center)?;
            if self.target(center) == self.grid.origin()
                && matches!(self.moving, Moving::No | Moving::Made(_))
            {
                return Ok(moved);
            }
            match self.moving {
                Moving::Preparing => self.catch_up(world, true)?,
                Moving::Made(_) => world.wait()?,
                _ => {}
            }
        }
    }

    /// Starts to save the game as it is now, with some `notes` of your own, such as where the player is.
    /// Later steps and calls of [`follow`](Self::follow) carry it through. Returns false, and does nothing,
    /// while another save is under way.
    ///
    /// # Errors
    /// If the notes are past [`MAX_NOTES_BYTES`], or as for [`follow`](Self::follow).
    pub fn save(&mut self, world: &mut World, notes: &[u8]) -> Result<bool, StreamError> {
        check_range("the number of bytes in the notes", notes.len(), 0..=MAX_NOTES_BYTES)?;
        self.check(world)?;
        if self.is_saving() {
            return Ok(false);
        }
        world.copy_for_stream()?;
        self.saving = Saving::Copying(notes.into());
        Ok(true)
    }

    /// Saves the game as it is now, and waits until the store has it.
    ///
    /// # Errors
    /// As for [`save`](Self::save) and [`World::wait`]. The last completed save then stands.
    pub fn wait_save(&mut self, world: &mut World, notes: &[u8]) -> Result<(), StreamError> {
        let mut begun = false;
        while !begun || self.is_saving() {
            begun = begun || self.save(world, notes)?;
            world.wait()?;
            match self.catch_up(world, true) {
                // This error belongs to an earlier save, which the new one replaces.
                Err(error) if error.key().is_some() && !begun => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Whether a save is under way.
    pub fn is_saving(&self) -> bool {
        !matches!(self.saving, Saving::No)
    }

    /// The tick of the last completed save, which is where the game would start after a kill.
    pub fn saved_tick(&self) -> Option<u64> {
        self.saved_tick
    }

    /// Gives up a record that is [unusable](StreamError::Unusable), so that the window can move on. A
    /// region is then generated afresh. The next save makes the loss final.
    ///
    /// # Errors
    /// If its thread has stopped.
    pub fn discard(&mut self, key: Key) -> Result<(), StreamError> {
        self.worker.send(Job::Discard(key))
    }

    /// Where the window's corner should be.
    fn target(&self, center: CellPos) -> CellPos {
        let (now, best) = (self.grid.origin(), corner_around(self.grid, center));
        // A region of slack keeps the window from going to and fro.
        let along = |now: i32, best: i32, side: u32, center: i32| {
            if center.abs_diff(now + side as i32 / 2) < REGION { now } else { best }
        };
        CellPos::new(
            along(now.x, best.x, self.grid.width(), center.x),
            along(now.y, best.y, self.grid.height(), center.y),
        )
    }

    fn check(&self, world: &mut World) -> Result<(), StreamError> {
        if (world.grid(), world.stream().stage) != (self.grid, self.stage) {
            return Err(StreamError::Astray);
        }
        world.stream().streamed = true;
        Ok(())
    }

    /// Hands on what the world has sent, and takes the thread's replies. It can `wait` for one that is owed.
    fn catch_up(&mut self, world: &mut World, mut wait: bool) -> Result<(), StreamError> {
        self.check(world)?;
        while let Some(message) = world.stream().messages.pop_front() {
            let job = match (message, &mut self.moving, &mut self.saving) {
                (StreamMessage::Left(departure), Moving::Made(motions), _) => {
                    let motions = std::mem::take(motions);
                    self.moving = Moving::No;
                    Job::Moved(departure, motions)
                }
                (StreamMessage::Copy(window), _, Saving::Copying(notes)) => {
                    let notes = std::mem::take(notes);
                    self.saving = Saving::Writing;
                    Job::Save(window, notes)
                }
                _ => return Err(StreamError::Astray),
            };
            self.worker.send(job)?;
        }
        wait &= matches!(self.moving, Moving::Preparing) || matches!(self.saving, Saving::Writing);
        while let Some(reply) = self.worker.reply(std::mem::take(&mut wait))? {
            match reply {
                Reply::Prepared(edit) => self.moving = Moving::Prepared(edit),
                Reply::Saved(tick) => {
                    self.saving = Saving::No;
                    self.saved_tick = Some(tick?);
                }
            }
        }
        Ok(())
    }
}

fn suits(edit: &Edit, materials: &Materials) -> bool {
    let mut flyers = edit.window_move().into_iter().flat_map(|change| &change.flyers);
    edit.check(materials).is_ok() && flyers.all(|flyer| super::loose::suits(flyer, materials))
}

impl std::fmt::Debug for Stream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Stream");
        fields
            .field("window", &self.grid.bounds())
            .field("saved_tick", &self.saved_tick)
            .finish_non_exhaustive()
    }
}
