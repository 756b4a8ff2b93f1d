//! Saves hold everything, and hold it in a form that later releases can open.

use super::{assert_mentions, assert_same, everything, fixture, rows, scene};
use crate::harness::{Backend, Suite, classic};
use grainfall::files::{self, Loader};
use grainfall::{
    CellPos, Edit, Gpu, Mass, MaterialId, MaterialSet, Materials, Rect, ScheduledEdit, Shape, Side,
    Snapshot, Stamp, World,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_save_taken_at_any_tick_carries_on_the_same,
        version_1_opens_whole,
        version_2_opens_whole,
        a_registry_with_other_ids_is_matched_by_name,
        a_cell_loses_the_sidecars_that_its_material_lost,
        a_missing_material_matters_only_if_it_is_used,
        a_renamed_registry_survives,
        a_failed_save_leaves_the_old_file,
        a_save_outlasts_a_reader_of_the_old_file,
        files_are_made_and_replaced_at_a_long_path,
    );
    #[cfg(unix)]
    cases!(suite.plain: a_save_replaces_the_file_behind_a_link_and_keeps_its_mode);
    cases!(suite.gpu: a_save_continues_on_the_other_backend);
    cases!(suite.both: a_recording_replays_to_the_same_hash);
}

/// Every action on every shape, each using a material that is not standard where it can.
fn every_edit() -> Vec<ScheduledEdit> {
    let (sandstone, acid, half) =
        (MaterialId::new(8), MaterialId::new(11), Mass::new(0.5).unwrap());
    let stamp =
        Stamp::from_fn(3, 2, |at| [MaterialId::AIR, acid, sandstone][at.x as usize]).unwrap();
    let edits = [
        Edit::paint(Rect::new(-2, 5, 9, 2), acid).fill(0.3, 9),
        Edit::paint_with_mass(Shape::line((3, 9), (20, 12), 1), MaterialId::WATER, half).only_air(),
        Edit::carve(Shape::polygon([(40, 15), (60, 18), (50, 36)]), 12).reported(),
        Edit::set_mass(CellPos::new(8, 39), half, MaterialId::WATER),
        Edit::stamp((30, 2), stamp.clone()).replacing(!MaterialSet::from(sandstone)),
        Edit::paint(Shape::mask((5, 1), stamp), sandstone).replacing([MaterialId::AIR, acid]),
        Edit::wake(Shape::circle((9, 9), 4)),
    ];
    (70..).zip(edits).map(|(at, edit)| ScheduledEdit::new(edit, at..at + 2)).collect()
}

pub fn advance(mut world: World, ticks: u64) -> Snapshot {
    world.step(None, ticks).unwrap();
    world.wait_snapshot().unwrap()
}

pub fn on_cpu(start: Snapshot, ticks: u64) -> Snapshot {
    advance(World::on_cpu(start).unwrap(), ticks)
}

/// A world in the thick of things, with every kind of edit still to come.
pub fn busy() -> Snapshot {
    let mut start = scene(&everything());
    start.edits.extend(every_edit());
    on_cpu(start, 23)
}

pub fn reopened(snapshot: &Snapshot) -> Snapshot {
    let loaded = files::decode(&files::encode(snapshot), "a.grain".as_ref()).unwrap();
    assert_eq!(loaded.notice(), None);
    assert_same(&loaded.snapshot, snapshot);
    loaded.snapshot
}

fn a_save_taken_at_any_tick_carries_on_the_same() {
    let mut hopping = busy();
    for _ in 0..150 {
        hopping = on_cpu(reopened(&hopping), 1);
    }
    assert_same(&hopping, &on_cpu(busy(), 150));
}

fn a_save_continues_on_the_other_backend(gpu: &Gpu) {
    let on_gpu = |start, ticks| advance(Backend::Gpu(gpu.clone()).world(start), ticks);
    let end = on_cpu(reopened(&on_gpu(reopened(&busy()), 50)), 40);
    assert_same(&end, &on_cpu(busy(), 90));
}

fn a_recording_replays_to_the_same_hash(backend: &Backend) {
    let mut replay = scene(&everything());
    replay.edits.clear();
    let mut live = World::on_cpu(replay.clone()).unwrap();
    for ScheduledEdit { edit, .. } in every_edit() {
        live.step(None, 5).unwrap();
        live.edit(edit.clone()).unwrap();
        replay.edits.push(ScheduledEdit::new(edit, live.tick()..live.tick() + 1));
    }
    let played = advance(backend.world(reopened(&replay)), live.tick() + 10);
    assert_same(&played, &advance(live, 10));
}

/// The fixture is `busy()` as the first release saved it, and must never be written again. So
/// `everything.toml` and `every_edit` must stay as they are, too.
fn version_1_opens_whole() {
    let loaded = Loader::new().load(fixture("version-1.grain")).unwrap();
    let (bitmap, start) = (&loaded.snapshot.bitmap, scene(&everything()));
    assert_eq!((loaded.rules_version, bitmap.tick(), bitmap.seed()), (1, 23, 7));
    assert_eq!(
        (bitmap.grid(), bitmap.materials()),
        (start.bitmap.grid(), start.bitmap.materials())
    );
    assert_eq!(loaded.snapshot.edits[2..], every_edit());
    let text = std::fs::read_to_string(fixture("version-1.txt")).unwrap();
    assert_eq!(rows(bitmap), text.lines().collect::<Vec<_>>());
    let cells = || bitmap.grid().bounds().cells().map(|at| bitmap.cell(at));
    let from = |side| cells().filter(|cell| cell.flow_source == Some(side)).count();
    let timers: u32 = cells().map(|cell| u32::from(cell.timer)).sum();
    let mass: f64 = cells().map(|cell| f64::from(cell.mass.to_f32())).sum();
    assert_eq!((from(Side::Left), from(Side::Right), timers, mass), (77, 81, 769, 497.75));
}

/// The fixture is the one above, opened and saved again under rules version 2. It must never be
/// written again either.
fn version_2_opens_whole() {
    let [first, second] = ["version-1.grain", "version-2.grain"]
        .map(|name| Loader::new().load(fixture(name)).unwrap());
    assert_eq!(std::fs::read(fixture("version-2.grain")).unwrap()[8], 2);
    assert_eq!(second.rules_version, 2);
    assert_same(&second.snapshot, &first.snapshot);
}

fn a_registry_with_other_ids_is_matched_by_name() {
    let (saved, mut game) = (busy(), classic());
    let old = saved.bitmap.materials();
    game = game.material(grainfall::Material::new("glass", grainfall::Kind::Static, [1, 2, 3]));
    for (_, material) in old.iter().collect::<Vec<_>>().into_iter().rev() {
        game = game.material(material.clone());
    }
    let game = game.reaction(old.reactions()[1].clone()).build().unwrap();
    assert_ne!(game.id("acid"), old.id("acid"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.GRAIN");
    files::save(&saved, &path).unwrap();
    let moved = Loader::new().with_materials(&game).load(&path).unwrap().snapshot;
    assert_eq!((moved.bitmap.materials(), rows(&moved.bitmap)), (&game, rows(&saved.bitmap)));
    assert_same(&moved.clone().with_materials(old).unwrap(), &saved);
    assert_eq!(rows(&on_cpu(moved, 60).bitmap), rows(&on_cpu(saved, 60).bitmap));
}

fn a_cell_loses_the_sidecars_that_its_material_lost() {
    let saved = busy();
    let game = saved.bitmap.materials().to_builder();
    let game = game.change("water", |m| m.mass_tracked = false);
    let game = game.change("ember", |m| m.burn_duration = Some(3));
    let game = game.change("oil", |m| m.kind = grainfall::Kind::Static).build().unwrap();
    let moved = reopened(&saved.with_materials(&game).unwrap()).bitmap;
    let of = |name| {
        let cells = moved.grid().bounds().cells().map(|at| moved.cell(at));
        cells.filter(|cell| Some(cell.material) == game.id(name)).collect::<Vec<_>>()
    };
    assert_eq!(of("water").iter().map(|cell| cell.mass).min(), Some(Mass::FULL));
    assert_eq!(of("ember").iter().map(|cell| cell.timer).max(), Some(2));
    assert!(of("oil").iter().all(|cell| cell.flow_source.is_none()));
}

fn a_missing_material_matters_only_if_it_is_used() {
    let with = |text: &str| {
        let text = format!("materials.mud = {{ color = '#010203', symbol = 'm' }}\n{text}");
        scene(&text).with_materials(&Materials::classic())
    };
    assert_eq!(rows(&with("map = 's#'").unwrap().bitmap), ["s#"]);
    assert_mentions(with("map = 'sm'").unwrap_err(), &["\"mud\""]);
    let later = "map = 's'\npaint = [{ material = 'mud', circle = [0, 0, 1], at = 9 }]";
    assert_mentions(with(later).unwrap_err(), &["\"mud\""]);
}

fn a_renamed_registry_survives() {
    let materials = classic().change("stone", |m| m.name = "Fels \"ü\"\n".into());
    let grid = grainfall::Grid::new(1, 1).unwrap();
    let saved = reopened(&grainfall::Bitmap::new(grid, materials.build().unwrap()).into());
    assert_eq!(saved.bitmap.materials().id("Fels \"ü\"\n"), Some(MaterialId::STONE));
}

fn a_failed_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = (folder.path().join("a.grain"), scene("map = 's'"));
    files::save(&good, &path).unwrap();
    let mut bad = good.clone();
    bad.edits = every_edit();
    assert_mentions(files::save(&bad, &path).unwrap_err(), &["a.grain", "not registered"]);
    assert_same(&files::load(&path).unwrap(), &good);
    assert_mentions(files::save(&good, path.join("b.grain")).unwrap_err(), &["b.grain"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

/// Windows will not replace a file that is open, and its virus scanner opens every new one.
fn a_save_outlasts_a_reader_of_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, new) = (folder.path().join("a.grain"), scene("map = 'w'"));
    files::save(&scene("map = 's'"), &path).unwrap();
    let reader = std::fs::File::open(&path).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(400));
            drop(reader);
        });
        files::save(&new, &path).unwrap();
    });
    assert_same(&files::load(&path).unwrap(), &new);
}

/// Windows takes over 260 characters only in a path of a special form.
fn files_are_made_and_replaced_at_a_long_path() {
    let folder = tempfile::tempdir().unwrap();
    let deep = folder.path().join("ü ".repeat(60) + "a").join("b".repeat(200));
    std::fs::create_dir_all(&deep).unwrap();
    for start in ["map = 's'", "map = 'w'"].map(scene) {
        files::save(&start, deep.join("a.grain")).unwrap();
        assert_same(&files::load(deep.join("a.grain")).unwrap(), &start);
    }
    grainfall::endless::DiskStore::open(deep.join("a.store")).unwrap();
}

#[cfg(unix)]
fn a_save_replaces_the_file_behind_a_link_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [real, link, held] =
        ["real", "link", "held"].map(|n| folder.path().join(n).with_extension("grain"));
    files::save(&scene("map = 's'"), &real).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    std::fs::hard_link(&real, &held).unwrap();
    files::save(&scene("map = 'w'"), &link).unwrap();
    assert_eq!(rows(&files::load(&real).unwrap().bitmap), ["w"]);
    assert_eq!(rows(&files::load(&held).unwrap().bitmap), ["s"], "it was overwritten in place");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
