//! A window around several players, and noise for a generator.

use super::{FAR, Game, drawn, window};
use crate::harness::{Backend, Dice, Suite};
use grainfall::endless::{Group, MemoryStore, Noise};
use grainfall::{CellPos, Materials, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_window_holds_the_view_of_every_player_but_the_strays,
        noise_is_smooth_and_never_changes,
    );
}

fn a_window_holds_the_view_of_every_player_but_the_strays() {
    let (home, view) = (Rect::new(FAR.x, FAR.y, 384, 256), [100, 60]);
    let first = window(home, Materials::default());
    let mut game = Game::open(&Backend::Cpu, MemoryStore::new(), drawn(Vec::new()), &first);
    let group = |cells: &[(i32, i32)]| {
        let group = Group::new(first.grid(), view, cells.iter().map(|&at| at.into()).enumerate());
        (group.center, group.strays)
    };
    assert_eq!(group(&[]), ((FAR.x + 192, FAR.y + 128).into(), vec![]));
    assert_eq!(group(&[(0, 0), (157, 0), (156, 68), (0, -1)]), ((78, 34).into(), vec![1, 3]));
    assert_eq!(group(&[(i32::MAX, 0), (i32::MIN, 0)]), ((i32::MAX, 0).into(), vec![1]));

    let mut dice = Dice(1);
    for _ in 0..40 {
        let cells = [(); 4].map(|()| (FAR.x + dice.within(0..250), FAR.y + dice.within(0..120)));
        let (center, strays) = group(&cells);
        game.go(center);
        for (_, &(x, y)) in cells.iter().enumerate().filter(|one| !strays.contains(&one.0)) {
            let seen = Rect::new(x - 50, y - 30, view[0], view[1]);
            assert_eq!(seen.intersection(game.world.grid().bounds()), seen);
        }
    }
}

fn noise_is_smooth_and_never_changes() {
    let noise = Noise::new(1);
    // Stored worlds depend on these.
    assert_eq!([noise.bits(0, 0, 0), noise.bits(-5, 1 << 40, 9)], [591_443_506, 365_962_083]);
    let at = |cell: CellPos| noise.smooth(f64::from(cell.x) / 40.0, f64::from(cell.y) / 40.0, 3);
    let (mut least, mut most) = (0.0f64, 0.0f64);
    for cell in Rect::new(FAR.x, -200, 400, 400).cells() {
        assert!((at(cell) - at(CellPos::new(cell.x + 1, cell.y + 1))).abs() < 0.15);
        (least, most) = (least.min(at(cell)), most.max(at(cell)));
    }
    assert!((-1.0..-0.8).contains(&least) && (0.8..1.0).contains(&most), "{least}, {most}");
    assert!(noise.smooth(f64::MAX, f64::MIN, 0).abs() <= 1.0);
}
