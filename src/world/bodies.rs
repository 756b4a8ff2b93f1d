//! What a [`Tracker`](crate::bodies::Tracker) needs of a world.

use super::World;
use crate::bitmap::bodies::table::Table;
use crate::bitmap::bodies::{Answer, Question};
use crate::bodies::{BodyId, Pose};

impl World {
    /// Where a body is, with every edit so far. `None` if there is no such body.
    pub fn body_pose(&self, body: BodyId) -> Option<Pose> {
        self.body_table().get(body).map(|slot| slot.pose)
    }

    pub(crate) fn body_table(&self) -> &Table {
        self.gpu().map_or(&self.state.bitmap.bodies.table, |gpu| &gpu.expected)
    }

    /// Has the next step that runs a tick end with an answer.
    pub(crate) fn ask(&mut self, question: Question) {
        self.state.ask(Question { tick: self.tick(), ..question });
    }

    /// The oldest answer that has come in, if it is from no later than `tick`.
    pub(crate) fn take_answer(&mut self, tick: u64) -> Option<Answer> {
        self.state.answers.pop_front_if(|answer| answer.tick <= tick)
    }

    /// Whether an answer from no later than `tick` is still on its way.
    pub(crate) fn owes_answer(&self, tick: u64) -> bool {
        self.gpu().is_some_and(|gpu| gpu.owes_answer(tick))
    }

    /// Whether any answer that could hold news has yet to be taken.
    pub(crate) fn has_news(&self) -> bool {
        let news = |answer: &Answer| {
            !(answer.notices.is_empty() && answer.loads.is_empty() && answer.cells.is_empty())
        };
        self.state.question.as_ref().is_some_and(|question| !question.is_idle())
            || self.state.answers.iter().any(news)
            || self.owes_answer(u64::MAX)
    }
}
