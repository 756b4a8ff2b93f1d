//! Replaces stairs of cell edges with long segments.
//!
//! A segment may stand for some edges if it passes between the two cell centres at each of them. It
//! then runs through the same squares of four centres as they do, so segments cannot cross, close a
//! tunnel or open a wall, and there is no tolerance to tune.

use super::trace::{Edge, Quarters};

/// The edges of a closed walk whose starts stay as vertices, in walking order.
pub fn ring(mut walk: Vec<Edge>) -> Vec<Edge> {
    level_stairs(&mut walk);
    // Where nothing is pinned, the topmost vertex is sure to be a bend.
    let order = |&i: &usize| (!walk[i].pinned, walk[i].start[1], walk[i].start[0]);
    let first = (0..walk.len()).min_by_key(order).unwrap_or(0);
    walk.rotate_left(first);
    let (mut ring, mut at) = (Vec::new(), 0);
    while at < walk.len() {
        ring.push(walk[at]);
        at += longest_segment(walk[at..].iter().chain(&walk[..1]));
    }
    ring
}

/// Moves the vertices at both ends of each one-cell step to the middles of their edges. Those lie
/// near the slope that the stairs stand for, where corners would lie up to a cell from it.
fn level_stairs(walk: &mut [Edge]) {
    let count = walk.len();
    let facing = |edge: &Edge| [0, 1].map(|axis| edge.outside[axis] - edge.inside[axis]);
    for i in 0..count {
        let around = [count - 1, 0, 1].map(|step| (i + step) % count);
        let [before, this, after] = around.map(|at| facing(&walk[at]));
        if before != after || before == this {
            continue;
        }
        for &at in &around[1..] {
            let Edge { inside, outside, pinned, seam, .. } = walk[at];
            if !pinned && !seam {
                walk[at].start = [0, 1].map(|axis| i32::midpoint(inside[axis], outside[axis]));
            }
        }
    }
}

/// How many edges one segment can stand for, from the first on. The last only lends its start.
fn longest_segment<'a>(mut edges: impl Iterator<Item = &'a Edge>) -> usize {
    let Some(mut edge) = edges.next() else { return 1 };
    let origin = edge.start;
    let toward = |point: Quarters| [0, 1].map(|i| i64::from(point[i] - origin[i]));
    let clockwise = |a: [i64; 2], b: [i64; 2]| a[0] * b[1] > a[1] * b[0];
    // The segment must lead strictly between these two directions.
    let (mut left, mut right) = (toward(edge.outside), toward(edge.inside));
    let mut longest = 1;
    for (count, next) in (1..).zip(edges) {
        let (outside, inside) = (toward(edge.outside), toward(edge.inside));
        left = if clockwise(left, outside) { outside } else { left };
        right = if clockwise(inside, right) { inside } else { right };
        // They start half a turn apart when the origin is the middle of an edge.
        if count > 1 && !clockwise(left, right) {
            break;
        }
        let end = toward(next.start);
        if clockwise(left, end) && clockwise(end, right) {
            longest = count;
        }
        if next.pinned {
            break;
        }
        edge = next;
    }
    longest
}
