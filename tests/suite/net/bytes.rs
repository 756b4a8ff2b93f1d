//! Edits as bytes, and checksums.

use crate::files::{assert_mentions, fixture};
use crate::harness::{Backend, Dice, Suite};
use crate::sim::heat::random;
use crate::sim::properties::seeds;
use grainfall::bodies::{BodyId, Pose};
use grainfall::{
    Bitmap, CellPos, Edit, Gpu, Grid, Mass, MaterialId as Id, Materials, Rect, Shape, Stamp, World,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        the_released_bytes_are_still_read,
        the_edits_of_random_worlds_come_back_whole,
        what_cannot_be_read_is_refused_by_its_cause,
        fuzzed_edits_are_refused_or_run,
    );
    cases!(suite.both: a_checksum_notices_any_change_of_state);
    cases!(suite.gpu: checksums_and_blasts_match_the_cpu);
}

/// Every short form, every option, and some packed ones.
fn samples() -> Vec<Edit> {
    let (area, pose) = (Rect::new(-3, 4, 20, 9), Pose::new([7.25, -9.5], 1.0).unwrap());
    let (stamp, [first, second]) =
        (Stamp::from_fn(3, 2, |at| Id::new(at.x as u8)).unwrap(), [1, 300].map(BodyId::new));
    vec![
        Edit::carve(Shape::circle((30, 20), 6), 50).reported(),
        Edit::paint(Shape::line((1, 2), (-1_000_000, 9), 1), Id::WATER)
            .only_air()
            .fill(0.5, 7)
            .with_velocity([1.5, -2.0]),
        Edit::paint(Shape::polygon([(0, 0), (9, 0), (4, 8)]), Id::SAND).with_temperature(300.0),
        Edit::stain(area, [1, 2, 3]).replacing([Id::STONE, Id::new(200)]),
        Edit::paint_with_mass(area, Id::OIL, Mass::new(0.5).unwrap()),
        Edit::wake(area),
        Edit::push(Shape::mask((2, 2), stamp.clone()), [0.0, -3.0]),
        Edit::blast((5, 5), 12, 100),
        Edit::take(area, 2.5),
        Edit::give(area, Id::WATER, 2.5),
        Edit::heat(area, -12.0),
        Edit::add_body(first, stamp, pose),
        Edit::add_wader(second, 6, 14, pose),
        Edit::move_bodies([(first, pose), (second, CellPos::new(9, 9).into())]),
        Edit::remove_body(second),
        Edit::change_materials(Materials::classic()),
    ]
}

/// The fixture has a line of hex digits for each sample, in format version 1. It must never be written again.
fn the_released_bytes_are_still_read() {
    let text = std::fs::read_to_string(fixture("edits-1.txt")).unwrap();
    let read = text.lines().map(|line| {
        let byte = |at| u8::from_str_radix(&line[at..at + 2], 16).unwrap();
        Edit::from_bytes(&Vec::from_iter((0..line.len()).step_by(2).map(byte))).unwrap()
    });
    assert_eq!(Vec::from_iter(read), samples());
}

fn the_edits_of_random_worlds_come_back_whole() {
    let random =
        seeds(30).flat_map(|(mut dice, options, _)| random::world(&mut dice, options, 80).edits);
    let all = Vec::from_iter(random.map(|one| one.edit).chain(samples()));
    assert!(all.len() > 300);
    for edit in all {
        assert_eq!(Edit::from_bytes(&edit.to_bytes().unwrap()).unwrap(), edit);
    }
}

fn what_cannot_be_read_is_refused_by_its_cause() {
    for bytes in samples().iter().map(|edit| edit.to_bytes().unwrap()) {
        assert!((0..bytes.len()).all(|length| Edit::from_bytes(&bytes[..length]).is_err()));
        assert_mentions(
            Edit::from_bytes(&[&bytes[..], &[0]].concat()).unwrap_err(),
            &["past their end"],
        );
        assert_mentions(
            Edit::from_bytes(&[&[2], &bytes[1..]].concat()).unwrap_err(),
            &["version 2"],
        );
    }
    assert_mentions(Edit::from_bytes(&[1, 15]).unwrap_err(), &["action 15"]);
    let huge = Stamp::from_fn(2048, 2048, |_| Id::STONE).unwrap().with_colors(|_| Some([9; 3]));
    let bytes = Edit::stamp((0, 0), huge).to_bytes().unwrap();
    assert!(bytes.len() < 200_000 && Edit::from_bytes(&bytes).is_ok());
}

pub fn rounds() -> usize {
    std::env::var("GRAINFALL_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap())
}

/// Changes, adds or removes a few bytes.
pub fn mutate(dice: &mut Dice, bytes: &mut Vec<u8>) {
    for _ in 0..dice.within(1..4) {
        let (at, any) = (dice.within(0..bytes.len() as i32 + 1) as usize, dice.next() as u8);
        let new =
            vec![*dice.pick(&[0, 1, 127, 128, 255, any, any]); *dice.pick(&[0, 1, 1, 1, 4, 9])];
        bytes.splice(at..bytes.len().min(at + dice.within(0..2) as usize), new);
    }
}

fn fuzzed_edits_are_refused_or_run() {
    let (mut dice, all) =
        (Dice(1), Vec::from_iter(samples().iter().map(|edit| edit.to_bytes().unwrap())));
    let mut world =
        Backend::Cpu.world(Bitmap::new(Grid::new(48, 32).unwrap(), Materials::default()));
    let mut applied = 0;
    for _ in 0..4 * rounds() {
        let mut bytes = dice.pick(&all).clone();
        mutate(&mut dice, &mut bytes);
        if Edit::from_bytes(&bytes).and_then(|edit| world.edit(edit)).is_ok() {
            applied += 1;
            world.step(None, 1).unwrap();
        }
    }
    assert!(applied > rounds() / 20, "{applied}");
}

fn checksum(world: &mut World) -> grainfall::Checksum {
    world.request_checksum().and_then(|()| world.wait()).unwrap();
    world.take_checksums().pop().unwrap()
}

fn a_checksum_notices_any_change_of_state(backend: &Backend) {
    let mut world = backend.world(Bitmap::new(Grid::new(70, 40).unwrap(), Materials::default()));
    let (cell, body) = (CellPos::new(69, 39), BodyId::new(0));
    let mut seen = vec![checksum(&mut world)];
    for edit in [
        Edit::paint(cell, Id::WATER),
        Edit::paint_with_mass(cell, Id::WATER, Mass::new(0.5).unwrap()),
        Edit::heat(cell, 1.0),
        Edit::push(cell, [-1.0, 0.0]),
        Edit::push(cell, [-1.01, 0.0]),
        Edit::add_wader(body, 3, 3, Pose::default()),
        Edit::move_bodies([(body, Pose::new([0.01, 0.0], 0.0).unwrap())]),
    ] {
        world.edit(edit.clone()).unwrap();
        let sum = checksum(&mut world);
        assert!(!seen.contains(&sum), "{edit:?}");
        seen.push(sum);
    }
    world.edit(Edit::stain(cell, [1; 3])).unwrap();
    assert_eq!(Some(&checksum(&mut world)), seen.last());
}

fn checksums_and_blasts_match_the_cpu(gpu: &Gpu) {
    let mut blasts = 0;
    for (mut dice, options, context) in seeds(4) {
        let start = random::world(&mut dice, options, 60);
        let [on_cpu, on_gpu] = [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| {
            let mut world = backend.world(start.clone());
            for ticks in [0, 1, 1, 2, 7, 20, 30] {
                world.step(None, ticks).and_then(|()| world.request_checksum()).unwrap();
            }
            world.wait().unwrap();
            (world.take_checksums(), world.take_blasts())
        });
        assert_eq!((on_gpu.0.len(), &on_gpu), (7, &on_cpu), "{context}");
        blasts += on_gpu.1.len();
    }
    assert!(blasts > 0);
}
