//! The left button pours sand, and the right one water.

use bevy::prelude::*;
use bevy_grainfall::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, GrainfallPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, paint.before(SandSystems::Step))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((SandRoot(assets.load("basins.toml")), Transform::from_scale(Vec3::splat(4.0))));
    // A sprite behind the world.
    let marker = Sprite::from_color(Color::srgb(0.9, 0.4, 0.2), Vec2::splat(160.0));
    commands.spawn((marker, Transform::from_xyz(300.0, -180.0, -1.0)));
}

fn paint(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    world: Single<(&mut SandWorld, &GlobalTransform)>,
) -> Result {
    let material = match buttons.get_pressed().next() {
        Some(MouseButton::Left) => MaterialId::SAND,
        Some(MouseButton::Right) => MaterialId::WATER,
        _ => return Ok(()),
    };
    let ((camera, eye), (mut sand, transform)) = (*camera, world.into_inner());
    let point = window.cursor_position().and_then(|at| camera.viewport_to_world_2d(eye, at).ok());
    if let Some(cell) = point.and_then(|point| sand.cell_at(transform, point)) {
        sand.edit(Edit::paint(Shape::circle(cell, 4), material).only_air())?;
    }
    Ok(())
}
