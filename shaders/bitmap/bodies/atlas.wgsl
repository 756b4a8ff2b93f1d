// The bodies' own cells. Each is its sidecar, with its id in the low byte.

#import bitmap/grain
#import rules/bodies
// For each body, where each of its pages starts, in rows of PAGES_ACROSS. The pages follow.
#buffer atlas: array<u32>

// In a world with colours, each page is followed by those of its cells.
const TO_COLOR = PAGE * PAGE;

fn atlas_index(number: u32, cell: vec2<i32>) -> u32 {
    let at = vec2<u32>(cell);
    let page = atlas[(number * PAGES_ACROSS + at.y / PAGE) * PAGES_ACROSS + at.x / PAGE];
    return page + at.y % PAGE * PAGE + at.x % PAGE;
}

// Air outside the body.
fn word_at(number: u32, body: Placed, cell: vec2<i32>) -> u32 {
    if !holds(body, cell) {
        return 0u;
    }
    return atlas[atlas_index(number, cell)];
}

// Of a cell in the body's box.
fn color_in(number: u32, cell: vec2<i32>) -> u32 {
    if COLORED {
        return atlas[atlas_index(number, cell) + TO_COLOR];
    }
    return 0u;
}

// Whether it has a cell at a place near its box.
fn covers(number: u32, body: Placed, at: vec2<i32>) -> bool {
    return word_at(number, body, shown_at(body, at)) != 0u;
}

// Those of some `cells` of a block row that it covers.
fn covered(number: u32, body: Placed, start: vec2<i32>, cells: u32) -> u32 {
    var all = 0u;
    for (var left = cells & near(body, start, 0); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        all |= u32(covers(number, body, start + vec2(i32(bit), 0))) << bit;
    }
    return all;
}
