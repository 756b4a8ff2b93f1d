//! Scenes as assets.

use crate::Suite;
use crate::game::{Game, Host};
use crate::photo::write_png;
use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use bevy_grainfall::prelude::*;
use std::fs::write;

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_changed_scene_starts_again);
    cases!(suite.plain: each_file_reloads_its_scene, a_bad_scene_names_its_cause, a_picture_is_a_level);
}

const STONE: [u8; 4] = [0x6e, 0x72, 0x7c, 255];
const WOOD: [u8; 4] = [0x8a, 0x5a, 0x32, 255];

/// Runs until the world's mirror passes a test.
fn until(game: &mut Game, world: Entity, what: &str, test: impl Fn(grainfall::Mirror) -> bool) {
    game.until(what, |game| {
        game.get::<SandWorld>(world).filter(|sand| test(sand.mirror())).map(drop)
    });
}

fn a_changed_scene_starts_again(host: Host) {
    let mut game = Game::new(host);
    game.listen::<AssetLoadFailedEvent<SandScene>>();
    write(game.path("level.toml"), "map = '#.W'").unwrap();
    let world = game.spawn(SandRoot(game.load("level.toml")));
    until(&mut game, world, "the scene", |cells| cells.material((2, 0)) == MaterialId::WOOD);

    // A mistake leaves the world running.
    write(game.path("level.toml"), "map = '#.W").unwrap();
    game.next::<AssetLoadFailedEvent<SandScene>>();
    let tick = game.sand(world).tick();
    game.frames(1);
    assert_eq!(game.sand(world).tick(), tick + 1);

    write(game.path("level.toml"), "map = 'W..#'").unwrap();
    until(&mut game, world, "the new scene", |cells| cells.grid().width() == 4);
    assert_eq!(game.sand(world).mirror().material((3, 0)), MaterialId::STONE);
    assert_eq!(game.sand(world).tick(), 1);
}

fn each_file_reloads_its_scene() {
    let mut game = Game::new(Host::Server);
    write_png(&game.path("levels/map.png"), 3, [STONE, WOOD, [0; 4]].as_flattened());
    write_png(&game.path("art/paint.png"), 3, [[1, 2, 3, 255], [0; 4], [0; 4]].as_flattened());
    write_png(&game.path("levels/oak.png"), 1, &[4, 5, 6, 255]);
    let text = "image = 'map.png'\nart = '../art/paint.png'\ninclude = ['../art/pack.toml']";
    write(game.path("art/pack.toml"), "include = ['wood.toml']").unwrap();
    write(game.path("art/wood.toml"), "materials.wood.texture = '../levels/./oak.png'").unwrap();
    write(game.path("levels/one.toml"), text).unwrap();
    let world = game.spawn(SandRoot(game.load("levels/one.toml")));
    until(&mut game, world, "the scene", |_| true);
    let colors = [0, 1].map(|x| game.sand(world).mirror().color((x, 0)));
    assert_eq!(colors, [Some([1, 2, 3]), Some([4, 5, 6])]);
    // The watcher's late news of those first writes must not pass for what follows.
    std::thread::sleep(std::time::Duration::from_secs(1));
    game.frames(10);

    write_png(&game.path("levels/map.png"), 3, [STONE, WOOD, STONE].as_flattened());
    until(&mut game, world, "the image", |cells| cells.material((2, 0)) == MaterialId::STONE);
    write_png(&game.path("art/paint.png"), 3, [[7, 8, 9, 255], [0; 4], [0; 4]].as_flattened());
    until(&mut game, world, "the art", |cells| cells.color((0, 0)) == Some([7, 8, 9]));
    write_png(&game.path("levels/oak.png"), 1, &[9, 9, 9, 255]);
    until(&mut game, world, "the texture", |cells| cells.color((1, 0)) == Some([9, 9, 9]));
    write(game.path("art/wood.toml"), "materials.oak.color = '#010101'").unwrap();
    until(&mut game, world, "the included file", |cells| cells.materials().id("oak").is_some());
}

fn a_bad_scene_names_its_cause() {
    let mut game = Game::new(Host::Server);
    game.listen::<AssetLoadFailedEvent<SandScene>>();
    write(game.path("broken.png"), "not a picture").unwrap();
    let cases: [(_, &[u8], _); 8] = [
        ("key.toml", b"width = 8\nhieght = 8", "key.toml:2:1"),
        ("bytes.toml", b"map = '\xff'", "UTF-8"),
        ("lost.toml", b"image = 'gone.png'", "\"gone.png\" cannot be read"),
        ("damaged.toml", b"image = 'broken.png'", "broken.png"),
        ("above.toml", b"image = '../up.png'", "outside the assets"),
        ("loop.toml", b"include = ['loop.toml']", "in a loop"),
        ("short.grain", b"GRAIN", "short.grain"),
        ("notes.txt", b"", "must end in .toml"),
    ];
    for (name, bytes, cause) in cases {
        write(game.path(name), bytes).unwrap();
        let world = game.spawn(SandRoot(game.load(name)));
        let error = game.until(name, |game| {
            let failures = game.heard::<AssetLoadFailedEvent<SandScene>>();
            failures.into_iter().find(|failure| failure.path == name.into())
        });
        assert!(error.error.to_string().contains(cause), "{}", error.error);
        assert!(game.get::<SandWorld>(world).is_none());
    }
}

fn a_picture_is_a_level() {
    let mut game = Game::new(Host::Server);
    write_png(&game.path("level.png"), 2, [STONE, WOOD].as_flattened());
    let world = game.spawn(SandRoot(game.load("level.png")));
    until(&mut game, world, "the level", |_| true);
    assert_eq!(game.sand(world).mirror().material((1, 0)), MaterialId::WOOD);
}
