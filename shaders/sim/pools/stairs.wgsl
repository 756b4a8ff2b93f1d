// Stairs, where a thin sheet on a slope touches itself at a corner. The twin says why they matter.

#import sim/pools/rows

struct Stair {
    upper: vec2<i32>,
    lower: vec2<i32>,
}

fn any_side(sides: Sides) -> bool {
    return (sides.left | sides.right) != 0u;
}

// Removes one of the `waiting` stairs of the row that starts at (x, y).
fn take_stair(waiting: ptr<function, Sides>, x: i32, y: i32) -> Stair {
    let was = *waiting;
    let left = was.left != 0u;
    let column = x + i32(firstTrailingBit(select(was.right, was.left, left)));
    *waiting = Sides(was.left & (was.left - u32(left)), was.right & (was.right - u32(!left)));
    return Stair(vec2(column, y), vec2(column + select(1, -1, left), ahead(y)));
}
