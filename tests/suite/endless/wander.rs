//! The promises that hold for every window, tried on random walks over random planes.

use super::{FAR, Game, Generator, dice_for, window};
use crate::harness::{Backend, Dice, Suite};
use crate::sim::properties::seeds;
use crate::sim::random::{Options, assert_same_cells, assert_same_flags, assert_same_statics};
use crate::sim::{flight, heat};
use grainfall::bodies::{BodyId, Pose, Tracker};
use grainfall::endless::{MemoryStore, Stream};
use grainfall::{
    Bitmap, CellPos, Edit, Gpu, Kind, Mass, Material, MaterialId, Rect, Shape, Stamp, Texture,
    files,
};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: a_window_on_the_gpu_matches_the_twin, a_mirror_that_lags_behind_moves_ends_up_right);
    cases!(suite.plain:
        every_material_is_conserved_over_the_window_and_the_store,
        sleeping_changes_nothing_as_a_window_moves,
        a_replay_needs_no_store,
        what_happens_does_not_depend_on_where_the_edges_are,
    );
}

/// A walk keeps this near its home, so that it comes back over its own track.
const RANGE: i32 = 256;

fn first(dice: &mut Dice, options: Options) -> Bitmap {
    let mut materials = flight::random::materials(dice, options).to_builder();
    if dice.one_in(2) {
        let texture = Texture::from_fn(5, 3, |at| Some([at.x as u8, at.y as u8, 9])).unwrap();
        materials = materials.change("sand", |sand| sand.texture = Some(texture));
    }
    if dice.one_in(2) {
        let plain = materials.build().unwrap();
        materials = heat::random::materials(dice, &plain, options, false).to_builder();
    }
    let home = *dice.pick(&[CellPos::new(-64, -64), FAR]);
    let mut side = || *dice.pick(&[64, 128, 192, 256]);
    let grid = window(Rect::new(home.x, home.y, side(), side()), Default::default()).grid();
    let grid = grid.with_chunk_size(*dice.pick(&[1, 16, 64])).unwrap();
    let budget = *dice.pick(&[30, 500, 20_000, 20_000]);
    Bitmap::new(grid, materials.build().unwrap())
        .with_seed(dice.next())
        .with_max_flying(budget)
        .unwrap()
}

fn point(dice: &mut Dice, area: Rect) -> CellPos {
    CellPos::new(
        area.x + dice.within(-9..area.width as i32 + 9),
        area.y + dice.within(-9..area.height as i32 + 9),
    )
}

fn paint(dice: &mut Dice, bitmap: &Bitmap, options: Options) -> Edit {
    let usable = bitmap.materials().matching(|m| options == Options::All || m.kind != Kind::Fire);
    let (material, at) =
        (*dice.pick(&Vec::from_iter(usable.iter())), point(dice, bitmap.grid().bounds()));
    let mass = Mass::new(*dice.pick(&[1.0, 1.0, 0.4])).unwrap();
    let shape = match dice.one_in(2) {
        true => Shape::circle(at, dice.within(0..20) as u32),
        false => Rect::new(at.x - 30, at.y, 70, dice.within(1..30) as u32).into(),
    };
    let edit = Edit::paint_with_mass(shape, material, mass).fill(*dice.pick(&[1.0, 1.0, 0.5]), 0);
    match dice.within(0..6) {
        0 | 1 => edit.with_color([dice.next() as u8; 3]),
        2 => edit.with_temperature(500.0),
        _ => edit,
    }
}

/// It has cells of every kind, flying ones, and bodies that reach into other regions.
fn plane(options: Options) -> impl Generator {
    move |region: &mut Bitmap| {
        let (mut dice, here) = (dice_for(region), region.grid().bounds());
        for _ in 0..dice.within(0..5) {
            region.apply(&paint(&mut dice, region, options))?;
        }
        if dice.one_in(4) {
            region.apply(&Edit::push(Shape::circle(point(&mut dice, here), 9), [3.0, -4.0]))?;
        }
        if dice.one_in(4) {
            let size = [(); 2].map(|()| *dice.pick(&[3, 20, 70]));
            let cells = Stamp::from_fn(size[0], size[1], |_| {
                *dice.pick(&[MaterialId::WOOD, MaterialId::AIR])
            })?;
            let CellPos { x, y } = point(&mut dice, here);
            let pose = Pose::new([f64::from(x) + 0.3, y.into()], dice.within(0..7) as f32)?;
            region.apply(&Edit::add_body(BodyId::new(dice.within(0..3) as u16), cells, pose))?;
        }
        Ok(())
    }
}

enum Act {
    Go(CellPos),
    Run(u64),
    Edit(Edit),
}

/// Only with [`Options::All`] does it make or lose anything.
fn act(dice: &mut Dice, game: &Game, home: Rect, options: Options) -> Act {
    let (world, here) = (&game.world, game.world.grid().bounds());
    let at = point(dice, here);
    match dice.within(0..12) {
        0 => Act::Go(CellPos::new(
            home.x + dice.within(-RANGE..RANGE),
            home.y + dice.within(-RANGE..RANGE),
        )),
        1..4 => {
            let near = |now: i32, side: u32, home: i32, dice: &mut Dice| {
                (now + side as i32 / 2 + dice.within(-110..110)).clamp(home - RANGE, home + RANGE)
            };
            Act::Go(CellPos::new(
                near(here.x, here.width, home.x, dice),
                near(here.y, here.height, home.y, dice),
            ))
        }
        4 => Act::Edit(Edit::push(Shape::circle(at, 40), [dice.within(-9..9) as f32, -3.0])),
        5 => {
            let ids = (0..12).map(BodyId::new).filter_map(|id| Some((id, world.body_pose(id)?)));
            let nudged = ids.map(|(id, pose)| {
                let at = pose.position().map(|along| along + f64::from(dice.within(-20..20)) / 4.0);
                (id, Pose::new(at, pose.angle() + 0.05).unwrap())
            });
            Act::Edit(Edit::move_bodies(Vec::from_iter(nudged)))
        }
        6 if options == Options::All => Act::Edit(paint(dice, world.bitmap().unwrap(), options)),
        7 if options == Options::All => Act::Edit(Edit::blast(at, 25, 2)),
        _ => Act::Run(*dice.pick(&[0, 1, 1, 2, 3, 9, 30])),
    }
}

fn play(game: &mut Game, act: &Act) {
    match act {
        Act::Go(center) => game.go(*center),
        Act::Run(ticks) => game.run(*ticks),
        Act::Edit(edit) => _ = game.world.edit(edit.clone()).unwrap(),
    }
}

fn a_window_on_the_gpu_matches_the_twin(gpu: &Gpu) {
    let (mut flying, mut pushed) = (0, 0);
    for (mut dice, options, context) in seeds(3) {
        let (first, backends) =
            (first(&mut dice, options), [Backend::Cpu, Backend::Gpu(gpu.clone())]);
        let watched = (options == Options::All).then(|| first.grid().bounds());
        let mut sides = backends.map(|backend| {
            let mut game = Game::open(&backend, MemoryStore::new(), plane(options), &first);
            let (mut tracker, start) = (Tracker::new().with_delay(0), game.cells());
            start.bodies().for_each(|body| tracker.adopt(body, start.materials()));
            game.world.watch(watched.as_slice()).unwrap();
            (game, tracker)
        });
        for turn in 0..150 {
            let (act, context) = (
                act(&mut dice, &sides[0].0, first.grid().bounds(), options),
                format!("{context}, turn {turn}"),
            );
            let [expected, got] = sides.each_mut().map(|(game, tracker)| {
                game.world.take_dirty_chunks();
                game.world.take_visual_dirty_chunks();
                play(game, &act);
                let cells = game.cells();
                // Bodies are weighed only now and then, so that moves come between a jolt and its telling.
                let mut told = (Vec::new(), Vec::new(), game.world.take_events());
                if turn % 5 == 0 {
                    told.0 = tracker.update(&mut game.world).unwrap();
                    told.1.extend(
                        cells
                            .bodies()
                            .map(|body| tracker.push(&game.world, body.id, [0.0; 2], 0.0)),
                    );
                    let poses = Vec::from_iter(
                        cells
                            .bodies()
                            .filter_map(|body| Some((body.id, game.world.body_pose(body.id)?))),
                    );
                    tracker.place(&mut game.world, poses).unwrap();
                }
                (cells, told)
            });
            assert_same_cells(&expected.0, &got.0, &context);
            // A tile that comes to be watched flags its chunk as it arrives.
            if watched.is_none() {
                assert_same_flags(&expected.0, &got.0, &context);
            }
            assert_eq!(expected.1, got.1, "{context}");
            flying += got.0.flying_cells().len();
            pushed += got.1.1.iter().flatten().count();
        }
    }
    assert!(flying > 1000 && pushed > 10, "{flying}, {pushed}");
}

/// Plays on the CPU, and returns a replay and its end.
fn recorded(dice: &mut Dice, options: Options) -> (grainfall::Snapshot, Bitmap) {
    let first = first(dice, options);
    let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), plane(options), &first);
    let mut start = game.world.wait_snapshot().unwrap();
    game.world.set_recording(true);
    for _ in 0..80 {
        let act = act(dice, &game, first.grid().bounds(), options);
        play(&mut game, &act);
    }
    game.run(1);
    start.edits = game.world.take_recorded_edits();
    (start, game.cells())
}

fn a_replay_needs_no_store() {
    for (mut dice, options, context) in seeds(6) {
        let (start, end) = recorded(&mut dice, options);
        let loaded = files::decode(&files::encode(&start), "replay".as_ref()).unwrap().snapshot;
        assert_eq!(loaded.edits, start.edits, "{context}");
        let mut world = Backend::Cpu.world(loaded);
        world.step(None, end.tick()).unwrap();
        assert_same_cells(&end, world.bitmap().unwrap(), &context);
    }
}

fn sleeping_changes_nothing_as_a_window_moves() {
    for (mut dice, options, context) in seeds(10) {
        let (start, end) = recorded(&mut dice, options);
        let mut world = Backend::Cpu.world(start);
        world.set_sleeping(false);
        world.step(None, end.tick()).unwrap();
        assert_same_cells(&end, world.bitmap().unwrap(), &context);
    }
}

/// Many moves are in flight at once, with packets from windows that are long gone.
fn a_mirror_that_lags_behind_moves_ends_up_right(gpu: &Gpu) {
    for (mut dice, options, context) in seeds(2) {
        let (mut start, end) = recorded(&mut dice, options);
        let (edits, watched) = (std::mem::take(&mut start.edits), end.grid().bounds());
        let mut world = Backend::Gpu(gpu.clone())
            .world_with(start, grainfall::WorldOptions::default().with_colors(true));
        let mut colliders = grainfall::colliders::Colliders::new();
        world.watch(&[Rect { width: 64, ..watched }]).unwrap();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for tick in 0..end.tick() {
            for due in edits.iter().filter(|one| one.ticks.start == tick) {
                world.edit(due.edit.clone()).unwrap();
            }
            if tick % 3 == 0 && edits.iter().any(|one| one.ticks.start == tick) {
                // A dropped frame is undone, moves and all.
                gpu.queue.submit([std::mem::replace(
                    &mut encoder,
                    gpu.device.create_command_encoder(&Default::default()),
                )
                .finish()]);
                world.step(&mut gpu.device.create_command_encoder(&Default::default()), 1).unwrap();
            }
            world.step(&mut encoder, 1).unwrap();
            colliders.update(&mut world);
        }
        gpu.queue.submit([encoder.finish()]);
        assert_same_cells(&end, &world.wait_snapshot().unwrap().bitmap, &context);
        assert_same_statics(&end, world.mirror(), &context);
        let differs = Rect { width: 64, ..watched }
            .cells()
            .find(|&at| world.mirror().cell(at) != end.cell(at));
        assert_eq!(differs, None, "{context}");
        let mut fresh = grainfall::colliders::Colliders::new();
        colliders.update(&mut world);
        fresh.update_from(&end, []);
        assert!(colliders.outlines().eq(fresh.outlines()), "{context}");
    }
}

type Masses = BTreeMap<MaterialId, f64>;

fn every_material_is_conserved_over_the_window_and_the_store() {
    let mut most_parked = 0;
    for (mut dice, options, context) in seeds(20).filter(|seed| seed.1 != Options::All) {
        let (first, store) = (first(&mut dice, options), MemoryStore::new());
        let made = Arc::new(Mutex::new(Masses::new()));
        let counted = || {
            let (made, mut plane) = (Arc::clone(&made), plane(options));
            move |region: &mut Bitmap| {
                plane(region)?;
                let mut made = made.lock().unwrap();
                region
                    .totals()
                    .iter()
                    .for_each(|one| *made.entry(one.material).or_default() += one.mass);
                Ok(())
            }
        };
        let mut game = Game::open(&Backend::Cpu, store.clone(), counted(), &first);
        for turn in 0..120 {
            let act = act(&mut dice, &game, first.grid().bounds(), options);
            play(&mut game, &act);
            if turn == 60 {
                game.save();
                drop(game);
                game = Game::open(&Backend::Cpu, store.clone(), counted(), &first);
            }
        }
        game.save();
        let inside = game.cells().flying_cells().len();
        drop(game);
        // A window that takes in all that was ever generated.
        let generate = {
            let (mut plane, home) = (counted(), first.grid().bounds());
            let near = Rect::new(
                home.x - 2 * RANGE,
                home.y - 2 * RANGE,
                4 * RANGE as u32,
                4 * RANGE as u32,
            );
            move |region: &mut Bitmap| {
                if near.intersection(region.grid().bounds()).is_empty() {
                    Ok(())
                } else {
                    plane(region)
                }
            }
        };
        let all = window(Rect::new(0, 0, 2048, 2048), first.materials().clone())
            .with_max_flying(1 << 20)
            .unwrap();
        let whole = Stream::open(store, generate, &all).unwrap().1.bitmap;
        most_parked = most_parked.max(whole.flying_cells().len() - inside);
        assert_eq!(Masses::from_iter(super::masses(&whole)), *made.lock().unwrap(), "{context}");
    }
    assert!(most_parked > 1000, "{most_parked}");
}

fn what_happens_does_not_depend_on_where_the_edges_are() {
    for (mut dice, options, context) in seeds(10) {
        let mut wall = Material::new("wall", Kind::Static, [1; 3]);
        wall.hardness = 255;
        let materials =
            first(&mut dice, options).materials().to_builder().material(wall).build().unwrap();
        let (room, wall) =
            (Rect::new(FAR.x + 128, FAR.y + 128, 128, 128), materials.id("wall").unwrap());
        let first = window(Rect::new(FAR.x, FAR.y, 384, 384), materials);
        let [still, moving] = [0, 64].map(|step| {
            let mut inside = plane(options);
            let closed = move |region: &mut Bitmap| match room
                .intersection(region.grid().bounds())
                .is_empty()
            {
                true => Ok(region.apply(&Edit::paint(region.grid().bounds(), wall)).map(drop)?),
                false => inside(region),
            };
            let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), closed, &first);
            for (across, down) in [(1, 0), (1, -1), (0, 1), (-1, -1), (0, 0)] {
                game.go((room.x + 64 + across * step, room.y + 64 + down * step));
                game.run(17);
            }
            game.cells()
        });
        assert_same_cells(&still, &moving, &context);
    }
}
