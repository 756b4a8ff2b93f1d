//! Hashes that pin the rules. If one has to change, raise `RULES_VERSION`.

use super::pools::tracked;
use super::stage::Stage;
use crate::harness::{Backend, Suite, classic};
use grainfall::bodies::{BodyId, Pose};
use grainfall::endless::{BoxError, MemoryStore, Stream};
use grainfall::{
    Bitmap, CellPos, Edit, Explosion, Grid, Kind, Material, MaterialId as Id, MaterialsBuilder,
    PhaseChange, RULES_VERSION, Reaction, Rect, Shape, Stamp, Texture,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: golden_soup_with_a_fire, golden_pools_with_every_material_id, golden_lifetimes_and_settling);
    cases!(suite.both: golden_flight, golden_scripted_bodies, golden_colors, golden_moving_window);
    cases!(suite.both: golden_heat);
}

fn soup(materials: MaterialsBuilder) -> Stage {
    let ingredients =
        [(Id::SAND, 0.2), (Id::WATER, 0.2), (Id::OIL, 0.1), (Id::GAS, 0.1), (Id::STONE, 0.03)];
    let paint = |(salt, (id, share))| Edit::paint(Rect::new(0, 0, 200, 130), id).fill(share, salt);
    (0..).zip(ingredients).map(paint).fold(Stage::new(200, 130, materials), Stage::edit)
}

fn golden_soup_with_a_fire(backend: &Backend) {
    let stage = soup(classic()).paint('W', 0, 0, 200, 1).later('f', Rect::new(0, 0, 1, 1), 90..91);
    let end = stage.run_on(backend, 200);
    assert_eq!(end.cells('W').len(), 200 - 111, "the fire has walked a cell a tick");
    assert_eq!((RULES_VERSION, end.0.hash().to_string().as_str()), (4, "c9666e47725360a4"));
}

fn golden_pools_with_every_material_id(backend: &Backend) {
    let filler = |i: u8| {
        Material::new(
            format!("m{i}"),
            [Kind::Static, Kind::Sand, Kind::Gas][usize::from(i % 3)],
            [i; 3],
        )
    };
    let materials = (8..=255).map(filler).fold(tracked(), MaterialsBuilder::material);
    let materials = materials.change("water", |water| water.displaces = true);
    let stage = soup(
        materials.reaction(Reaction::new(["m255", "water"], ["m254", "water"]).with_chance(0.05)),
    );
    let stage = stage.edit(Edit::paint(Rect::new(90, 100, 20, 20), Id::new(255)));
    let (start, end) = (stage.0.bitmap.totals(), stage.run_on(backend, 200).0);
    let water = |totals: &[grainfall::Amount]| {
        totals.iter().find(|amount| amount.material == Id::WATER).unwrap().mass
    };
    assert_eq!(water(&end.totals()), water(&start));
    assert!(end.totals().iter().any(|amount| amount.material == Id::new(254)));
    assert_eq!((RULES_VERSION, end.hash().to_string().as_str()), (4, "d0abf7acc3c009b7"));
}

fn golden_lifetimes_and_settling(backend: &Backend) {
    let materials = tracked()
        .change("sand", |m| (m.settles_to, m.settle_after_ticks) = (Some("wood".into()), Some(30)))
        .change("gas", |m| (m.lifetime, m.becomes) = (Some(70), Some("water".into())))
        .change("oil", |m| (m.lifetime, m.becomes) = (Some(90), Some("sand".into())))
        .change("oil", |m| m.decay_chance = Some(0.02));
    let end = soup(materials).run_on(backend, 200);
    assert_eq!(['W', 'o', 'g'].map(|symbol| end.cells(symbol).is_empty()), [false, false, true]);
    assert_eq!((RULES_VERSION, end.0.hash().to_string().as_str()), (4, "4fa760c720525c19"));
}

fn lively() -> MaterialsBuilder {
    tracked()
        .change("water", |m| m.inertia = true)
        .change("sand", |m| m.inertia = true)
        .change("stone", |m| m.debris = Some("sand".into()))
        .change("oil", |m| m.explodes = Some(Explosion::new(8, 40)))
}

/// A dam that breaks, a falling heap, a blast, a hose and an explosion.
fn spray(materials: MaterialsBuilder) -> Stage {
    let hose = Edit::paint(Rect::new(150, 30, 2, 2), Id::WATER).with_velocity([-3.0, -1.5]);
    Stage::new(160, 96, materials)
        .paint('#', 0, 80, 160, 16)
        .paint('w', 0, 40, 40, 40)
        .paint('s', 70, 5, 20, 15)
        .paint('o', 130, 76, 12, 4)
        .during(Edit::blast((100, 82), 12, 100), 30..31)
        .during(hose, 10..50)
        .later('f', Rect::new(135, 75, 2, 1), 5..6)
}

/// Adds a crate that ploughs through the water, burns and splits, a slab that is fixed, and a wader.
fn with_bodies(stage: Stage) -> Stage {
    let [wood, slab, wader, piece] = [0, 1, 2, 3].map(BodyId::new);
    let block = |width, height, id| Stamp::from_fn(width, height, |_| id).unwrap();
    let pose = |x: u64, y: u64, turn: u64| {
        Pose::new([x as f64 / 4.0, y as f64 / 4.0], turn as f32 / 64.0).unwrap()
    };
    let stage = stage
        .edit(Edit::add_body(wood, block(20, 12, Id::WOOD), pose(40, 60, 0)))
        .edit(Edit::add_body(slab, block(40, 3, Id::STONE), pose(240, 200, 0)))
        .edit(Edit::add_wader(wader, 6, 14, pose(20, 260, 0)))
        .later('f', Rect::new(10, 14, 20, 10), 2..4)
        .during(Edit::split_body(wood, (12, 0), block(8, 12, Id::WOOD), Some(piece)), 40..41)
        .during(Edit::fix_body(slab), 50..51);
    (1..60).fold(stage, |stage, t| {
        let poses = [(wood, pose(40 + 3 * t, 60 + 3 * t, t)), (wader, pose(20 + 5 * t, 260, 0))];
        let lifted = (t < 50).then(|| (slab, pose(240, 200 - t, t / 4)));
        stage.during(Edit::move_bodies(poses.into_iter().chain(lifted)), t..t + 1)
    })
}

/// An FNV hash of the colours in the grid, in flight and in bodies, which the state's hash leaves out.
fn color_hash(bitmap: &Bitmap) -> String {
    let mut colors = Vec::from_iter(bitmap.grid().bounds().cells().map(|at| bitmap.color(at)));
    colors.extend(bitmap.flying_cells().map(|one| one.cell.color));
    for cells in bitmap.bodies().map(|body| body.cells) {
        let places = Rect::new(0, 0, cells.width(), cells.height()).cells();
        colors.extend(places.map(|at| cells.color(at)));
    }
    assert!(colors.iter().flatten().count() > 500);
    let bytes = colors.into_iter().flat_map(|color| color.map_or([0; 4], |[r, g, b]| [r, g, b, 1]));
    let fold = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, fold))
}

fn golden_flight(backend: &Backend) {
    let end = spray(lively()).run_on(backend, 70).0;
    assert!(end.flying_cells().count() > 100);
    assert_eq!((RULES_VERSION, end.hash().to_string().as_str()), (4, "e693ca90ca46d732"));
}

fn golden_scripted_bodies(backend: &Backend) {
    let end = with_bodies(spray(lively())).run_on(backend, 70).0;
    assert_eq!(end.bodies().count(), 3);
    assert_eq!((RULES_VERSION, end.hash().to_string().as_str()), (4, "ed423df0784a4b01"));
}

fn golden_colors(backend: &Backend) {
    let flames = Texture::from_fn(5, 3, |at| Some([250, at.x as u8, at.y as u8])).unwrap();
    let mut stage = with_bodies(spray(lively().change("fire", |m| m.texture = Some(flames))))
        .during(Edit::stain(Shape::circle((30, 45), 14), [1, 2, 3]), 30..31)
        .during(Edit::give(Rect::new(50, 0, 8, 8), Id::WATER, 20.5).with_color([4, 5, 6]), 8..9);
    stage.0.bitmap.color_cells(|at| (at.x % 7 != 0).then_some([at.x as u8, at.y as u8, 9]));
    let end = stage.run_on(backend, 70).0;
    assert_eq!((RULES_VERSION, color_hash(&end).as_str()), (4, "86ec4288adfdf8fa"));
}

fn golden_heat(backend: &Backend) {
    let materials = lively()
        .change("water", |m| m.above = Some(PhaseChange::new(100.0, "gas").with_latent(80.0)))
        .change("gas", |m| m.below = Some(PhaseChange::new(60.0, "water")))
        .change("wood", |m| m.ignites_at = Some(250.0))
        .change("fire", |m| m.temperature = Some(900.0));
    let stage =
        with_bodies(spray(materials)).during(Edit::heat(Rect::new(0, 78, 70, 6), 60.0), 0..40);
    let end = stage.run_on(backend, 70);
    assert!(end.cells('g').len() > 20);
    assert_eq!((RULES_VERSION, end.0.hash().to_string().as_str()), (4, "19508457d963bf5d"));
}

/// A shelf in every region, with coloured water or sand that falls past it, and a plank over the border.
fn shelves(region: &mut Bitmap) -> Result<(), BoxError> {
    let Rect { x, y, .. } = region.grid().bounds();
    let loose = if (x + y) % 128 == 0 { Id::WATER } else { Id::SAND };
    let color = [(x / 64) as u8, (y / 64) as u8, 9];
    region.apply(&Edit::paint(Rect::new(x + 4, y + 50, 44, 6), Id::STONE))?;
    region.apply(&Edit::paint(Rect::new(x + 26, y + 8, 30, 20), loose).with_color(color))?;
    let plank = Stamp::from_fn(24, 3, |_| Id::WOOD)?.with_colors(|_| Some(color));
    region.apply(&Edit::add_body(BodyId::new(0), plank, CellPos::new(x + 52, y + 36)))?;
    Ok(())
}

fn golden_moving_window(backend: &Backend) {
    let grid = Grid::new(128, 128).and_then(|grid| grid.window_at((-64, -64))).unwrap();
    let first = Bitmap::new(grid, lively().build().unwrap());
    let (mut stream, start) = Stream::open(MemoryStore::new(), shelves, &first).unwrap();
    let mut world = backend.world(start);
    for center in [(0, 0), (70, 0), (70, 70), (-200, 0), (0, 0)] {
        stream.wait_follow(&mut world, center).unwrap();
        world.step(None, 14).unwrap();
    }
    let end = world.wait_snapshot().unwrap().bitmap;
    assert!(end.flying_cells().count() > 100 && end.bodies().count() > 3);
    let hashes = format!("{} {}", end.hash(), color_hash(&end));
    assert_eq!((RULES_VERSION, hashes.as_str()), (4, "64aeb09bf2d47033 5102ef548ae2bc82"));
}
