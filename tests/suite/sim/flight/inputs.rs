//! A bad input names its limit, and changes nothing.

use super::thrown;
use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::Stage;
use grainfall::limits::{MAX_BLAST_RADIUS, MAX_FLYING};
use grainfall::{Edit, Error, Explosion, Material, MaterialId as Id, Rect, ScheduledEdit};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_bad_edit_is_refused);
    cases!(suite.plain: a_bad_setting_is_refused, a_bad_material_is_refused);
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}

fn a_bad_edit_is_refused(backend: &Backend) {
    let (all, mut start) =
        (Rect::new(0, 0, 40, 40), Stage::plain(40, 40).paint('s', 0, 30, 40, 10).0);
    let (hash, mut world) = (start.bitmap.hash(), backend.world(start.clone()));
    let bytes = world.stats().gpu_bytes;
    for (edit, words) in [
        (Edit::push(all, [f32::NAN, 0.0]), ["velocity", "finite"]),
        (Edit::push(all, [0.0, f32::NEG_INFINITY]), ["velocity", "finite"]),
        (thrown(all, Id::WATER, [f32::INFINITY, 0.0]), ["velocity", "finite"]),
        (thrown(all, Id::STONE, [1.0, 0.0]), ["velocity", "sand or liquid"]),
        (thrown(all, Id::GAS, [1.0, 0.0]), ["velocity", "sand or liquid"]),
        (Edit::carve(all, 9).with_velocity([1.0, 0.0]), ["velocity", "sand or liquid"]),
        (Edit::blast((9, 9), 9, 9).with_velocity([1.0, 0.0]), ["velocity", "push"]),
        (Edit::blast((9, 9), MAX_BLAST_RADIUS + 1, 9), ["radius is 257", "0 to 256"]),
        (Edit::blast((i32::MIN, 9), 9, 9), ["2147483648", "1000000000"]),
    ] {
        refused(start.bitmap.apply(&edit), &words);
        refused(world.edit(edit.clone()), &words);
        refused(world.schedule(ScheduledEdit::new(edit, 1..2)), &words);
    }
    assert_eq!(world.stats().gpu_bytes, bytes);
    world.step(None, 5).unwrap();
    assert_eq!([start.bitmap.hash(), world.wait_snapshot().unwrap().bitmap.hash()], [hash; 2]);

    // The limits themselves are allowed.
    for centre in [(-1_000_000_000, 1_000_000_000), (200, -100)] {
        start.bitmap.apply(&Edit::blast(centre, MAX_BLAST_RADIUS, 255)).unwrap();
    }
    assert_eq!(super::flying(&start.bitmap), 400);
}

fn a_bad_setting_is_refused() {
    let bitmap =
        || Stage::plain(9, 9).edit(thrown(Rect::new(0, 0, 3, 1), Id::SAND, [1.0, 0.0])).0.bitmap;
    for gravity in [0.0, -0.125, 0.0156, 0.501, f32::NAN, f32::INFINITY] {
        refused(bitmap().with_gravity(gravity), &["gravity", "0.015625 to 0.5"]);
    }
    refused(bitmap().with_max_flying(MAX_FLYING + 1), &["max_flying", "2097152"]);
    refused(bitmap().with_max_flying(2), &["max_flying is 2", "from 3"]);
    assert_eq!(bitmap().with_max_flying(MAX_FLYING).unwrap().max_flying(), MAX_FLYING);
}

fn a_bad_material_is_refused() {
    let with = |name, change: &dyn Fn(&mut Material)| classic().change(name, change).build();
    for name in ["gas", "fire", "stone", "air"] {
        refused(with(name, &|m| m.inertia = true), &[name, "inertia", "sand and liquids"]);
    }
    refused(with("oil", &|m| (m.inertia, m.rank) = (true, Some(0.5))), &["heavier than air"]);
    for debris in ["gas", "wood", "fire", "air"] {
        refused(
            with("stone", &|m| m.debris = Some(debris.into())),
            &["debris", "sand or a liquid"],
        );
    }
    refused(with("stone", &|m| m.debris = Some("grit".into())), &["debris", "\"grit\""]);
    refused(with("sand", &|m| m.debris = Some("water".into())), &["debris", "static"]);
    for radius in [0, 33] {
        refused(
            with("sand", &|m| m.explodes = Some(Explosion::new(radius, 0))),
            &["explodes", "1 to 32"],
        );
    }
    refused(with("fire", &|m| m.explodes = Some(Explosion::new(9, 0))), &["explodes", "fire"]);
}
