//! Colliders and bodies in avian2d.

use crate::Suite;
use crate::game::{Game, Host, scene};
use crate::worlds::{BOX, POND};
use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_grainfall::prelude::*;
use grainfall::bodies::{Drive, Event};
use grainfall::{Error, files};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_ball_rests_on_the_ground_until_that_is_dug_away,
        a_raft_floats_and_breaks_in_two,
        a_save_keeps_how_bodies_move,
    );
    cases!(suite.plain:
        a_buried_ball_rises,
        a_ball_rolls_across_chunks_and_stops_at_a_wall,
        a_wader_floats_and_outlives_its_world,
        a_body_and_its_entity_go_together,
        a_body_that_is_far_out_is_removed,
        a_new_body_joins_without_a_tick,
        without_physics_a_world_has_no_bodies,
        bodies_follow_a_world_that_moves,
        a_paused_world_holds_its_bodies,
        what_cannot_be_done_is_an_error,
    );
}

const CELL: f32 = 3.0;

/// A world that is moved, turned and scaled, with avian's gravity to match.
struct Yard {
    game: Game,
    world: Entity,
}

impl Yard {
    fn new(host: Host, text: &str) -> Self {
        let place = Transform::from_xyz(200.0, -70.0, 0.0)
            .with_rotation(Quat::from_rotation_z(0.5))
            .with_scale(Vec3::splat(CELL));
        let mut game = Game::with(host, |app| {
            app.add_plugins(PhysicsPlugins::default().with_length_unit(20.0 * CELL))
                .insert_resource(Gravity(place.down().truncate() * CELL * 3600.0 / 8.0));
        });
        let start = (SandPhysics::default(), place, GlobalTransform::from(place));
        let world = game.start(scene(text), start);
        Self { game, world }
    }

    /// Waits for each tick, so that a slow adapter gives the same as a fast one.
    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.game.frames(1);
            self.game.sand_mut(self.world).wait().unwrap();
        }
    }

    fn spawn(&mut self, cells: Vec2, bundle: impl Bundle) -> Entity {
        let place = *self.game.get::<GlobalTransform>(self.world).unwrap();
        let at = self.game.sand(self.world).to_world(&place, cells).extend(0.0);
        self.game.spawn((Transform::from_translation(at).with_rotation(place.rotation()), bundle))
    }

    fn ball(&mut self, cells: Vec2) -> Entity {
        self.spawn(cells, (RigidBody::Dynamic, Collider::circle(4.0 * CELL)))
    }

    fn plank(&mut self, cells: Vec2) -> Entity {
        let wood = Stamp::from_fn(30, 10, |_| MaterialId::WOOD).unwrap();
        self.spawn(cells, SandBody::new(self.world, wood))
    }

    fn at(&self, body: Entity) -> Vec2 {
        let position = self.game.get::<Position>(body).unwrap();
        self.game.sand(self.world).to_cells(self.game.get(self.world).unwrap(), position.0)
    }

    #[track_caller]
    fn assert_at(&self, body: Entity, cells: Vec2) {
        assert!(self.at(body).distance(cells) < 1.0, "it is at {}, not {cells}", self.at(body));
    }

    fn all<C: Component>(&mut self) -> Vec<Entity> {
        let ecs = self.game.app.world_mut();
        ecs.query_filtered::<Entity, With<C>>().iter(ecs).collect()
    }

    fn snapshot(&mut self) -> Snapshot {
        self.game.sand_mut(self.world).wait_snapshot().unwrap()
    }
}

fn a_ball_rests_on_the_ground_until_that_is_dug_away(host: Host) {
    let mut yard = Yard::new(host, BOX);
    let ball = yard.ball(vec2(32.0, 40.0));
    yard.run(90);
    yard.assert_at(ball, vec2(32.0, 52.0));
    assert!(yard.game.get::<Sleeping>(ball).is_some());

    yard.game.edit(yard.world, Edit::carve(CellRect::new(20, 56, 24, 5), 100));
    yard.run(40);
    yard.assert_at(ball, vec2(32.0, 57.0));

    assert!(yard.all::<SandTerrain>().len() > 4);
    yard.game.entity(yard.world).despawn();
    yard.game.frames(1);
    assert_eq!(yard.all::<Collider>(), [ball]);
}

fn a_raft_floats_and_breaks_in_two(host: Host) {
    let mut yard = Yard::new(host, POND);
    yard.game.listen::<SandMessage<Event>>();
    let raft = yard.plank(vec2(48.0, 50.0));
    yard.run(150);
    // Six tenths of it is under water, which that raises by two cells.
    assert!((57.5..60.5).contains(&yard.at(raft).y), "{}", yard.at(raft));
    let mass =
        |yard: &Yard, body| yard.game.get::<ComputedMass>(body).unwrap().value() / CELL.powi(2);
    assert!((mass(&yard, raft) - 180.0).abs() < 0.1);
    let id = yard.game.get::<SandBody>(raft).unwrap().id().unwrap();
    let middle = yard.game.sand(yard.world).body_pose(id).unwrap().to_world([15.0, 5.0]);
    let middle = Vec2::from(middle.map(|along| along as f32));
    yard.assert_at(raft, middle);

    let cut = Edit::carve(CellRect::new(middle.x as i32 + 2, 40, 3, 40), 100);
    yard.game.edit(yard.world, cut.replacing(MaterialId::WOOD));
    yard.run(60);
    let (news, pieces) = (yard.game.heard::<SandMessage<Event>>(), yard.all::<SandBody>());
    assert!(news.iter().any(|one| matches!(**one, Event::Split { from, .. } if from == id)));
    assert_eq!(pieces.len(), 2);
    let left: f32 = pieces.iter().map(|&piece| mass(&yard, piece)).sum();
    assert!((155.0..170.0).contains(&left), "{left}");
    assert!(pieces.iter().all(|&piece| (54.0..64.0).contains(&yard.at(piece).y)));
}

fn a_save_keeps_how_bodies_move(host: Host) {
    let bodies = "body = [
        { material = 'wood', rect = [4, 4, 8, 8], velocity = [0.5, 0], spin = 0.02 },
        { material = 'wood', rect = [50, 20, 20, 4], pinned = true, spin = 0.05 },
        { material = 'stone', rect = [40, 44, 10, 4], kinematic = true, velocity = [1, 0], until = 15 },
    ]";
    let mut yard = Yard::new(host, &format!("{POND}{bodies}"));
    yard.game.listen::<SandMessage<Snapshot>>();
    yard.run(9);
    yard.game.sand_mut(yard.world).request_snapshot().unwrap();
    yard.run(12);
    let saved = files::encode(&yard.game.next::<SandMessage<Snapshot>>());
    let saved = files::decode(&saved, "slot.grain".as_ref()).unwrap().snapshot;
    let [free, wheel, lift] = saved.motions[..] else { panic!("{:?}", saved.motions) };
    assert_eq!(
        [free.drive, wheel.drive, lift.drive],
        [Drive::Free, Drive::Pinned, Drive::Kinematic { until: Some(16) }]
    );
    // It has fallen for ten ticks.
    assert!(vec2(free.velocity.x, free.velocity.y).distance(vec2(0.5, 1.25)) < 0.02, "{free:?}");
    assert!((free.spin - 0.02).abs() < 1e-3 && (0.04..0.05).contains(&wheel.spin));

    let poses = |yard: &mut Yard| {
        let middle = |body: grainfall::bodies::Body| {
            body.pose
                .to_world([body.cells.width(), body.cells.height()].map(|side| side as f32 / 2.0))
        };
        Vec::from_iter(
            yard.snapshot().bitmap.bodies().map(|body| Vec2::from(middle(body).map(|v| v as f32))),
        )
    };
    let (first, tick) = (poses(&mut yard), yard.game.sand(yard.world).tick());
    assert!(
        first[1].distance(vec2(60.0, 22.0)) < 0.1 && first[2].distance(vec2(60.0, 46.0)) < 0.1,
        "{first:?}"
    );
    let ticks = (tick - saved.bitmap.tick()) as u32;
    yard.game.sand_mut(yard.world).restore(saved).unwrap();
    // Bodies stand where they were saved for the first tick.
    yard.run(ticks + 1);
    let again = poses(&mut yard);
    assert!(first.iter().zip(&again).all(|(a, b)| a.distance(*b) < 0.1), "{first:?} {again:?}");
    assert_eq!(yard.all::<SandBody>().len(), 3);
}

fn a_buried_ball_rises() {
    let mut yard = Yard::new(Host::Server, BOX);
    let ball = yard.ball(vec2(32.0, 52.0));
    yard.run(60);
    yard.game.edit(yard.world, Edit::paint(CellRect::new(0, 40, 64, 16), MaterialId::STONE));
    yard.run(30);
    yard.assert_at(ball, vec2(32.0, 36.0));
}

fn a_ball_rolls_across_chunks_and_stops_at_a_wall() {
    let mut yard = Yard::new(Host::Server, &format!("chunk_size = 16\n{BOX}"));
    let ball = yard.ball(vec2(6.0, 52.0));
    yard.game.entity(ball).insert(LinearVelocity(Vec2::from_angle(0.5) * 60.0 * CELL));
    for _ in 0..120 {
        yard.run(1);
        assert!((yard.at(ball).y - 52.0).abs() < 1.0, "{}", yard.at(ball));
    }
    yard.assert_at(ball, vec2(60.0, 52.0));
}

fn a_wader_floats_and_outlives_its_world() {
    let mut yard = Yard::new(Host::Server, POND);
    let (swimmer, sinker) = (yard.ball(vec2(30.0, 50.0)), yard.ball(vec2(70.0, 50.0)));
    let wader = SandBody::wader(yard.world, UVec2::splat(8));
    yard.game.entity(swimmer).insert((wader, ColliderDensity(0.5)));
    for _ in 0..2 {
        yard.run(150);
        assert!((57.0..63.0).contains(&yard.at(swimmer).y), "{}", yard.at(swimmer));
        yard.assert_at(sinker, vec2(70.0, 84.0));
        let saved = yard.snapshot();
        assert_eq!(saved.bitmap.bodies().count(), 1);
        let root = yard.game.root(saved);
        yard.game.entity(yard.world).insert(root);
    }
    yard.game.entity(yard.world).despawn();
    yard.game.frames(1);
    assert_eq!(yard.game.get::<SandBody>(swimmer).unwrap().id(), None);
}

fn a_body_and_its_entity_go_together() {
    let mut yard = Yard::new(Host::Server, "width = 128\nheight = 64\nedges.bottom = 'open'");
    let [despawned, fixed, falling] = [20.0, 60.0, 100.0].map(|x| yard.plank(vec2(x, 10.0)));
    yard.run(2);
    yard.game.entity(despawned).despawn();
    let id = yard.game.get::<SandBody>(fixed).unwrap().id().unwrap();
    yard.game.edit(yard.world, Edit::fix_body(id));
    yard.run(2);
    assert_eq!(
        (yard.all::<SandBody>(), yard.snapshot().bitmap.bodies().count()),
        (vec![falling], 1)
    );
    yard.run(60);
    let end = yard.snapshot().bitmap;
    assert_eq!((yard.all::<SandBody>().len(), end.bodies().count()), (0, 0));
    assert_eq!(end.count(end.grid().bounds(), MaterialId::WOOD), 300);
}

fn a_body_that_is_far_out_is_removed() {
    let mut yard = Yard::new(Host::Server, BOX);
    let [near, _] = [400_000.0, 600_000.0].map(|y| yard.plank(vec2(32.0, y)));
    yard.run(4);
    assert_eq!((yard.all::<SandBody>(), yard.snapshot().bitmap.bodies().count()), (vec![near], 1));
}

fn a_new_body_joins_without_a_tick() {
    let mut yard = Yard::new(Host::Server, BOX);
    yard.game.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
    let plank = yard.plank(vec2(32.0, 10.0));
    yard.run(1);
    assert_eq!(yard.snapshot().bitmap.bodies().count(), 1);
    yard.game.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    yard.run(90);
    yard.assert_at(plank, vec2(32.0, 51.0));
}

fn without_physics_a_world_has_no_bodies() {
    let mut yard = Yard::new(Host::Server, BOX);
    yard.plank(vec2(32.0, 10.0));
    yard.run(2);
    assert_eq!(yard.snapshot().bitmap.bodies().count(), 1);
    yard.game.entity(yard.world).remove::<SandPhysics>();
    yard.run(2);
    assert_eq!((yard.all::<Collider>(), yard.snapshot().bitmap.bodies().count()), (vec![], 0));
}

fn bodies_follow_a_world_that_moves() {
    let mut yard = Yard::new(Host::Server, BOX);
    let plank = yard.plank(vec2(32.0, 45.0));
    yard.run(60);
    yard.assert_at(plank, vec2(32.0, 51.0));
    yard.game
        .entity(yard.world)
        .insert(Transform::from_xyz(-500.0, 0.0, 0.0).with_scale(Vec3::splat(5.0)));
    yard.run(60);
    yard.assert_at(plank, vec2(32.0, 51.0));
}

fn a_paused_world_holds_its_bodies() {
    let mut yard = Yard::new(Host::Server, BOX);
    let plank = yard.plank(vec2(32.0, 10.0));
    yard.game.pause(yard.world, true);
    yard.run(30);
    yard.assert_at(plank, vec2(32.0, 10.0));
    yard.game.pause(yard.world, false);
    yard.run(90);
    yard.assert_at(plank, vec2(32.0, 51.0));
}

fn what_cannot_be_done_is_an_error() {
    let mut yard = Yard::new(Host::Server, BOX);
    let expect = |yard: &mut Yard, cause| {
        yard.run(5);
        let errors = yard.game.heard::<SandMessage<Error>>();
        assert!(matches!(&errors[..], [one] if one.to_string().contains(cause)), "{errors:?}");
    };
    let nothing = Stamp::from_fn(4, 4, |_| MaterialId::AIR).unwrap();
    let body = yard.spawn(vec2(32.0, 10.0), SandBody::new(yard.world, nothing));
    expect(&mut yard, "the number of cells");
    assert!(yard.game.get::<SandBody>(body).is_none());
    yard.game.entity(yard.world).insert(Transform::from_scale(vec3(1.0, 2.0, 1.0)));
    expect(&mut yard, "square cells");
}
