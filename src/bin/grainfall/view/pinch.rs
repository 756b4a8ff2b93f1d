//! Two fingers on the stage, which zoom and pan.

use egui::{Pos2, TouchId, TouchPhase};

/// A first finger that has moved less than this many points when the second lands was not painting.
const SLOP: f32 = 24.0;

#[derive(Debug, PartialEq)]
pub enum Gesture {
    /// A second finger has landed. `stray` is whether the first had hardly moved.
    Began { stray: bool },
    /// The point between the fingers, and by how much the gap has grown.
    Moved { from: Pos2, to: Pos2, growth: f32 },
}

struct Finger {
    id: TouchId,
    at: Pos2,
    travel: f32,
}

#[derive(Default)]
pub struct Pinch {
    fingers: Vec<Finger>,
    /// From when a second finger lands until the last is lifted.
    pub is_on: bool,
}

impl Pinch {
    /// `is_free` is whether a finger that lands is on the stage.
    pub fn follow(
        &mut self,
        id: TouchId,
        phase: TouchPhase,
        at: Pos2,
        is_free: bool,
    ) -> Option<Gesture> {
        match phase {
            TouchPhase::Start if is_free => {
                self.fingers.push(Finger { id, at, travel: 0.0 });
                let began = self.fingers.len() > 1 && !std::mem::replace(&mut self.is_on, true);
                began.then(|| Gesture::Began { stray: self.fingers[0].travel < SLOP })
            }
            TouchPhase::Start => None,
            TouchPhase::Move => {
                let before = self.span();
                let finger = self.fingers.iter_mut().find(|finger| finger.id == id)?;
                (finger.at, finger.travel) = (at, finger.travel + finger.at.distance(at));
                let ((from, old), (to, new)) = before.zip(self.span())?;
                Some(Gesture::Moved { from, to, growth: new / old })
            }
            TouchPhase::End | TouchPhase::Cancel => {
                self.fingers.retain(|finger| finger.id != id);
                self.is_on &= !self.fingers.is_empty();
                None
            }
        }
    }

    fn span(&self) -> Option<(Pos2, f32)> {
        let [a, b] = self.fingers.first_chunk()?;
        Some((a.at.lerp(b.at, 0.5), a.at.distance(b.at).max(1.0)))
    }
}
