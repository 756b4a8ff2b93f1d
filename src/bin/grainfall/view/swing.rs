//! How fast the pointer is moving.

use egui::{Pos2, Vec2};
use std::collections::VecDeque;
use web_time::{Duration, Instant};

/// Events have no times of their own and arrive in bunches, so speed is taken over at least this.
const SPAN: Duration = Duration::from_millis(40);
/// In points a second. Anything slower is drawing.
const FLING: f32 = 500.0;

#[derive(Default)]
pub struct Swing {
    /// Oldest first, and only the first is older than `SPAN`.
    trail: VecDeque<(Instant, Pos2)>,
}

impl Swing {
    pub fn start(&mut self, now: Instant, at: Pos2) {
        self.trail = [(now, at)].into();
    }

    /// Notes a move, and gives the velocity in points a second if it is fast enough to throw.
    pub fn follow(&mut self, now: Instant, to: Pos2) -> Option<Vec2> {
        self.trail.push_back((now, to));
        while self.trail.get(1).is_some_and(|&(then, _)| now - then >= SPAN) {
            self.trail.pop_front();
        }
        let &(then, from) = self.trail.front().filter(|&&(then, _)| now - then >= SPAN)?;
        Some((to - from) / (now - then).as_secs_f32()).filter(|velocity| velocity.length() >= FLING)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After half a second of moving right, with events that arrive `bunch` at a time.
    fn measured(speed: f32, hertz: u32, bunch: u32) -> Option<f32> {
        let (mut swing, start) = (Swing::default(), Instant::now());
        swing.start(start, Pos2::ZERO);
        let mut last = None;
        for event in 1..=hertz / 2 * bunch {
            let now = start + Duration::from_secs(event.div_ceil(bunch).into()) / hertz;
            last = swing.follow(now, Pos2::new(speed * event as f32 / (hertz * bunch) as f32, 0.0));
        }
        last.map(|velocity| velocity.x)
    }

    #[test]
    fn only_a_fast_stroke_throws_on_any_display() {
        for (hertz, bunch) in [(10, 12), (60, 1), (60, 16), (240, 4)] {
            assert_eq!(measured(300.0, hertz, bunch), None, "at {hertz} Hz");
            assert_eq!(measured(900.0, hertz, bunch).map(f32::round), Some(900.0), "at {hertz} Hz");
        }
    }
}
