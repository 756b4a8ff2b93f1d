//! How the renderer draws bodies.

use super::render::{Target, scene};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Pose};
use grainfall::render::Camera;
use grainfall::{Edit, Gpu, MaterialId, Rect, Stamp};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: a_pattern_moves_and_turns_with_its_body);
}

fn a_pattern_moves_and_turns_with_its_body(gpu: &Gpu) {
    let mut world = Backend::Gpu(gpu.clone()).world(scene([128, 64], &[]));
    // Made before the world has a body.
    let (mut target, body) = (Target::plain(&world), BodyId::new(3));
    let cells = Stamp::from_fn(24, 24, |_| MaterialId::WOOD).unwrap();
    world.edit(Edit::add_body(body, cells, Pose::default())).unwrap();
    let mut look = |position, angle| {
        world.edit(Edit::move_bodies([(body, Pose::new(position, angle).unwrap())])).unwrap();
        world.step(None, 0).unwrap();
        target.wait_image(gpu, &world, Camera::new([64.0, 32.0], 1.0, [128, 64]))
    };
    let [first, moved, turned] = [
        look([20.0, 20.0], 0.0),
        look([73.0, 21.0], 0.0),
        look([94.0, 20.0], std::f32::consts::FRAC_PI_2),
    ];
    // Of the steps in brightness across the planks, since light and shadow do not turn.
    let steps = |at: &dyn Fn(i32, i32) -> [u8; 3]| {
        let step = |cell: grainfall::CellPos| {
            i32::from(at(cell.x, cell.y + 1)[0]) - i32::from(at(cell.x, cell.y)[0])
        };
        Vec::from_iter(Rect::new(2, 2, 20, 19).cells().map(step))
    };
    let expected = steps(&|x, y| first.at((20 + x, 20 + y)));
    assert!(expected.iter().any(|&step| step > 15), "it has no pattern");
    for got in
        [steps(&|x, y| moved.at((73 + x, 21 + y))), steps(&|x, y| turned.at((93 - y, 20 + x)))]
    {
        assert!(
            expected.iter().zip(&got).all(|(a, b)| a.abs_diff(*b) <= 7),
            "{expected:?}\n{got:?}"
        );
    }
}
