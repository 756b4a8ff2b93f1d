//! Bodies in scenes, saves and the report.

use super::command::Folder;
use super::damage::{find, forged, fuzz_save, fuzz_scene, refused, replaced, tag, with_number};
use super::saves::{on_cpu, reopened};
use super::{assert_mentions, assert_same, fixture, scene};
use crate::harness::{Suite, classic};
use grainfall::bodies::{BodyId, Drive, Pose};
use grainfall::files::Loader;
use grainfall::{CellPos, Edit, Gpu, Kind, Material, MaterialId, ScheduledEdit, Snapshot, Stamp};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        every_key_reaches_its_field,
        a_save_taken_at_any_tick_carries_on_the_same,
        the_released_save_opens_whole,
        a_save_takes_the_ids_of_another_registry,
        the_command_runs_them_and_a_save_resumes_them_closely,
        impossible_bodies_are_refused,
        fuzzed_saves,
        fuzzed_scenes,
    );
    cases!(suite.gpu: the_command_gives_one_result_on_both_backends);
}

fn text() -> String {
    super::fixture_scene("bodies.toml")
}

fn released() -> Vec<u8> {
    std::fs::read(fixture("bodies.grain")).unwrap()
}

fn every_key_reaches_its_field() {
    let Snapshot { bitmap, motions, .. } = scene(&text());
    let boxes =
        bitmap.bodies().map(|body| (body.pose.position(), body.cells.width(), body.cells.height()));
    assert_eq!(
        Vec::from_iter(boxes),
        [([6.0, 30.0], 14, 8), ([35.0, 15.0], 11, 11), ([60.0, 36.0], 8, 3)]
    );
    let motions = Vec::from_iter(motions.iter().map(|one| (one.velocity, one.spin, one.drive)));
    let expected = [
        ([0.5, 1.0].into(), 0.02, Drive::Free),
        ([0.0, 0.0].into(), -0.1, Drive::Pinned),
        ([0.25, 0.5].into(), 0.0, Drive::Kinematic { until: Some(30) }),
    ];
    assert_eq!(motions, expected);
    assert_eq!(bitmap.materials().iter().last().unwrap().1.density, Some(0.9));
}

/// With every kind of edit of a body still to come.
fn scripted() -> Snapshot {
    let (mut start, id) = (scene(&text()), BodyId::new);
    let (cells, corner) =
        (Stamp::from_fn(4, 3, |_| MaterialId::WOOD).unwrap(), CellPos::new(50, 50));
    let moves = (0..30).map(|tick| {
        let pose = Pose::new([60.0, 36.0 + 0.7 * tick as f64], 0.02 * tick as f32).unwrap();
        (Edit::move_bodies([(id(2), pose)]), tick)
    });
    let others = [
        Edit::add_wader(id(5), 4, 9, corner),
        Edit::add_body(id(6), cells.clone(), corner),
        Edit::split_body(id(0), (2, 2), cells, Some(id(7))),
        Edit::fix_body(id(6)),
        Edit::remove_body(id(1)),
    ];
    start.edits.extend(
        moves
            .chain(others.into_iter().zip(5..))
            .map(|(edit, at)| ScheduledEdit::new(edit, at..at + 1)),
    );
    start
}

fn a_save_taken_at_any_tick_carries_on_the_same() {
    let mut hopping = scripted();
    assert_eq!(reopened(&hopping).motions, hopping.motions);
    for _ in 0..80 {
        hopping = on_cpu(reopened(&hopping), 1);
    }
    assert_same(&hopping, &on_cpu(scripted(), 80));
}

/// The fixture is as the first release with bodies saved it, and must never be written again.
fn the_released_save_opens_whole() {
    let Snapshot { bitmap, motions, .. } =
        Loader::new().load(fixture("bodies.grain")).unwrap().snapshot;
    let start = scene(&text());
    assert_eq!(
        (released()[8], bitmap.tick(), bitmap.materials()),
        (2, 12, start.bitmap.materials())
    );
    assert!(
        bitmap.bodies().map(|body| body.cells).eq(start.bitmap.bodies().map(|body| body.cells))
    );
    assert!(motions.iter().map(|one| one.drive).eq(start.motions.iter().map(|one| one.drive)));
    assert_eq!(bitmap.hash().to_string(), "1e3b0ea5b83213b0");
}

fn a_save_takes_the_ids_of_another_registry() {
    let registry = |kind| {
        let added = [("first", Kind::Sand), ("ice", kind)]
            .map(|(name, kind)| Material::new(name, kind, [9; 3]));
        added.into_iter().fold(classic(), |all, one| all.material(one)).build().unwrap()
    };
    let load = |kind| Loader::new().with_materials(&registry(kind)).load(fixture("bodies.grain"));
    let bucket = load(Kind::Static).unwrap().snapshot.bitmap.bodies().last().unwrap();
    assert_eq!(bucket.cells.material((7, 0)), MaterialId::new(9));
    assert_mentions(load(Kind::Water).unwrap_err(), &["ice", "only static"]);
}

fn the_command_runs_them_and_a_save_resumes_them_closely() {
    let folder = Folder::with_scene(&text());
    let unbroken = folder.report("a.toml --ticks 4000 --until-settled --backend cpu --out a.txt");
    assert_eq!((&unbroken["settled"], &unbroken["cells"]["wood"]), (&true.into(), &112.into()));
    assert!(
        folder.read("a.txt").iter().filter(|&&symbol| symbol == b'W').count().abs_diff(112) < 5
    );
    folder.report("a.toml --ticks 20 --backend cpu --out a.grain");
    let resumed = folder.report("a.grain --ticks 4000 --until-settled --backend cpu");
    for end in [unbroken, resumed] {
        let bodies = end["bodies"].as_array().unwrap();
        assert_eq!(Vec::from_iter(bodies.iter().map(|body| &body["cells"])), [112, 81, 10]);
        let depths = Vec::from_iter(bodies.iter().map(|body| body["center"][1].as_f64().unwrap()));
        assert!(matches!(depths[..], [42.5..45.5, 20.4..20.6, 53.1..53.3]), "{depths:?}");
    }
}

fn the_command_gives_one_result_on_both_backends(_: &Gpu) {
    let folder = Folder::with_scene(&text());
    let [cpu, gpu] =
        ["cpu", "gpu"].map(|on| folder.report(&format!("a.toml --ticks 90 --backend {on}")));
    assert_eq!((&cpu["hash"], &cpu["bodies"]), (&gpu["hash"], &gpu["bodies"]));
}

fn impossible_bodies_are_refused() {
    let save = released();
    refused(&with_number(&save, "bodies", 5000), &["5000", "4096"]);
    refused(&with_number(&save, "pose", 1 << 20), &["body 0 does not match"]);
    let far = forged(&save, |body| {
        let x = find(body, &tag("pose")) + tag("pose").len();
        body[x..x + 8].copy_from_slice(&i64::MAX.to_le_bytes());
    });
    refused(&far, &["1100000000"]);
    refused(&with_number(&save, "spin", f32::NAN.to_bits()), &["spin", "finite"]);
    refused(&replaced(&save, &tag("shown"), &tag("joints")), &["\"joints\"", "newer"]);
}

fn fuzzed_saves() {
    fuzz_save(&released());
    fuzz_save(&grainfall::files::encode(&scripted()));
}

fn fuzzed_scenes() {
    fuzz_scene(&text());
}
