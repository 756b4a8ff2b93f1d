//! Clients keep the host's world, whatever happens to it.

use super::game::{level, play_bot};
use super::session::Session;
use crate::harness::{Backend, Dice, Suite};
use crate::sim::heat::random;
use crate::sim::properties::seeds;
use grainfall::endless::{BoxError, MemoryStore, Stream};
use grainfall::net::ClientEvent::{Diverged, Loaded, Message};
use grainfall::net::{MAX_LAG, MAX_UNPLAYED_BYTES, PlayerId};
use grainfall::{
    Bitmap, CellPos, Edit, Grid, Kind, Material, MaterialId, Materials, Rect, ScheduledEdit, Shape,
    World,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_late_client_follows_bodies_schedules_and_new_materials,
        a_host_repairs_a_client_and_takes_it_through_a_restore,
        a_client_follows_a_window,
    );
    cases!(suite.plain:
        a_client_can_join_a_random_world_at_any_tick,
        a_client_that_falls_behind_is_sent_the_world,
        a_game_that_talks_in_every_tick_keeps_no_one_from_the_world,
        a_large_world_goes_no_faster_than_it_is_played,
        the_own_character_answers_at_once_and_is_not_pulled_back,
        a_correction_is_drawn_smoothly_and_a_teleport_at_once,
        a_busy_game_costs_under_300_bytes_a_tick,
        a_world_at_rest_costs_next_to_nothing,
    );
}

/// A client's world before it joins.
fn blank(backend: &Backend, materials: &Materials) -> World {
    backend.world(Bitmap::new(Grid::new(8, 8).unwrap(), materials.clone()))
}

fn session(host: &Backend, client: &Backend, delay: u64) -> Session {
    let mut session = Session::new(host.world(level().unwrap()), delay);
    session.join(blank(client, session.game.world.materials()));
    session
}

fn a_late_client_follows_bodies_schedules_and_new_materials(backend: &Backend) {
    let mut session = session(&Backend::Cpu, &Backend::Cpu, 3);
    let first = session.game.world.materials().clone();
    let add = |session: &mut Session, names: std::ops::Range<u8>| {
        let world = &mut session.game.world;
        let slime = |at| Material::new(format!("slime {at}"), Kind::Water, [at; 3]);
        let more =
            names.map(slime).fold(world.materials().to_builder(), |all, one| all.material(one));
        world.edit(Edit::change_materials(more.build().unwrap())).unwrap();
        let rain =
            Edit::paint(Rect::new(100, 0, 40, 1), world.materials().iter().last().unwrap().0)
                .fill(0.1, 0);
        world.schedule(ScheduledEdit::new(rain, 0..500)).unwrap();
    };
    session.plays = true;
    session.run(40);
    add(&mut session, 0..1);
    session.join(blank(backend, &first));
    session.run(60);
    add(&mut session, 1..12);
    session.game.world.edit(Edit::blast((60, 95), 20, 100)).unwrap();
    session.run(40);
    session.assert_agreed(&[&[Loaded], &[Loaded]]);
    assert_eq!(session.guests[1].client.characters().len(), 2);

    session.game.host.remove(session.guests.remove(0).id);
    session.run(5);
    session.assert_agreed(&[&[]]);
    assert!(session.guests[0].client.characters().keys().eq([&PlayerId(2)]));
}

fn a_host_repairs_a_client_and_takes_it_through_a_restore(backend: &Backend) {
    let mut session = session(backend, &Backend::Cpu, 2);
    session.plays = true;
    session.run(30);
    let earlier = session.game.world.wait_snapshot().unwrap();
    session.guests[0].world.edit(Edit::paint(CellPos::new(0, 127), MaterialId::WOOD)).unwrap();
    session.run(100);
    session.assert_agreed(&[&[Loaded, Diverged, Loaded]]);
    session.game.world.restore(earlier).unwrap();
    session.run(45);
    session.assert_agreed(&[&[Loaded]]);
}

fn a_client_follows_a_window(backend: &Backend) {
    fn shelves(region: &mut Bitmap) -> Result<(), BoxError> {
        let Rect { x, y, .. } = region.grid().bounds();
        region.apply(&Edit::paint(Rect::new(x + 4, y + 50, 44, 6), MaterialId::STONE))?;
        Ok(region
            .apply(&Edit::paint(Rect::new(x + 30, y + 8, 20, 10), MaterialId::WATER))
            .map(drop)?)
    }
    let first =
        Bitmap::new(Grid::new(128, 128).unwrap().window_at((0, 0)).unwrap(), Materials::default());
    let (mut stream, start) = Stream::open(MemoryStore::new(), shelves, &first).unwrap();
    let mut session = Session::new(Backend::Cpu.world(start), 2);
    session.join(blank(backend, first.materials()));
    for center in [(64, 64), (140, 64), (140, 140), (-900, 0), (64, 64)] {
        stream.wait_follow(&mut session.game.world, center).unwrap();
        session.run(14);
    }
    session.assert_agreed(&[&[Loaded]]);
}

fn a_client_can_join_a_random_world_at_any_tick() {
    for (mut dice, options, _) in seeds(24) {
        let start = random::world(&mut dice, options, 60);
        let materials = start.bitmap.materials().clone();
        let mut bare = start.clone();
        bare.edits.clear();
        let mut session = Session::new(Backend::Cpu.world(bare), 0);
        let joins = dice.within(0..50) as u64;
        for tick in 0..70 {
            // As edits of the tick itself, so that a copy falls between them and it.
            for due in start.edits.iter().filter(|one| one.ticks.contains(&tick)) {
                _ = session.game.world.edit(due.edit.clone());
            }
            (tick == joins).then(|| session.join(blank(&Backend::Cpu, &materials)));
            session.run(1);
        }
        session.assert_agreed(&[&[Loaded]]);
    }
}

fn a_client_that_falls_behind_is_sent_the_world() {
    let mut session = session(&Backend::Cpu, &Backend::Cpu, 3);
    session
        .game
        .world
        .schedule(ScheduledEdit::new(Edit::paint(Rect::new(9, 0, 1, 1), MaterialId::FIRE), 0..9999))
        .unwrap();
    for (pause, events) in [(0, &[Loaded][..]), (200, &[]), (2 * MAX_LAG, &[Loaded])] {
        session.guests[0].paused = true;
        session.run(pause);
        let before = session.guests[0].received;
        session.run(10);
        assert_eq!(session.guests[0].received == before, pause != 200);
        session.guests[0].paused = false;
        session.run(160);
        assert!(session.game.host.lag(PlayerId(1)).unwrap() < 30);
        session.assert_agreed(&[events]);
    }
}

fn a_game_that_talks_in_every_tick_keeps_no_one_from_the_world() {
    let mut session = session(&Backend::Cpu, &Backend::Cpu, 3);
    session.run(4);
    let start = session.game.world.wait_snapshot().unwrap();
    for tick in 0..100 {
        (tick == 40).then(|| session.game.world.restore(start.clone()).unwrap());
        session.game.host.send(PlayerId(1), &[tick]).unwrap();
        session.run(1);
    }
    session.run(30);
    let events = &mut session.guests[0].events;
    assert_eq!(events[0], Loaded);
    let heard = Vec::from_iter(events.extract_if(.., |event| *event != Loaded));
    assert_eq!(heard, Vec::from_iter((0..100).map(|tick| Message(vec![tick]))));
    session.assert_agreed(&[&[Loaded, Loaded]]);
}

fn a_large_world_goes_no_faster_than_it_is_played() {
    let (mut noise, mut dice) =
        (Bitmap::new(Grid::new(1024, 768).unwrap(), Materials::default()), Dice(1));
    noise.apply(&Edit::paint(noise.grid().bounds(), MaterialId::STONE)).unwrap();
    noise.color_cells(|_| dice.next().to_le_bytes().first_chunk().copied());
    let color = noise.color((1000, 700));
    let mut session = Session::new(Backend::Cpu.world(noise), 5);
    session.join(blank(&Backend::Cpu, &Materials::default()));
    session.run(12);
    assert!((MAX_UNPLAYED_BYTES / 2..=MAX_UNPLAYED_BYTES).contains(&session.guests[0].received));
    session.run(60);
    session.assert_agreed(&[&[Loaded]]);
    assert_eq!(session.guests[0].world.mirror().color((1000, 700)), color);
}

fn the_own_character_answers_at_once_and_is_not_pulled_back() {
    let (mut session, id) = (session(&Backend::Cpu, &Backend::Cpu, 6), PlayerId(1));
    session.run(30);
    session.game.host.characters_mut().get_mut(&id).unwrap().set_position([110.0, 103.0]).unwrap();
    session.run(170);
    let mut alone = session.game.host.characters()[&id].clone();
    let mut world = Backend::Cpu.world(session.game.world.wait_snapshot().unwrap());
    for tick in 0..100 {
        (alone.controls.walk, alone.controls.up) = (f32::from(tick < 40), tick == 10);
        session.guests[0].controls = alone.controls;
        session.run(1);
        grainfall::characters::step(&mut world, [&mut alone]).unwrap();
        assert_eq!(
            session.guests[0].client.characters()[&id].position(),
            alone.position(),
            "tick {tick}"
        );
    }
    assert!(
        alone.position()[0] > 140.0
            && session.game.host.characters()[&id].position() == alone.position()
    );
}

fn a_correction_is_drawn_smoothly_and_a_teleport_at_once() {
    let (mut session, id) = (session(&Backend::Cpu, &Backend::Cpu, 4), PlayerId(1));
    session.join(blank(&Backend::Cpu, session.game.world.materials()));
    session.run(200);
    // Moves the character on the host, and returns the longest step of it, and of its picture, on a client.
    let mut shift = |guest: usize, x: f64, walk: f32, pause: u64| {
        session.game.host.characters_mut().get_mut(&id).unwrap().set_position([x, 103.0]).unwrap();
        (session.guests[0].controls.walk, session.guests[1].paused) = (walk, true);
        session.run(pause);
        (session.guests[0].controls.walk, session.guests[1].paused) = (0.0, false);
        let trail = Vec::from_iter((0..120).map(|_| {
            session.run(1);
            let client = &session.guests[guest].client;
            [client.characters()[&id].position(), client.smoothed_position(id).unwrap()]
        }));
        assert_eq!(trail[119][0], trail[119][1]);
        let steps = |k: usize| trail.windows(2).map(move |two| (two[1][k][0] - two[0][k][0]).abs());
        [0, 1].map(|k| steps(k).fold(0.0, f64::max))
    };
    let [jump, drawn] = shift(0, 120.0, 0.0, 0);
    assert!(jump > 32.0 && drawn == jump, "{jump}, {drawn}");
    let [jump, drawn] = shift(0, 110.0, 0.0, 0);
    assert!(jump == 10.0 && drawn < 2.1, "{jump}, {drawn}");
    // The other client plays the ticks that it has missed eight at a time.
    let [jump, drawn] = shift(1, 110.0, 1.0, 50);
    assert!(jump > 7.0 && drawn < 0.7 * jump, "{jump}, {drawn}");
}

fn a_busy_game_costs_under_300_bytes_a_tick() {
    let mut session = session(&Backend::Cpu, &Backend::Cpu, 3);
    (0..3).for_each(|_| session.join(blank(&Backend::Cpu, &level().unwrap().materials().clone())));
    session.plays = true;
    session.run(150);
    let (before, mut moving) = (session.guests[0].received, 0);
    for tick in 0..600 {
        for guest in &mut session.guests {
            guest.controls = play_bot(&mut guest.client, tick).unwrap();
        }
        // The crates are tossed in turn, so that all keep moving.
        let (all, game) = (Vec::from_iter(session.game.bodies.handles()), &mut session.game);
        if let Some(&(_, handle)) = all.get(tick as usize % 25) {
            game.physics.bodies[handle]
                .set_linvel([if tick % 2 == 0 { 2.0 } else { -2.0 }, -5.0].into(), true);
            game.physics.bodies[handle].set_angvel(3.0, true);
        }
        let poses = |world: &World| Vec::from_iter(all.iter().map(|one| world.body_pose(one.0)));
        let old = poses(&game.world);
        session.run(1);
        moving +=
            old.iter().zip(poses(&session.game.world)).filter(|(old, new)| *old != new).count();
    }
    let each = (session.guests[0].received - before) / 600;
    println!("{each} bytes a tick, with {} bodies moving", moving as f64 / 600.0);
    assert!(each <= 300 && moving >= 19 * 600, "{each} bytes, {moving}");
    session.run(10);
    session.assert_agreed(&[&[Loaded][..]; 4]);
}

fn a_world_at_rest_costs_next_to_nothing() {
    let mut session = session(&Backend::Cpu, &Backend::Cpu, 3);
    session.run(600);
    let before = session.guests[0].received;
    session.run(1200);
    let total = session.guests[0].received - before;
    println!("{} bytes a tick", total as f64 / 1200.0);
    assert!(total < 600, "{total}");
    // The ticks that were held back do not delay the next edit.
    session.game.world.edit(Edit::paint(Shape::circle((200, 20), 2), MaterialId::WOOD)).unwrap();
    session.run(5);
    assert_eq!(session.guests[0].world.mirror().material((200, 20)), MaterialId::WOOD);
}
