//! Which cells a blast reaches, and how it throws them.

use crate::base::fixed::{ONE, extent, scale_down};
use crate::rules::{FLIES, STATIC, random};
use crate::sim::bodies::Surroundings;
use crate::sim::bodies::constants::BLAST_WEIGHT;
use crate::sim::paint::stroke::{Blast, Throw};

/// One quadrant of the 16 directions in which a blast looks for open air, as vectors of length 64.
const FEELERS: [[i32; 2]; 4] = [[63, 12], [53, 36], [36, 53], [12, 63]];

impl Surroundings<'_> {
    /// Whether a cell is in the world, and its material has one of `flags`.
    fn holds(&self, x: i32, y: i32, flags: u32) -> bool {
        self.storage.layout().bounds().contains((x, y))
            && self.storage.rules.entry(self.storage.planes.rows().id(x, y)).is(flags)
    }

    /// The direction of the open air around a blast. Its length is 256 if all that air is on one side.
    pub(crate) fn open_side(&self, blast: Blast) -> [i32; 2] {
        let mut sum = [0, 0];
        for index in 0..16 {
            let [x, y] = FEELERS[index / 4];
            let way = [if index & 1 == 0 { x } else { -x }, if index & 2 == 0 { y } else { -y }];
            let [x, y] = [0, 1].map(|k| blast.center[k] + scale_down(way[k] * 5 * blast.radius, 8));
            if self.storage.layout().bounds().contains((x, y)) && !self.holds(x, y, STATIC | FLIES)
            {
                sum = [sum[0] + way[0], sum[1] + way[1]];
            }
        }
        sum.map(|along| along * 256 / extent(sum).max(128))
    }

    /// Gives a body the push of a blast on one of its cells, which only terrain can shield. It is straight
    /// outward, since the open side is seldom the body's.
    pub(crate) fn shove_body(&self, blast: Blast, at: [i32; 2], key: u32) {
        if let Some(owner) = self.bodies.owners.at(at).filter(|_| self.exposed(blast, at, true)) {
            let throw = self.blast_throw(blast, [0, 0], at, key, 0);
            self.bodies.jolt(owner, at, BLAST_WEIGHT, throw.velocity());
            self.storage.flags.stir(at[0], at[1]);
        }
    }

    /// Whether no static cell harder than a blast lies on the line from its centre to a cell. The line
    /// steps along one axis at a time, so it cannot slip through a diagonal wall.
    pub(crate) fn exposed(&self, blast: Blast, to: [i32; 2], past_bodies: bool) -> bool {
        let hard = |[x, y]: [i32; 2]| {
            self.holds(x, y, STATIC)
                && self.storage.rules.entry(self.storage.planes.rows().id(x, y)).hardness
                    > blast.power
                && !(past_bodies && self.bodies.owners.at([x, y]).is_some())
        };
        let [across, down] = [0, 1].map(|k| (blast.center[k] - to[k]).abs());
        let (mut at, mut error) = (to, down - across);
        for _ in 0..(across + down).max(1) {
            if hard(at) {
                return false;
            }
            let axis = usize::from(error >= 0);
            at[axis] += (blast.center[axis] - to[axis]).signum();
            error += if axis == 0 { 2 * down } else { -2 * across };
        }
        true
    }

    /// The throw for a cell within a blast's radius. It leads outward and toward the `open` side, is faster near
    /// the centre, and has some scatter.
    pub(crate) fn blast_throw(
        &self,
        blast: Blast,
        open: [i32; 2],
        [x, y]: [i32; 2],
        key: u32,
        note: u32,
    ) -> Throw {
        let outward = [x - blast.center[0], y - blast.center[1]];
        let distance = extent(outward.map(|along| along * 16)).max(1);
        let noise = random::hash(key ^ random::SCATTER, self.storage.grid.origin().plus(x, y));
        let top = (4 * ONE + blast.radius * 56).min(9 * ONE);
        let share = 256 - distance * 6 / blast.radius.max(1);
        let speed = (((top * share) >> 8) * (192 + (noise & 127) as i32)) >> 8;
        let way = [0, 1].map(|k| {
            let scatter = (noise >> (8 + 8 * k) & 63) as i32 * 2 - 63;
            outward[k] * 16 * 200 / distance + open[k] * 160 / 256 + scatter / 2
        });
        Throw::new(way.map(|along| scale_down(along * speed, 8)), note)
    }
}
