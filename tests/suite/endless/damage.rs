//! A store's file with changed bits is an error, and what is undamaged in it can be recovered.

use super::{Game, cups, lively, masses, window};
use crate::files::{assert_mentions, fixture};
use crate::harness::{Backend, Dice, Suite};
use grainfall::endless::{DiskStore, Key, MemoryStore, Store, Stream};
use grainfall::{Bitmap, CellPos, Edit, MaterialId, Rect};
use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::Path;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_changed_bit_is_an_error_or_changes_nothing,
        a_bit_that_changes_while_the_store_is_open_is_an_error,
        recovery_loses_only_what_is_damaged,
        a_game_goes_on_without_its_saved_window,
        a_store_that_has_lost_its_game_is_no_new_game,
        a_damaged_file_of_version_1_is_recovered,
    );
}

type Records = HashMap<Key, Vec<u8>>;

fn records(count: i32, bytes: i32, dice: &mut Dice) -> Records {
    let keys = (0..count).map(|n| Key::Region(CellPos::new(64 * n, -64))).chain([Key::Game]);
    keys.map(|key| (key, (0..dice.within(1..bytes)).map(|_| dice.next() as u8).collect())).collect()
}

/// The records of its last save, and the file as a kill just after that leaves it and as a quit does. It
/// also has held an earlier save and an unsaved draft.
fn played(path: &Path, count: i32, bytes: i32) -> (Records, [Vec<u8>; 2]) {
    let (mut store, mut dice) = (DiskStore::open(path).unwrap(), Dice(1));
    let [mut saved, later, unsaved] =
        [count, count / 2, count].map(|n| records(n, bytes, &mut dice));
    for records in [&saved, &later] {
        store.write(records).and_then(|()| store.commit()).unwrap();
    }
    saved.extend(later);
    let killed = std::fs::read(path).unwrap();
    store.write(&unsaved).unwrap();
    drop(store);
    (saved, [killed, std::fs::read(path).unwrap()])
}

fn read_all(store: &mut DiskStore, saved: &Records) -> io::Result<Records> {
    let read = |&key| Some(store.read(key).transpose()?.map(|record| (key, record)));
    saved.keys().filter_map(read).collect()
}

/// Bits of the file's header, and then others, most of them near the start of a page, where its index is.
fn flips(file: &[u8], count: usize) -> Vec<(usize, u8)> {
    let (mut dice, header) = (Dice(7), (0..8).map(|bit| (9, 1 << bit)));
    let pages = Vec::from_iter((0..file.len()).step_by(4096).filter(|&at| file[at] != 0));
    let other = |n: usize| {
        let page = if n.is_multiple_of(8) { 0 } else { *dice.pick(&pages) };
        (page + dice.within(0..[320, 64, 320, 4096][n % 4]) as usize, 1 << dice.within(0..8))
    };
    header.chain((0..count).map(other)).collect()
}

fn write_flipped(path: &Path, file: &[u8], (at, bit): (usize, u8)) {
    let mut bytes = file.to_vec();
    bytes[at] ^= bit;
    std::fs::write(path, bytes).unwrap();
}

fn a_changed_bit_is_an_error_or_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.store");
    let ((saved, files), mut errors) = (played(&path, 40, 500), 0);
    for file in &files {
        for flip in flips(file, 120) {
            write_flipped(&path, file, flip);
            match DiskStore::open(&path).and_then(|mut store| read_all(&mut store, &saved)) {
                Ok(read) => assert!(read == saved, "{flip:?} went unnoticed"),
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::InvalidData, "{flip:?}: {error}");
                    errors += 1;
                }
            }
        }
        for length in [0, 100, 4096] {
            std::fs::write(&path, &file[..length]).unwrap();
            assert_eq!(DiskStore::open(&path).unwrap_err().kind(), ErrorKind::InvalidData);
        }
    }
    assert!(errors > 100, "{errors}");
}

/// The store is larger than redb's cache.
fn a_bit_that_changes_while_the_store_is_open_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.store");
    let (saved, _) = played(&path, 3000, 6000);
    let mut store = DiskStore::open(&path).unwrap();
    let mut file = std::fs::read(&path).unwrap();
    let row = (-64_i32).to_be_bytes();
    for at in Vec::from_iter((0..file.len()).filter(|&at| file[at..].starts_with(&row))) {
        file[at + 3] ^= 1;
    }
    // Windows lets nothing else write to the file.
    if std::fs::write(&path, file).is_ok() {
        assert_mentions(
            read_all(&mut store, &saved).map(drop).unwrap_err(),
            &["game.store", "damaged"],
        );
        drop(store);
        assert_eq!(DiskStore::open(&path).unwrap_err().kind(), ErrorKind::InvalidData);
    }
}

fn recovery_loses_only_what_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let [path, new] = ["game.store", "new.store"].map(|name| folder.path().join(name));
    let ((saved, files), mut losses) = (played(&path, 40, 500), 0);
    for file in &files {
        for flip in flips(file, 40) {
            write_flipped(&path, file, flip);
            let lost = DiskStore::recover(&path, &new).unwrap();
            let mut read = read_all(&mut DiskStore::open(&new).unwrap(), &saved).unwrap();
            read.retain(|_, record| !record.is_empty());
            let mut sound = saved.clone();
            sound.retain(|key, _| !lost.contains(key));
            assert!(lost.len() <= 1 && read == sound, "{flip:?} lost {lost:?}");
            losses += lost.len();
            std::fs::remove_file(&new).unwrap();
        }
    }
    assert!(losses > 0);
    assert_eq!(DiskStore::recover(&path, &path).unwrap_err().kind(), ErrorKind::AlreadyExists);
    std::fs::write(&path, "a letter").unwrap();
    assert_mentions(DiskStore::recover(&path, &new).unwrap_err(), &["game.store"]);
    assert!(!new.exists());
}

/// Flips a bit in each copy of a record.
fn damage(path: &Path, key: Key) {
    let copy = path.with_extension("copy");
    std::fs::copy(path, &copy).unwrap();
    let record = DiskStore::open(&copy).unwrap().read(key).unwrap().unwrap();
    let mut file = std::fs::read(path).unwrap();
    for at in Vec::from_iter((0..file.len()).filter(|&at| file[at..].starts_with(&record))) {
        file[at + 20] ^= 1;
    }
    std::fs::write(path, file).unwrap();
}

fn a_game_goes_on_without_its_saved_window() {
    let folder = tempfile::tempdir().unwrap();
    let [path, new] = ["game.store", "new.store"].map(|name| folder.path().join(name));
    let first = window(Rect::new(0, 0, 128, 128), lively());
    let store = DiskStore::open(&path).unwrap();
    let mut game = Game::open(&Backend::Cpu, store, cups, &first.clone().with_seed(9));
    game.world.edit(Edit::paint(Rect::new(0, 0, 3, 3), MaterialId::WOOD)).unwrap();
    let contents = |bitmap: &Bitmap| {
        let cells = Vec::from_iter(bitmap.grid().bounds().cells().map(|at| bitmap.cell(at)));
        (bitmap.seed(), cells, masses(bitmap))
    };
    let home = contents(&game.cells());
    game.go((5000, 64));
    game.save();
    drop(game);

    damage(&path, Key::Game);
    assert_mentions(DiskStore::open(&path).unwrap_err(), &["game.store", "damaged"]);
    assert_eq!(DiskStore::recover(&path, &new).unwrap(), [Key::Game]);
    let refused = Stream::open(DiskStore::open(&new).unwrap(), cups, &first).unwrap_err();
    assert_eq!(refused.key(), Some(Key::Game));
    let (stream, start) = Stream::recover(DiskStore::open(&new).unwrap(), cups, &first).unwrap();
    assert!(contents(&start.bitmap) == home && stream.notes().is_none());
    Game { stream, world: Backend::Cpu.world(start) }.save();
    let mut game = Game::open(&Backend::Cpu, DiskStore::open(&new).unwrap(), cups, &first);
    assert!(contents(&game.cells()) == home);
}

fn a_store_that_has_lost_its_game_is_no_new_game() {
    let (mut store, first) = (MemoryStore::new(), window(Rect::new(0, 0, 64, 64), lively()));
    Game::open(&Backend::Cpu, store.clone(), cups, &first).save();
    store.write(&[(Key::Game, b"none".into())].into()).and_then(|()| store.commit()).unwrap();
    assert_mentions(Stream::open(store, cups, &first).unwrap_err(), &["the saved game", "missing"]);
}

fn a_damaged_file_of_version_1_is_recovered() {
    let folder = tempfile::tempdir().unwrap();
    let [path, new] = ["game.store", "new.store"].map(|name| folder.path().join(name));
    std::fs::copy(fixture("version-1.store"), &path).unwrap();
    damage(&path, Key::Region(super::FAR));
    assert_eq!(DiskStore::open(&path).unwrap_err().kind(), ErrorKind::InvalidData);
    DiskStore::recover(&path, &new).unwrap();
    let first = window(Rect::new(0, 0, 192, 128), lively());
    let mut game = Game::open(&Backend::Cpu, DiskStore::open(new).unwrap(), cups, &first);
    assert_eq!(game.stream.notes(), Some(&b"version 1"[..]));
    let error = game.stream.wait_follow(&mut game.world, super::FAR).unwrap_err();
    assert_eq!(error.key(), Some(Key::Region(super::FAR)));
}
