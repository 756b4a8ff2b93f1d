//! Paces the simulation by the time of day rather than by the display.

use web_time::{Duration, Instant};

/// A frame of the simulation, whatever the display's rate.
pub const BEAT: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// A longer gap between frames is forgotten rather than caught up.
const MOST_BEATS: u32 = 8;
/// The most time that one frame's ticks should take, so that a heavy world slows down and the
/// window still answers.
const BUDGET: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Clock {
    /// When the next beat is due. `None` while stopped.
    next: Option<Instant>,
}

impl Clock {
    /// The ticks due by `now`, at `per_beat` a beat, if one takes `tick_time`.
    pub fn take(&mut self, now: Instant, per_beat: u32, tick_time: Duration) -> u64 {
        let next = self.next.unwrap_or(now);
        let Some(late) = now.checked_duration_since(next) else { return 0 };
        let beats = (late.div_duration_f64(BEAT) as u32).saturating_add(1);
        self.next = Some(if beats > MOST_BEATS { now + BEAT } else { next + BEAT * beats });
        let affordable = BUDGET.div_duration_f64(tick_time) as u32;
        (beats.min(MOST_BEATS) * per_beat).min(affordable.max(1)).into()
    }

    pub fn stop(&mut self) {
        self.next = None;
    }

    pub fn next(&self) -> Instant {
        self.next.unwrap_or_else(Instant::now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_the_same_on_every_display() {
        for hertz in [24, 30, 60, 75, 144, 240] {
            let (mut clock, start) = (Clock::default(), Instant::now());
            let frames = (0..=10 * hertz).map(|frame| Duration::from_secs(frame) / hertz as u32);
            let ticks: u64 = frames.map(|at| clock.take(start + at, 2, Duration::ZERO)).sum();
            assert_eq!(ticks, 2 * 601, "at {hertz} Hz");
        }
    }

    #[test]
    fn a_stall_or_a_heavy_world_builds_no_backlog() {
        let (mut clock, start) = (Clock::default(), Instant::now());
        clock.take(start, 1, Duration::ZERO);
        let later = start + Duration::from_secs(60);
        assert_eq!(clock.take(later, 1, Duration::ZERO), 8);
        assert_eq!(clock.take(later + BEAT, 16, Duration::from_millis(20)), 2);
        assert_eq!(clock.take(later + BEAT * 2, 16, Duration::from_secs(1)), 1);
    }
}
