//! Colours that cells have of their own.

use super::{BLUE, RED};
use crate::harness::{Backend, Suite, classic};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::Stage;
use crate::world::frame::{frame, pair, record};
use grainfall::bodies::{BodyId, Pose};
use grainfall::islands::Search;
use grainfall::{
    Bitmap, CellPos, Edit, Gpu, MaterialId, Reaction, Rect, Stamp, Texture, WorldOptions,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        debris_has_the_color_that_it_was_dug_from,
        a_texture_colors_what_is_made_and_a_change_of_material_ends_a_color,
        a_first_color_keeps_the_tick_the_reports_and_what_is_to_come,
        a_body_carries_its_colors,
    );
    cases!(suite.gpu: they_cost_four_bytes_a_cell_and_only_where_they_are_used, words_can_come_in_any_order_and_in_steps_that_are_undone);
    cases!(suite.plain: a_stain_wakes_nothing_and_leaves_air_alone, an_island_takes_its_colors_along);
}

fn colors_of(bitmap: &Bitmap, material: MaterialId) -> Vec<Option<[u8; 3]>> {
    let cells = bitmap.grid().bounds().cells().map(|at| bitmap.cell(at));
    cells.filter(|cell| cell.material == material).map(|cell| cell.color).collect()
}

fn debris_has_the_color_that_it_was_dug_from(backend: &Backend) {
    let materials = classic().change("stone", |m| m.debris = Some("sand".into()));
    let stage = Stage::new(96, 64, materials)
        .edit(Edit::paint(Rect::new(0, 40, 48, 24), MaterialId::STONE).with_color(RED))
        .edit(Edit::paint(Rect::new(48, 40, 48, 24), MaterialId::STONE).with_color(BLUE))
        .during(Edit::blast((48, 41), 12, 255), 0..1);
    let end = stage.run_on(backend, 400).0;
    let [stone, sand] = [MaterialId::STONE, MaterialId::SAND].map(|id| colors_of(&end, id));
    for color in [RED, BLUE] {
        let count = |all: &[_]| all.iter().filter(|&&one| one == Some(color)).count();
        assert!(count(&sand) > 50 && count(&sand) + count(&stone) == 48 * 24, "{}", count(&sand));
    }
}

fn a_texture_colors_what_is_made_and_a_change_of_material_ends_a_color(backend: &Backend) {
    let stripes = Texture::from_fn(2, 1, |at| Some([RED, BLUE][at.x as usize])).unwrap();
    let materials = classic()
        .change("stone", |m| m.texture = Some(stripes))
        .reaction(Reaction::new(["sand", "wood"], ["stone", "gas"]));
    let stage = Stage::drawn("s.s. W#W#", materials)
        .edit(
            Edit::stain(Rect::new(0, 0, 4, 2), [9; 3])
                .replacing([MaterialId::SAND, MaterialId::WOOD]),
        )
        .later('#', Rect::new(1, 0, 3, 1), 5..6);
    let end = stage.run_on(backend, 6).0;
    assert_eq!(colors_of(&end, MaterialId::STONE), [RED, BLUE, RED, BLUE, BLUE, BLUE].map(Some));
    assert_eq!(colors_of(&end, MaterialId::GAS), [None; 2]);
}

fn a_first_color_keeps_the_tick_the_reports_and_what_is_to_come(backend: &Backend) {
    let stage =
        Stage::plain(40, 40).paint('s', 5, 0, 1, 1).later('W', Rect::new(30, 0, 2, 2), 20..21);
    let mut world = backend.world(stage.0);
    world.step(None, 10).unwrap();
    let first = world.edit(Edit::paint(CellPos::new(0, 0), MaterialId::STONE).reported()).unwrap();
    world.edit(Edit::stain(Rect::new(0, 0, 40, 40), RED)).unwrap();
    assert_eq!((world.tick(), world.mirror().color((0, 0))), (10, Some(RED)));
    world.step(None, 40).unwrap();
    let end = world.wait_snapshot().unwrap().bitmap;
    assert_eq!((end.color((5, 39)), colors_of(&end, MaterialId::WOOD)), (Some(RED), vec![None; 4]));
    assert_eq!(Vec::from_iter(world.take_removals().iter().map(|one| one.edit)), [first]);
}

fn a_body_carries_its_colors(backend: &Backend) {
    let cells = Stamp::from_fn(6, 4, |_| MaterialId::WOOD).unwrap();
    let (cells, body) = (cells.with_colors(|at| (at.x < 3).then_some(RED)), BodyId::new(0));
    let upside_down = Pose::new([30.0, 30.0], std::f32::consts::PI).unwrap();
    let stage = Stage::plain(40, 40)
        .during(Edit::add_body(body, cells, CellPos::new(2, 2)), 0..1)
        .during(Edit::stain(Rect::new(7, 0, 9, 9), BLUE), 1..2)
        .during(Edit::move_bodies([(body, upside_down)]), 2..3);
    let end = stage.run_on(backend, 3).0;
    let row = Vec::from_iter((24..30).map(|x| end.color((x, 28))));
    assert_eq!(row, [Some(BLUE), None, None, Some(RED), Some(RED), Some(RED)]);
    assert_eq!(end.color((3, 3)), None);
}

fn they_cost_four_bytes_a_cell_and_only_where_they_are_used(gpu: &Gpu) {
    let [without, with] = [false, true].map(|colors| {
        let options = WorldOptions::default().with_colors(colors);
        Backend::Gpu(gpu.clone()).world_with(Stage::plain(256, 256).0, options).stats().gpu_bytes
    });
    assert!(with - without == 4 << 16, "{with} and {without}");
}

/// The GPU moves the words that it has into a larger buffer, within the step that brings another.
fn words_can_come_in_any_order_and_in_steps_that_are_undone(gpu: &Gpu) {
    let (all, cells) =
        (Rect::new(0, 0, 64, 64), Stamp::from_fn(40, 4, |_| MaterialId::WOOD).unwrap());
    let mut edits = [
        Edit::stain(all, RED).fill(0.5, 0),
        Edit::paint(Rect::new(0, 8, 64, 2), MaterialId::FIRE),
        Edit::add_body(BodyId::new(0), cells, CellPos::new(2, 10)),
    ];
    for _ in 0..edits.len() {
        let [mut twin, mut world] = pair(gpu, &Stage::plain(64, 64).paint('s', 5, 20, 30, 9));
        world.watch(&[all]).unwrap();
        for edit in &edits {
            [&mut twin, &mut world]
                .into_iter()
                .for_each(|world| _ = world.edit(edit.clone()).unwrap());
            drop(record(gpu, &mut world, 2));
            frame(gpu, &mut world, 4);
            twin.step(None, 4).unwrap();
        }
        assert_same_cells(
            twin.bitmap().unwrap(),
            &world.wait_snapshot().unwrap().bitmap,
            "the snapshot",
        );
        assert!(all.cells().all(|at| world.mirror().cell(at) == twin.mirror().cell(at)));
        edits.rotate_left(1);
    }
}

fn a_stain_wakes_nothing_and_leaves_air_alone() {
    let start = Stage::drawn("... .s. ###", classic()).0;
    let mut world = Backend::Cpu.world_with(start, WorldOptions::default().with_colors(true));
    world.step(None, 20).unwrap();
    world.take_dirty_chunks();
    world.take_visual_dirty_chunks();
    world.edit(Edit::stain(Rect::new(0, 0, 3, 2), RED)).unwrap();
    assert_eq!(
        [(1, 1), (0, 1), (1, 2)].map(|at| world.mirror().color(at)),
        [Some(RED), None, None]
    );
    assert!(world.is_settled() && world.take_dirty_chunks().is_empty());
    assert_eq!(world.take_visual_dirty_chunks().len(), 1);
    let refused = world.edit(Edit::wake(CellPos::new(0, 0)).with_color(RED)).unwrap_err();
    assert!(refused.to_string().contains("colour"), "{refused}");
}

fn an_island_takes_its_colors_along() {
    let block = Rect::new(10, 10, 4, 4);
    let level =
        Stage::plain(40, 40).edit(Edit::paint(block, MaterialId::WOOD).with_color(RED)).0.bitmap;
    let islands = Search::new().find(&level, block).unwrap();
    assert_eq!(islands[0].cells().color((3, 3)), Some(RED));
    assert_eq!(level.copy(block).unwrap(), *islands[0].cells());
}
