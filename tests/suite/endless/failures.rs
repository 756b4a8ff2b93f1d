//! A store or a generator that fails is an error that names the region, and loses nothing.

use super::{Game, cups, lively, masses, window};
use crate::files::assert_mentions;
use crate::harness::{Backend, Dice, Suite};
use grainfall::endless::{Key, MemoryStore, Store, Stream, StreamError};
use grainfall::{Bitmap, CellPos, Edit, Grid, MaterialId, Rect};
use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_generator_that_fails_stops_the_window_until_it_works,
        a_damaged_record_is_named_and_can_be_given_up,
        a_record_with_any_contents_is_refused_or_runs,
        a_full_store_stops_the_window_and_loses_nothing,
        a_world_that_has_strayed_from_its_stream_is_refused,
        input_past_the_limits_is_refused,
    );
}

fn first() -> Bitmap {
    window(Rect::new(0, 0, 128, 128), lively())
}

/// Expects a move to fail, and to leave the world as it was.
#[track_caller]
fn refused(game: &mut Game, center: (i32, i32)) -> StreamError {
    let before = game.cells().hash();
    let error = game.stream.wait_follow(&mut game.world, center).unwrap_err();
    assert_eq!(game.cells().hash(), before);
    error
}

fn a_generator_that_fails_stops_the_window_until_it_works() {
    let mood = Arc::new(AtomicU8::new(0));
    let moody = {
        let mood = Arc::clone(&mood);
        move |region: &mut Bitmap| match (
            region.grid().bounds().contains((128, 64)),
            mood.load(Relaxed),
        ) {
            (true, 0) => Err("no ore left".into()),
            (true, 1) => std::panic::resume_unwind(Box::new("index out of bounds")),
            (true, 2) => {
                *region = first();
                Ok(())
            }
            _ => cups(region),
        }
    };
    let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), moody, &first());
    for cause in ["no ore left", "it panicked: index out of bounds", "changed the region's place"] {
        assert_mentions(
            refused(&mut game, (128, 64)),
            &["the region at (128, 64) cannot be generated", cause],
        );
        game.save();
        mood.fetch_add(1, Relaxed);
    }
    let mut sound = Game::open(&Backend::Cpu, MemoryStore::new(), cups, &first());
    [&mut game, &mut sound].into_iter().for_each(|game| game.go((128, 64)));
    assert_eq!(game.cells().hash(), sound.cells().hash());
}

/// A game that has run at the origin, and been saved far from there.
fn left_behind() -> MemoryStore {
    let store = MemoryStore::new();
    let mut game = Game::open(&Backend::Cpu, store.clone(), cups, &first());
    game.run(14);
    game.go((5000, 64));
    game.save();
    store
}

fn overwrite(store: &mut MemoryStore, key: Key, bytes: Vec<u8>) {
    store.write(&HashMap::from([(key, bytes)])).and_then(|()| store.commit()).unwrap();
}

/// With the checksum put right.
fn sealed(mut record: Vec<u8>) -> Vec<u8> {
    record.truncate(record.len() - 8);
    record.extend(xxhash_rust::xxh3::xxh3_64(&record).to_le_bytes());
    record
}

fn a_damaged_record_is_named_and_can_be_given_up() {
    let (mut store, key) = (left_behind(), Key::Region(CellPos::new(64, 0)));
    let sound = store.read(key).unwrap().unwrap();
    let changed = |at: usize| {
        Vec::from_iter((0..).zip(&sound).map(|(index, byte)| byte ^ u8::from(index == at) << 1))
    };
    for (bytes, cause) in [
        (changed(40), "checksum"),
        (sound[..30].into(), "checksum"),
        (Vec::new(), "cut short"),
        (changed(0), "not a grainfall record"),
        (sealed(changed(9)), "format version 514"),
        (store.read(Key::Region(CellPos::new(0, 0))).unwrap().unwrap(), "another place"),
    ] {
        overwrite(&mut store, key, bytes);
        let mut game = Game::open(&Backend::Cpu, store.clone(), cups, &first());
        let error = refused(&mut game, (64, 64));
        assert_eq!(error.key(), Some(key));
        assert_mentions(error, &["the region at (64, 0)", cause]);
        game.stream.discard(key).unwrap();
        game.go((64, 64));
        assert_eq!(game.cells().material((70, 58)), MaterialId::STONE);
    }
    overwrite(&mut store, Key::Game, vec![1; 50]);
    assert_mentions(
        Stream::open(store, cups, &first()).unwrap_err(),
        &["the saved game", "damaged"],
    );
}

fn a_record_with_any_contents_is_refused_or_runs() {
    let (mut store, mut dice, mut outcomes) = (left_behind(), Dice(3), [0; 2]);
    for key in [Key::Region(CellPos::new(0, 0)), Key::Parked(CellPos::new(0, 0))] {
        let sound = store.read(key).unwrap().unwrap();
        let body = miniz_oxide::inflate::decompress_to_vec(&sound[12..sound.len() - 8]).unwrap();
        for round in 0..150 {
            let mut body = body.clone();
            // Names and counts are near the ends.
            let at = dice.within(0..if round % 3 == 0 { body.len() as i32 } else { 200 }) as usize;
            let at = if round % 3 == 1 { body.len() - 1 - at } else { at };
            body[at] = dice.next() as u8;
            let record =
                [&sound[..12], &miniz_oxide::deflate::compress_to_vec(&body, 1), &[0; 8]].concat();
            overwrite(&mut store, key, sealed(record));
            let mut game = Game::open(&Backend::Cpu, store.clone(), cups, &first());
            let outcome = game.stream.wait_follow(&mut game.world, (64, 64));
            assert!(
                outcome.as_ref().err().is_none_or(|error| error.key() == Some(key)),
                "{outcome:?}"
            );
            outcomes[usize::from(outcome.is_ok())] += 1;
            game.run(3);
            game.save();
            store = left_behind();
        }
    }
    assert!(outcomes[0] > 50 && outcomes[1] > 10, "{outcomes:?}");
}

struct Fillable(MemoryStore, Arc<AtomicBool>);

impl Fillable {
    fn room(&self) -> io::Result<()> {
        if self.1.load(Relaxed) { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

impl Store for Fillable {
    fn read(&mut self, key: Key) -> io::Result<Option<Vec<u8>>> {
        self.0.read(key)
    }

    fn write(&mut self, records: &HashMap<Key, Vec<u8>>) -> io::Result<()> {
        self.room().and_then(|()| self.0.write(records))
    }

    fn commit(&mut self) -> io::Result<()> {
        self.room().and_then(|()| self.0.commit())
    }

    fn roll_back(&mut self) -> io::Result<()> {
        self.0.roll_back()
    }
}

fn a_full_store_stops_the_window_and_loses_nothing() {
    let (store, full) = (MemoryStore::new(), Arc::new(AtomicBool::new(false)));
    let mut game =
        Game::open(&Backend::Cpu, Fillable(store.clone(), Arc::clone(&full)), cups, &first());
    game.save();
    full.store(true, Relaxed);
    game.world.edit(Edit::paint(Rect::new(0, 0, 9, 9), MaterialId::OIL)).unwrap();
    let home = masses(&game.cells());
    let stop = (1..9999)
        .map(|step| (64, 64 + 128 * step))
        .find(|&center| game.stream.wait_follow(&mut game.world, center).is_err());
    assert_mentions(
        refused(&mut game, stop.unwrap()),
        &["the region at (", "cannot be written", "no storage space"],
    );
    game.run(1);
    let error = game.stream.wait_save(&mut game.world, b"").unwrap_err();
    assert!(
        matches!(error, StreamError::Write { cause, .. } if cause.kind() == ErrorKind::StorageFull)
    );
    assert_eq!(game.stream.saved_tick(), Some(0));

    full.store(false, Relaxed);
    game.save();
    drop(game);
    let mut game = Game::open(&Backend::Cpu, store, cups, &first());
    game.go((64, 64));
    assert_eq!(masses(&game.cells()), home);
}

fn a_world_that_has_strayed_from_its_stream_is_refused() {
    let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), cups, &first());
    let start = game.cells();
    game.world.set_recording(true);
    game.go((500, 64));
    let first_move = game.world.take_recorded_edits().remove(0).edit;
    assert_mentions(game.world.edit(first_move.clone()).unwrap_err(), &["corner is at (0, 0)"]);
    assert!(Bitmap::new(Grid::new(128, 128).unwrap(), lively()).apply(&first_move).is_err());
    game.go((64, 64));
    // It is in the same place, but the store has moved on.
    game.world.restore(start).unwrap();
    assert!(matches!(game.stream.follow(&mut game.world, (64, 64)), Err(StreamError::Astray)));
    assert!(matches!(game.stream.save(&mut game.world, b""), Err(StreamError::Astray)));
}

fn input_past_the_limits_is_refused() {
    let odd = Bitmap::new(Grid::new(100, 64).unwrap(), lively());
    assert_mentions(
        Stream::open(MemoryStore::new(), cups, &odd).unwrap_err(),
        &["width is 100", "multiple of 64"],
    );
    let long = grainfall::Material::new("x".repeat(2000), grainfall::Kind::Static, [1; 3]);
    let long =
        window(Rect::new(0, 0, 64, 64), lively().to_builder().material(long).build().unwrap());
    assert_mentions(
        Stream::open(MemoryStore::new(), cups, &long).unwrap_err(),
        &["2000 bytes", "1024"],
    );
    let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), cups, &first());
    assert_mentions(refused(&mut game, (0, i32::MIN)), &["coordinate", "1000000000"]);
    for corner in [(1_000_000_000, -1_000_000_000), (-1_000_000_000, 1_000_000_000)] {
        game.go(corner);
        game.run(3);
        assert!(game.world.grid().bounds().contains(corner));
    }
}
