//! Saving an endless game, and opening it again.

use super::{FAR, Game, cups, drawn, lively, masses, window};
use crate::files::{assert_mentions, fixture};
use crate::harness::{Backend, Suite};
use crate::sim::random::assert_same_cells;
use grainfall::endless::{DiskStore, Key, MemoryStore, Stream};
use grainfall::{
    Bitmap, CellPos, Edit, Kind, Material, MaterialId, Materials, Rect, ScheduledEdit, files,
};
use std::path::PathBuf;

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_save_is_the_window_and_the_store_at_one_tick, a_change_of_materials_keeps_the_stream_going);
    cases!(suite.plain: regions_are_matched_to_materials_by_name, a_store_of_each_format_version_opens, the_command_says_that_it_cannot_run_a_window);
    cases!(suite.plain: a_store_goes_on_wherever_it_was_written);
}

fn first() -> Bitmap {
    window(Rect::new(FAR.x, FAR.y, 192, 128), lively()).with_seed(5)
}

fn walk(game: &mut Game, steps: std::ops::Range<i32>) {
    for step in steps {
        game.go((FAR.x + 50 * (step % 7), FAR.y + 70 * (step % 3)));
        game.run(6);
    }
}

fn a_save_is_the_window_and_the_store_at_one_tick(backend: &Backend) {
    let store = MemoryStore::new();
    let mut game = Game::open(backend, store.clone(), cups, &first());
    assert_eq!((game.stream.notes(), game.stream.saved_tick()), (None, None));
    let rain = Edit::paint(Rect::new(FAR.x, FAR.y, 300, 1), MaterialId::WATER).fill(0.1, 0);
    game.world.schedule(ScheduledEdit::new(rain, 20..70)).unwrap();
    walk(&mut game, 0..9);
    // It begins just after a move, and the game goes on over it.
    game.go((FAR.x - 90, FAR.y));
    assert!(game.stream.save(&mut game.world, b"notes").unwrap());
    assert!(!game.stream.save(&mut game.world, b"others").unwrap());
    walk(&mut game, 9..25);
    let unbroken = game.cells();
    while game.stream.is_saving() {
        game.stream.follow(&mut game.world, (FAR.x, FAR.y)).unwrap();
    }
    assert_eq!(game.stream.saved_tick(), Some(54));
    // Far enough for the draft to be written to the store.
    (1..60).for_each(|step| game.go((FAR.x - 192 * step, FAR.y)));
    drop(game);

    let mut game = Game::open(backend, store, cups, &first().with_seed(6));
    assert_eq!((game.stream.notes(), game.stream.saved_tick()), (Some(&b"notes"[..]), Some(54)));
    walk(&mut game, 9..25);
    assert_same_cells(&unbroken, &game.cells(), "reopened");
}

/// It leaves a store in the folder `GRAINFALL_STORES`, and opens those that other platforms left there.
fn a_store_goes_on_wherever_it_was_written() {
    use std::env::consts::{ARCH, OS};
    let open = |path| Game::open(&Backend::Cpu, DiskStore::open(path).unwrap(), cups, &first());
    let scratch = tempfile::tempdir().unwrap();
    let shared = std::env::var_os("GRAINFALL_STORES").map_or(scratch.path().into(), PathBuf::from);
    let own = shared.join(format!("{OS}-{ARCH}.store"));
    _ = std::fs::remove_file(&own);
    let mut game = open(own);
    walk(&mut game, 0..9);
    game.save();
    walk(&mut game, 9..16);
    let unbroken = game.cells();
    drop(game);

    let copies = tempfile::tempdir().unwrap();
    for store in shared.read_dir().unwrap().map(Result::unwrap) {
        let (name, copy) = (store.file_name(), copies.path().join(store.file_name()));
        std::fs::copy(store.path(), &copy).unwrap();
        let mut game = open(copy);
        walk(&mut game, 9..16);
        assert_same_cells(&unbroken, &game.cells(), name.to_str().unwrap());
    }
}

fn a_change_of_materials_keeps_the_stream_going(backend: &Backend) {
    let mut game = Game::open(backend, MemoryStore::new(), cups, &first());
    game.run(30);
    let before = masses(&game.cells());
    game.go((0, 0));
    // It overtakes a move that is being prepared, and takes the ids past 16.
    game.stream.follow(&mut game.world, (FAR.x + 96, FAR.y + 64)).unwrap();
    let more = (0..12).map(|n| Material::new(format!("m{n}"), Kind::Static, [n; 3]));
    let more = more.fold(lively().to_builder(), |builder, material| builder.material(material));
    game.world.edit(Edit::change_materials(more.build().unwrap())).unwrap();
    game.world.edit(Edit::paint(Rect::new(0, 0, 2, 2), MaterialId::new(19))).unwrap();
    game.go((FAR.x + 96, FAR.y + 64));
    assert_eq!(masses(&game.cells()), before);
    game.go((0, 0));
    assert_eq!(game.cells().material((1, 1)), MaterialId::new(19));
}

fn with(names: &[&str]) -> Materials {
    let solid = |name: &&str| Material::new(*name, Kind::Static, [name.len() as u8; 3]);
    names
        .iter()
        .map(solid)
        .fold(lively().to_builder(), |builder, one| builder.material(one))
        .build()
        .unwrap()
}

fn regions_are_matched_to_materials_by_name() {
    let (store, area) = (MemoryStore::new(), Rect::new(0, 0, 64, 64));
    let open = |names| {
        Game::open(&Backend::Cpu, store.clone(), drawn(Vec::new()), &window(area, with(names)))
    };
    let mut game = open(&["gold", "unused", "tin"]);
    let [gold, tin] = ["gold", "tin"].map(|name| game.world.materials().id(name).unwrap());
    game.world.edit(Edit::paint(CellPos::new(1, 1), gold)).unwrap();
    game.go((500, 32));
    game.world.edit(Edit::paint(CellPos::new(500, 1), tin)).unwrap();
    game.save();
    drop(game);

    let name = |game: &Game, at| {
        game.world.materials().get(game.world.mirror().material(at)).unwrap().name.clone()
    };
    let mut game = open(&["tin", "lead", "zinc", "gold"]);
    assert_eq!(name(&game, (500, 1)), "tin");
    game.go((32, 32));
    assert_eq!(name(&game, (1, 1)), "gold");
    drop(game);

    let mut game = open(&["tin"]);
    let error = game.stream.wait_follow(&mut game.world, (32, 32)).unwrap_err();
    assert_eq!(error.key(), Some(Key::Region(CellPos::new(0, 0))));
    assert_mentions(error, &["the region at (0, 0)", "\"gold\"", "no material of that name"]);
}

fn a_store_of_each_format_version_opens() {
    let first = check_fixture("version-1.store", "aa58550933bfa752");
    check_fixture("version-2.store", "aa58550933bfa752");
    // Its window went away and came back, so that its regions were written again. Cells in flight
    // that have just returned do not show until the next tick, so it has another hash.
    let last = check_fixture("version-2-records-2.store", "1e17cdfd5f4b13bd");
    assert_eq!((first.grid(), first.totals()), (last.grid(), last.totals()));
    assert_eq!([first.flying_cells().len(), last.flying_cells().len()], [1920; 2]);
    let same = |at| first.cell(at).flying || first.cell(at) == last.cell(at);
    assert!(first.grid().bounds().cells().all(same));
}

/// It was left after 12 ticks of `cups` with a fire in them, and saved 3 ticks later, a window farther right.
/// Each later version is the first, saved again. Returns the window as it opens.
fn check_fixture(name: &str, hash: &str) -> Bitmap {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.store");
    std::fs::copy(fixture(name), &path).unwrap();
    let nothing_new =
        |region: &mut Bitmap| Err(format!("{:?} is missing", region.grid().bounds()).into());
    let mut game = Game::open(&Backend::Cpu, DiskStore::open(path).unwrap(), nothing_new, &first());
    assert_eq!((game.stream.notes(), game.world.tick()), (Some(&b"version 1"[..]), 15));
    let in_the_window = game.cells();
    game.go((FAR.x + 96, FAR.y + 64));
    let stored = game.cells();
    let colored = stored.grid().bounds().cells().filter(|&at| stored.color(at) == Some([9, 8, 7]));
    let counts = [stored.bodies().count(), stored.flying_cells().len(), colored.count()];
    assert_eq!(
        (&in_the_window.hash().to_string()[..], &stored.hash().to_string()[..], counts),
        (hash, "6f50f42008b22227", [3, 1440, 1440])
    );
    assert_eq!(stored.cell((FAR.x + 9, FAR.y + 2)).timer, 12);
    in_the_window
}

fn the_command_says_that_it_cannot_run_a_window() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("window.grain");
    files::save(&Stream::open(MemoryStore::new(), cups, &first()).unwrap().1, &path).unwrap();
    let mut run = std::process::Command::new(env!("CARGO_BIN_EXE_grainfall"));
    let run =
        run.arg("run").arg(&path).args(["--backend", "cpu", "--ticks", "1"]).output().unwrap();
    assert!(!run.status.success());
    assert_mentions(String::from_utf8_lossy(&run.stderr), &["window.grain", "endless"]);
}
