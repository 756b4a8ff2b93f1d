//! The store on disk, under a process that is killed, runs out of room, or is not alone.

use super::{Game, cups, lively, window};
use crate::files::assert_mentions;
use crate::harness::{Backend, Dice, Suite};
use grainfall::endless::{DiskStore, Key, Store};
use grainfall::{Bitmap, CellPos, Edit, MaterialId, Rect};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_store_opens_as_of_the_last_save_however_its_process_is_killed,
        a_store_that_another_process_holds_is_refused,
        a_file_that_is_no_store_is_an_error,
        the_file_is_little_larger_than_its_records,
    );
    #[cfg(target_os = "linux")]
    cases!(suite.plain: a_full_disk_is_an_error_and_loses_nothing);
}

const CHILD: &str = "GRAINFALL_TEST_STORE";
/// A round marks so many places, of which all but the last are then in the store.
const PLACES: i32 = 4;

fn first() -> Bitmap {
    window(Rect::new(0, 0, 256, 256), lively())
}

fn open(path: &Path) -> Game {
    Game::open(&Backend::Cpu, DiskStore::open(path).unwrap(), cups, &first())
}

/// Each round is a tick, and writes its number in every place.
fn mark(place: i32) -> Rect {
    Rect::new(1000 * place, 0, 1, 1)
}

fn round_in(game: &mut Game, place: i32) -> u64 {
    game.go((mark(place).x, 0));
    let color = game.world.mirror().color((mark(place).x, 0)).filter(|color| color[2] == 255);
    color.map_or(0, |[low, high, _]| u16::from_le_bytes([low, high]).into())
}

/// In a process that one of these tests has started, it plays and saves until that is killed. It prints
/// what it is about to do, and any error, after which it waits for a line and tries again.
pub fn be_the_child() -> Option<ExitCode> {
    let path = std::env::var_os(CHILD)?;
    println!("opening");
    let mut game = open(path.as_ref());
    let insist = |attempt: &mut dyn FnMut() -> Result<(), grainfall::endless::StreamError>| {
        while let Err(error) = attempt() {
            println!("failed: {error}");
            assert!(std::io::stdin().lines().next().is_some(), "the test has ended");
        }
    };
    loop {
        let round = game.world.tick() + 1;
        game.run(1);
        // New ground, so that the file grows.
        let onward = (0, 5000 + 256 * round as i32);
        insist(&mut || game.stream.wait_follow(&mut game.world, onward).map(drop));
        for place in 0..PLACES {
            insist(&mut || game.stream.wait_follow(&mut game.world, (mark(place).x, 0)).map(drop));
            let color = [round as u8, (round >> 8) as u8, 255];
            game.world.edit(Edit::paint(mark(place), MaterialId::STONE).with_color(color)).unwrap();
        }
        println!("saving {round}");
        insist(&mut || game.stream.wait_save(&mut game.world, &round.to_le_bytes()));
        println!("saved {round}");
    }
}

/// `setup` is run in its shell first.
fn start(path: &Path, setup: Option<&str>) -> (Child, impl Iterator<Item = String> + use<>) {
    let program = std::env::current_exe().unwrap();
    let mut command = Command::new(if setup.is_some() { Path::new("bash") } else { &program });
    if let Some(setup) = setup {
        command.args(["-c", &format!("{setup}; exec \"$0\"")]).arg(&program);
    }
    let mut child =
        command.env(CHILD, path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    (child, lines)
}

fn kill(mut child: Child) {
    child.kill().and_then(|()| child.wait()).unwrap();
}

/// The round that it was saved in, which every part of it must agree on.
fn check(path: &Path) -> u64 {
    let mut game = open(path);
    let round = game.world.tick();
    assert_eq!(game.stream.notes(), (round > 0).then_some(&round.to_le_bytes()[..]));
    for place in (0..PLACES).rev() {
        assert_eq!(round_in(&mut game, place), round, "place {place}");
    }
    round
}

fn a_store_opens_as_of_the_last_save_however_its_process_is_killed() {
    let (folder, mut dice, mut cut_short) = (tempfile::tempdir().unwrap(), Dice(11), 0);
    let (mut path, mut last) = (folder.path().join("game.store"), 0);
    for attempt in 0..60 {
        // The first kills come as a file is made, and the rest as it is opened or saved to.
        if attempt < 10 {
            (path, last) = (folder.path().join(format!("{attempt}.store")), 0);
        }
        let (child, mut lines) = start(&path, None);
        let cue = if attempt < 10 || attempt % 5 == 0 { "opening" } else { "saving" };
        let mut said = vec![lines.find(|line| line.starts_with(cue)).unwrap()];
        std::thread::sleep(
            Duration::from_micros(1 << dice.within(6..16))
                .mul_f32(1.0 + dice.within(0..100) as f32 / 100.0),
        );
        kill(child);
        said.extend(lines);
        let newest = |word| {
            said.iter().rev().find_map(|line| line.strip_prefix(word)?.parse().ok()).unwrap_or(last)
        };
        let (saved, begun, round) = (newest("saved "), newest("saving "), check(&path));
        assert!(
            round == saved || round == begun,
            "attempt {attempt}: round {round} after {said:?}"
        );
        (last, cut_short) = (round, cut_short + u32::from(begun > saved));
    }
    let files = Vec::from_iter(folder.path().read_dir().unwrap().map(|one| one.unwrap().path()));
    assert!(files.iter().all(|file| file.extension() == Some("store".as_ref())), "{files:?}");
    assert!(cut_short >= 10, "only {cut_short} kills came during a save");
}

fn a_store_that_another_process_holds_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("held.store");
    let (child, mut lines) = start(&path, None);
    lines.find(|line| line == "saved 1").unwrap();
    let error = DiskStore::open(&path).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ResourceBusy);
    assert_mentions(error, &["held.store", "open already"]);
    // It has not been disturbed.
    lines.find(|line| line == "saved 3").unwrap();
    kill(child);
    assert!(check(&path) >= 3);
}

/// A limit on the size of files fails a write as a full disk does, and can be lifted.
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_loses_nothing() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    for lifted in [false, true] {
        let path = folder.path().join(format!("{lifted}.store"));
        let (mut child, mut lines) = start(&path, Some("trap '' XFSZ; ulimit -S -f 400"));
        let mut saved = 0;
        let failure = lines
            .by_ref()
            .inspect(|line| saved += u64::from(line.starts_with("saved")))
            .find(|line| line.starts_with("failed"));
        assert_mentions(failure.unwrap(), &["cannot be written", ".store", "too large"]);
        if lifted {
            let lift = Command::new("prlimit")
                .args(["--fsize=unlimited:", "--pid", &child.id().to_string()])
                .status();
            assert!(lift.unwrap().success());
            writeln!(child.stdin.as_ref().unwrap()).unwrap();
            assert_eq!(lines.next(), Some(format!("saved {}", saved + 1)));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(saved > 0 && if lifted { check(&path) > saved } else { check(&path) == saved });
    }
}

fn a_file_that_is_no_store_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.store");
    assert_mentions(
        DiskStore::open(folder.path().join("nowhere/a.store")).unwrap_err(),
        &["a.store", "no file can be made in its folder"],
    );
    std::fs::write(&path, "a letter").unwrap();
    assert_mentions(DiskStore::open(&path).unwrap_err(), &["game.store"]);
    assert_eq!(std::fs::read(&path).unwrap(), b"a letter");
}

fn the_file_is_little_larger_than_its_records() {
    let (folder, mut dice, mut bytes) = (tempfile::tempdir().unwrap(), Dice(2), 0);
    let path = folder.path().join("game.store");
    let mut store = DiskStore::open(&path).unwrap();
    for x in 0..40 {
        let record = |y| {
            (Key::Region(CellPos::new(64 * x, 64 * y)), vec![1; dice.within(200..2000) as usize])
        };
        let column = HashMap::from_iter((0..64).map(record));
        bytes += column.values().map(Vec::len).sum::<usize>() as u64;
        store.write(&column).unwrap();
    }
    store.commit().unwrap();
    drop(store);
    let length = path.metadata().unwrap().len();
    assert!(length < bytes * 3 / 2, "{length} for {bytes}");
}
