//! Characters, blasts and impacts.

use crate::Suite;
use crate::game::{Game, Host, scene};
use crate::worlds::BOX;
use bevy::prelude::*;
use bevy_grainfall::prelude::*;

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_character_walks_and_is_thrown_by_a_blast);
    #[cfg(feature = "avian2d")]
    cases!(suite.plain: a_character_pushes_a_crate_and_dropped_glass_breaks);
}

fn walker(game: &mut Game, world: Entity) -> Entity {
    let mut character = Character::new(CharacterOptions::default(), [8.0, 40.0]).unwrap();
    character.controls.walk = 1.0;
    game.spawn((SandCharacter::new(world, character), Transform::from_xyz(0.0, 0.0, 5.0)))
}

fn a_character_walks_and_is_thrown_by_a_blast(host: Host) {
    let mut game = Game::new(host);
    game.listen::<SandMessage<BlastEvent>>();
    let world = game.start(scene(BOX), Transform::from_scale(Vec3::splat(2.0)));
    let hero = walker(&mut game, world);
    let place = |game: &Game| game.get::<Transform>(hero).unwrap().translation;
    game.until("the far wall", |game| (place(game) == Vec3::new(58.0, -34.0, 5.0)).then_some(()));
    assert_eq!(game.get::<SandCharacter>(hero).unwrap().contacts().ground, Some(MaterialId::STONE));
    game.edit(world, Edit::blast((60, 55), 9, 0));
    assert_eq!(game.next::<SandMessage<BlastEvent>>().radius, 9);
    game.until("a throw", |game| (place(game).y > -10.0).then_some(()));
}

#[cfg(feature = "avian2d")]
fn a_character_pushes_a_crate_and_dropped_glass_breaks() {
    use grainfall::bodies::{BodyId, Event, Impact};
    let mut game = Game::with(Host::Server, |app| {
        _ = app.add_plugins(avian2d::prelude::PhysicsPlugins::default())
    });
    game.listen::<SandMessage<Impact>>();
    game.listen::<SandMessage<Event>>();
    let start = scene(
        "base = 'nature'\nwidth = 200\nheight = 80\npaint = [{ material = 'stone', rect = [0, 72, 200, 8] }]
         body = [{ material = 'wood', rect = [30, 60, 12, 12] }, { material = 'glass', rect = [160, 2, 20, 10] }]",
    );
    let world = game.start(start, SandPhysics::default());
    walker(&mut game, world);
    let impact = game.next::<SandMessage<Impact>>();
    assert!(impact.body == BodyId::new(1) && impact.speed > 3.0, "{impact:?}");
    game.until("a shard", |game| {
        game.heard::<SandMessage<Event>>()
            .into_iter()
            .find(|one| matches!(one.value, Event::Split { .. }))
    });
    let crate_x = |game: &Game| game.sand(world).body_pose(BodyId::new(0)).unwrap().position()[0];
    game.until("the crate to move", |game| (crate_x(game) > 70.0).then_some(()));
}
