//! A harbour, with avian2d. The left button drops a crate, the middle one a ball, and the right one
//! blasts. S saves to `harbour.grain`, and L loads that.

use avian2d::prelude::*;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_grainfall::grainfall::{files, islands::Search};
use bevy_grainfall::prelude::*;

/// The side of a cell.
const CELL: f32 = 4.0;
const SAVE: &str = "harbour.grain";

fn main() -> AppExit {
    let physics = PhysicsPlugins::default().with_length_unit(20.0 * CELL);
    App::new()
        .add_plugins((DefaultPlugins, physics, GrainfallPlugin::default()))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        // The scene's gravity, of 1/8 cell a tick².
        .insert_resource(Gravity(Vec2::NEG_Y * CELL * 60.0 * 60.0 / 8.0))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (
                click,
                ask_to_save.run_if(input_just_pressed(KeyCode::KeyS)),
                save,
                load.run_if(input_just_pressed(KeyCode::KeyL)),
            ),
        )
        .run()
}

#[derive(Resource)]
struct BallLook(Mesh2d, MeshMaterial2d<ColorMaterial>);

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut colors: ResMut<Assets<ColorMaterial>>,
) {
    commands.spawn(Camera2d);
    commands.spawn((
        SandRoot(assets.load("harbour.toml")),
        SandSettings { sky: true, ..default() },
        SandPhysics::default(),
        Transform::from_scale(Vec3::splat(CELL)),
    ));
    let (disc, red) =
        (meshes.add(Circle::new(6.0 * CELL)), colors.add(Color::srgb_u8(230, 40, 40)));
    commands.insert_resource(BallLook(Mesh2d(disc), MeshMaterial2d(red)));
}

fn click(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    world: Single<(Entity, &mut SandWorld, &GlobalTransform)>,
    ball: Res<BallLook>,
) -> Result {
    let ((camera, eye), (world, mut sand, transform)) = (*camera, world.into_inner());
    let point = window.cursor_position().and_then(|at| camera.viewport_to_world_2d(eye, at).ok());
    let Some(point) = point else { return Ok(()) };
    let Some(cell) = sand.cell_at(transform, point) else { return Ok(()) };
    let here = Transform::from_translation(point.extend(1.0));

    if buttons.just_pressed(MouseButton::Left) {
        // A body made of cells.
        let planks = Stamp::from_fn(16, 12, |_| MaterialId::WOOD)?;
        commands.spawn((SandBody::new(world, planks), here, AngularVelocity(1.0)));
    }
    if buttons.just_pressed(MouseButton::Middle) {
        // An ordinary rigid body, which also floats.
        commands.spawn((
            (ball.0.clone(), ball.1.clone(), here),
            (RigidBody::Dynamic, Collider::circle(6.0 * CELL), ColliderDensity(0.4)),
            SandBody::wader(world, UVec2::splat(12)),
        ));
    }
    if buttons.just_pressed(MouseButton::Right) {
        sand.edit(Edit::blast(cell, 12, 100))?;
        // What that has cut loose falls.
        for island in Search::new().find(sand.mirror(), Shape::circle(cell, 12))? {
            let (corner, cells) = (island.origin(), island.cells().clone());
            let size = UVec2::new(cells.width(), cells.height()).as_vec2();
            let middle = IVec2::new(corner.x, corner.y).as_vec2() + size / 2.0;
            let there = Transform::from_translation(sand.to_world(transform, middle).extend(0.0));
            sand.edit(island.lift())?;
            commands.spawn((SandBody::new(world, cells), there));
        }
    }
    Ok(())
}

fn ask_to_save(mut sand: Single<&mut SandWorld>) -> Result {
    Ok(sand.request_snapshot()?)
}

fn save(mut snapshots: MessageReader<SandMessage<Snapshot>>) {
    for snapshot in snapshots.read() {
        files::save(snapshot, SAVE).unwrap_or_else(|error| warn!("{error}"));
    }
}

fn load(mut sand: Single<&mut SandWorld>) {
    match files::load(SAVE) {
        Ok(snapshot) => sand.restore(snapshot).unwrap_or_else(|error| warn!("{error}")),
        Err(error) => warn!("{error}"),
    }
}
