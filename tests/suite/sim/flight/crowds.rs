//! Many cells in flight together, which move as water and sand do.

use super::{flying, lively, mass_of, thrown};
use crate::harness::{Backend, Suite};
use crate::sim::stage::{Stage, spread};
use grainfall::{Edit, MaterialId as Id, Rect, Shape};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_dam_break_runs_as_martin_and_moyce_measured,
        a_jet_leaves_a_tank_as_fast_as_its_head_allows,
        a_pillar_of_sand_slumps_into_a_heap,
        the_heavier_ends_under_the_lighter,
        a_thin_waterfall_lifts_little_of_a_large_lake,
        a_ball_of_water_digs_a_crater_in_a_lake,
        a_splash_leans_to_neither_side,
        a_small_blast_leans_to_neither_side,
        grains_that_collide_in_the_air_keep_their_momentum,
        a_flood_stirs_no_lake_behind_a_thin_wall,
        a_wider_neck_runs_faster,
    );
}

/// Martin and Moyce (1952) released a column twice as tall as its width a. These are the distances
/// of its front from the back wall in units of a, at times in units of √(a / 2g).
fn a_dam_break_runs_as_martin_and_moyce_measured() {
    let mut world = Backend::Cpu.world(Stage::new(450, 100, lively()).paint('w', 0, 20, 40, 80).0);
    for (time, measured) in [(2.0, 2.32), (3.3, 4.10), (5.05, 6.92), (6.8, 9.93)] {
        let tick = (time * (40.0f64 / 0.25).sqrt()).round() as u64;
        world.step(None, tick - world.tick()).unwrap();
        // The front is where the sheet ends, and not its foremost spray.
        let wet = |x| (0..100).filter(|&y| world.mirror().material((x, y)) == Id::WATER).count();
        let mut ahead = 0;
        let front = (0..450).rfind(|&x| {
            ahead += wet(x);
            ahead > 16
        });
        let front = f64::from(front.unwrap()) / 40.0;
        assert!((front / measured - 1.0).abs() < 0.15, "{front} at {time}, not {measured}");
    }
    world.step(None, 1200).unwrap();
    let end = crate::sim::stage::Outcome(world.bitmap().unwrap().clone());
    assert!(world.is_settled() && spread(&end.depths('w')) <= 1.0);
    assert_eq!((mass_of(&end.0, Id::WATER), flying(&end.0)), (3200.0, 0));
}

fn a_jet_leaves_a_tank_as_fast_as_its_head_allows() {
    // Not all of a deep tank is in flight, so not all of its head bears on the jet.
    for (head, least) in [(30, 0.55), (110, 0.45)] {
        let stage = Stage::new(160, 180, lively())
            .paint('#', 0, 0, 73, 130)
            .paint('w', 0, 116 - head, 70, head as u32 + 12)
            .later('.', Rect::new(70, 112, 3, 8), 2..3);
        let end = stage.run(60).0;
        let jet = end.flying_cells().filter(|one| (76.0..90.0).contains(&one.position[0]));
        // What has landed runs back along the floor.
        let jet = jet.filter(|one| one.position[1] < 140.0);
        let speeds = Vec::from_iter(jet.map(|one| one.velocity.x));
        let speed = speeds.iter().sum::<f32>() / speeds.len() as f32;
        // Torricelli's law.
        let share = speed / (2.0 * 0.125 * head as f32).sqrt();
        assert!(speeds.len() > 20 && (least..1.1).contains(&share), "{share} under {head} rows");
    }
}

fn a_pillar_of_sand_slumps_into_a_heap() {
    let stage = Stage::new(320, 100, lively()).paint('s', 140, 20, 40, 80);
    let peak = |depths: &[f32]| depths.iter().copied().fold(0.0, f32::max);
    assert!(peak(&stage.run(80).depths('s')) < 50.0, "the grid's rules alone take far longer");
    let depths = stage.settle(700).depths('s');
    assert_eq!(depths.iter().sum::<f32>(), 3200.0);
    assert!(peak(&depths[150..170]) > 18.0 && depths[10] + depths[310] < 3.0, "{depths:?}");
}

fn the_heavier_ends_under_the_lighter() {
    let stage = Stage::new(60, 120, lively())
        .paint('o', 0, 100, 60, 20)
        .paint('w', 0, 40, 60, 20)
        .paint('s', 0, 0, 60, 10);
    assert!(flying(&stage.run(30).0) > 1000);
    let end = stage.settle(5000);
    for x in 0..60 {
        let column = (0..120).map(|y| end.0.material((x, y)));
        let order = [Id::AIR, Id::OIL, Id::WATER, Id::SAND];
        let ranks = Vec::from_iter(column.map(|id| order.iter().position(|&other| other == id)));
        assert!(ranks.is_sorted(), "column {x}: {ranks:?}");
    }
}

fn a_thin_waterfall_lifts_little_of_a_large_lake() {
    let source = Edit::paint(Rect::new(400, 10, 2, 1), Id::WATER).only_air();
    let stage = Stage::new(800, 200, lively()).paint('w', 0, 100, 800, 100).during(source, 0..300);
    let mut world = Backend::Cpu.world(stage.0);
    for _ in 0..6 {
        world.step(None, 50).unwrap();
        let aloft = flying(world.bitmap().unwrap());
        assert!((30..8000).contains(&aloft), "{aloft} of 80,000 at tick {}", world.tick());
    }
    world.step(None, 600).unwrap();
    assert!(world.is_settled() && flying(world.bitmap().unwrap()) == 0);
}

fn a_ball_of_water_digs_a_crater_in_a_lake() {
    let ball = Edit::paint(Shape::circle((200, 30), 8), Id::WATER);
    let stage = Stage::new(400, 230, lively()).paint('w', 0, 150, 400, 80).edit(ball);
    let under_the_ball = Rect::new(194, 152, 12, 10);
    let left = stage.run(60).cells('w').into_iter().filter(|&at| under_the_ball.contains(at));
    assert!(left.count() <= 24);
}

fn a_splash_leans_to_neither_side() {
    // The ball falls on a ridge at each place within a node, and on a tile's edge.
    for centre in [61, 62, 63, 64] {
        let stage = Stage::new(2 * centre as u32 + 1, 100, lively())
            .paint('#', centre - 4, 60, 9, 40)
            .edit(Edit::paint(Shape::circle((centre, 20), 15), Id::WATER));
        let depths = stage.settle(900).depths('w');
        let share = depths[..centre as usize].iter().sum::<f32>() / depths.iter().sum::<f32>();
        assert!((0.42..0.58).contains(&share), "{share} went left of {centre}");
    }
}

fn a_small_blast_leans_to_neither_side() {
    for centre in 60..64 {
        let mut thrown = Vec::new();
        for tick in 0..4 {
            let stage = Stage::new(2 * centre as u32 + 1, 120, lively())
                .paint('s', 0, 90, 2 * centre as u32 + 1, 30)
                .paint('f', centre - 8, 94, 17, 13)
                .during(Edit::blast((centre, 99), 12, 50), tick..tick + 1);
            let grains = stage.run(tick + 14).cells('s').into_iter();
            thrown.extend(grains.filter(|&(x, y)| y < 88 && x != centre));
        }
        let share = thrown.iter().filter(|at| at.0 < centre).count() as f32 / thrown.len() as f32;
        assert!((0.4..0.6).contains(&share), "{share} went left of {centre}");
    }
}

fn grains_that_collide_in_the_air_keep_their_momentum() {
    let stage = Stage::new(300, 200, lively())
        .edit(thrown(Rect::new(40, 40, 16, 16), Id::SAND, [4.0, 0.0]))
        .edit(thrown(Rect::new(70, 40, 16, 16), Id::SAND, [0.0, 0.0]));
    let end = stage.run(20).0;
    let across = end.flying_cells().map(|one| one.velocity.x).sum::<f32>() / 512.0;
    let down = end.flying_cells().map(|one| one.velocity.y).sum::<f32>() / 512.0;
    assert!((across - 2.0).abs() < 0.2 && (down - 2.5).abs() < 0.25, "{across}, {down}");
}

fn a_flood_stirs_no_lake_behind_a_thin_wall() {
    for (thick, x) in (60..64).flat_map(|x| [(1, x), (2, x)]) {
        let upright = |stage: Stage| stage.paint('#', x, 0, thick, 64);
        let slanted =
            |stage| (0..64).fold(stage, |all: Stage, y| all.paint('#', x + 63 - y, y, thick, 1));
        let lake = || Stage::new(140, 64, lively()).paint('w', x, 44, 80, 20);
        let cleared = (44..64).fold(lake(), |all, y| all.paint('.', 0, y, (x + 64 - y) as u32, 1));
        for (stage, lean) in [(upright(lake()), 0.0), (slanted(cleared), 1.0)] {
            let mut world = Backend::Cpu.world(stage.paint('w', 0, 14, 30, 50).0);
            for _ in 0..12 {
                world.step(None, 4).unwrap();
                assert!(flying(world.bitmap().unwrap()) > 0);
                for [across, down] in world.bitmap().unwrap().flying_cells().map(|one| one.position)
                {
                    let wall = f64::from(x) + lean * (63.0 - down.floor());
                    assert!(across < wall, "{across}, {down} is past a wall {thick} thick at {x}");
                }
            }
        }
    }
}

fn a_wider_neck_runs_faster() {
    let passed = [4, 6, 8, 12, 24].map(|neck| {
        let stage = Stage::new(96, 200, lively())
            .paint('s', 0, 0, 96, 70)
            .paint('#', 0, 70, 96, 2)
            .paint('.', 48 - neck / 2, 70, neck as u32, 2);
        stage.run(70).cells('s').iter().filter(|at| at.1 > 72).count()
    });
    assert!(passed.is_sorted() && passed[4] > 6 * passed[0], "{passed:?}");
}
