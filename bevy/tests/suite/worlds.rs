//! Stepping, saving and messages.

use crate::Suite;
use crate::game::{Game, Host, scene};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_grainfall::prelude::*;
use grainfall::bodies::{BodyId, Pose};
use grainfall::{Error, files};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        flight_and_bodies_have_the_librarys_hash,
        it_paints_saves_and_loads,
        what_happens_comes_as_messages,
        a_world_at_rest_is_not_changed,
    );
    cases!(suite.plain:
        it_ticks_once_in_each_fixed_step,
        a_world_that_cannot_start_says_why,
        points_convert_to_cells_and_back,
    );
}

pub const BOX: &str =
    "width = 64\nheight = 64\npaint = [{ material = 'stone', rect = [0, 56, 64, 8] }]";

pub const POND: &str = "
    width = 96
    height = 96
    paint = [{ material = 'stone', rect = [0, 88, 96, 8] }, { material = 'water', rect = [0, 60, 96, 28] }]
";

fn flight_and_bodies_have_the_librarys_hash(host: Host) {
    const TICKS: u64 = 60;
    let start = scene(&format!(
        "{POND}body = [{{ material = 'wood', rect = [20, 40, 16, 8] }}]\n\
         blast = [{{ center = [70, 84], radius = 14, power = 100, at = 50 }}]"
    ));
    let script = |tick: u64| {
        let pose =
            Pose::new([20.0 + tick as f64 * 0.3, 40.0 + tick as f64 * 0.5], tick as f32 * 0.01);
        Edit::move_bodies([(BodyId::new(0), pose.unwrap())])
    };
    let options = grainfall::WorldOptions::default().with_plain_cpu(true);
    let mut plain = grainfall::World::on_cpu_with(start.clone(), options).unwrap();
    for tick in 0..TICKS {
        plain.edit(script(tick)).unwrap();
        plain.step(None, 1).unwrap();
    }
    let wanted = plain.wait_snapshot().unwrap().bitmap;
    assert!(wanted.flying_cells().count() > 50 && wanted.bodies().count() == 1);

    let drive = move |mut worlds: Query<(&mut SandWorld, &mut SandSettings)>| {
        for (mut sand, mut settings) in &mut worlds {
            let tick = sand.tick();
            settings.paused = tick == TICKS;
            if !settings.paused {
                sand.edit(script(tick)).unwrap();
            }
        }
    };
    let mut game =
        Game::with(host, |app| _ = app.add_systems(FixedUpdate, drive.before(SandSystems::Step)));
    // Frames and ticks need not be in step.
    game.app
        .insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(41)));
    for backend in [SandBackend::Auto, SandBackend::Gpu, SandBackend::Cpu] {
        let root = game.root(start.clone());
        let world = game.app.world_mut().spawn((root, SandSettings { backend, ..default() })).id();
        game.frames(1);
        game.until("the last tick", |game| (game.sand(world).tick() == TICKS).then_some(()));
        assert_eq!(game.sand_mut(world).wait_snapshot().unwrap().bitmap.hash(), wanted.hash());
        let device = game.app.world().get_resource::<bevy::render::renderer::RenderDevice>();
        let on_gpu = device.is_some_and(|device| match backend {
            SandBackend::Auto => !grainfall::Gpu::is_software(device.wgpu_device()),
            _ => backend == SandBackend::Gpu,
        });
        assert_eq!(game.sand(world).stats().dispatches > 0, on_gpu);
    }
}

fn it_paints_saves_and_loads(host: Host) {
    let mut game = Game::new(host);
    game.listen::<SandMessage<Snapshot>>();
    game.listen::<SandMessage<Started>>();
    let world = game.start(scene(BOX), ());
    assert_eq!(game.next::<SandMessage<Started>>().world, world);
    game.edit(world, Edit::paint(CellRect::new(20, 4, 10, 10), MaterialId::SAND));
    game.frames(10);
    game.sand_mut(world).request_snapshot().unwrap();
    let saved = game.next::<SandMessage<Snapshot>>().value;
    assert_eq!(saved.bitmap.count(CellRect::new(0, 8, 64, 48), MaterialId::SAND), 100);
    files::save(&saved, game.path("slot.grain")).unwrap();

    game.edit(world, Edit::carve(CellRect::new(0, 0, 64, 64), 255));
    game.pause(world, true);
    let now = |game: &mut Game| game.sand_mut(world).wait_snapshot().unwrap().bitmap;
    assert_ne!(now(&mut game).hash(), saved.bitmap.hash());
    let slot = SandRoot(game.load("slot.grain"));
    game.entity(world).insert(slot);
    game.next::<SandMessage<Started>>();
    let loaded = now(&mut game);
    assert_eq!((loaded.hash(), loaded.tick()), (saved.bitmap.hash(), saved.bitmap.tick()));

    game.entity(world).remove::<SandRoot>();
    game.frames(1);
    assert!(game.get::<SandWorld>(world).is_none());
}

fn what_happens_comes_as_messages(host: Host) {
    let mut game = Game::new(host);
    game.listen::<SandMessage<CellEvent>>();
    game.listen::<SandMessage<Removal>>();
    let [_quiet, world] = [(); 2].map(|()| game.start(scene(BOX), ()));
    let dig = Edit::carve(CellRect::new(0, 56, 3, 2), 100).reported();
    let dig = game.sand_mut(world).edit(dig).unwrap();
    let removal = game.next::<SandMessage<Removal>>();
    assert_eq!((removal.world, removal.edit, removal.amounts[0].cells), (world, dig, 6));

    game.edit(world, Edit::paint(CellRect::new(30, 55, 1, 1), MaterialId::WOOD));
    game.edit(world, Edit::paint(CellRect::new(31, 55, 1, 1), MaterialId::FIRE));
    let event = game.next::<SandMessage<CellEvent>>();
    assert_eq!(
        (event.world, event.kind, event.material),
        (world, EventKind::Burnt, MaterialId::WOOD)
    );
    assert_eq!((event.mass, event.area), (1.0, CellRect::new(30, 55, 1, 1)));
}

fn a_world_at_rest_is_not_changed(host: Host) {
    let mut game = Game::new(host);
    let world = game.start(scene(BOX), ());
    let state = |game: &mut Game| {
        (
            game.entity(world).get_ref::<SandWorld>().unwrap().last_changed(),
            game.sand(world).stats(),
        )
    };
    game.edit(world, Edit::paint(CellRect::new(20, 40, 4, 4), MaterialId::SAND));
    game.frames(1);
    let falling = state(&mut game);
    game.frames(1);
    assert_ne!(state(&mut game).0, falling.0);

    game.until("rest", |game| game.sand(world).is_settled().then_some(()));
    game.frames(2);
    let (resting, tick) = (state(&mut game), game.sand(world).tick());
    game.frames(10);
    assert_eq!((state(&mut game), game.sand(world).tick()), (resting, tick + 10));
}

fn it_ticks_once_in_each_fixed_step() {
    let mut game = Game::new(Host::Server);
    let [world, paused] =
        [(); 2].map(|()| game.start(scene(BOX), SandSettings { paused: true, ..default() }));
    game.pause(world, false);
    for (steps, tick) in [(3, 3), (0, 3), (1, 4)] {
        game.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(steps));
        game.frames(1);
        assert_eq!([world, paused].map(|world| game.sand(world).tick()), [tick, 0]);
    }
}

fn a_world_that_cannot_start_says_why() {
    let mut game = Game::new(Host::Server);
    let options = grainfall::WorldOptions::default().with_watched(&[CellRect::default(); 65]);
    let world = game.start(scene(BOX), SandSettings { options, ..default() });
    game.frames(3);
    let errors = game.heard::<SandMessage<Error>>();
    assert!(
        matches!(&errors[..], [one] if one.to_string().contains("watched regions")),
        "{errors:?}"
    );
    assert!(game.get::<SandWorld>(world).is_none());
}

fn points_convert_to_cells_and_back() {
    let mut game = Game::new(Host::Server);
    let world = game.start(scene(BOX), ());
    let sand = game.sand(world);
    let turned = Transform::from_xyz(100.0, 0.0, 5.0)
        .with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2))
        .with_scale(Vec3::new(2.0, 2.0, 0.0));
    let turned = GlobalTransform::from(turned);
    assert!(sand.to_world(&turned, Vec2::ZERO).distance(Vec2::new(36.0, -64.0)) < 1e-3);
    assert_eq!(sand.cell_at(&turned, Vec2::new(39.0, -57.0)), Some(CellPos::new(3, 1)));
    assert_eq!(sand.cell_at(&turned, Vec2::new(35.0, -57.0)), None);
    assert_eq!(sand.cell_at(&GlobalTransform::from_scale(Vec3::ZERO), Vec2::ZERO), None);
}
