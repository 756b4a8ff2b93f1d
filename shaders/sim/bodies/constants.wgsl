// The geometry that takes a cell of the world to a cell of a body. The twin describes each field.

#import sim/flight/constants
#import engine/params
#import rules/word
#buffer bodies: array<Placed>

struct Placed {
    origin: vec2<i32>,
    back: vec2<i32>,
    ahead: vec2<i32>,
    turn: vec2<i32>,
    size: vec2<i32>,
    low: vec2<i32>,
    high: vec2<i32>,
    shift: vec2<i32>,
    twist: vec2<i32>,
    moved: u32,
    reach: i32,
    flags: u32,
}

// A vector turned by a cosine and a sine.
fn turned(v: vec2<i32>, by: vec2<i32>) -> vec2<i32> {
    return vec2(by.x * v.x - by.y * v.y, by.y * v.x + by.x * v.y);
}

// The cells of a block row that are within `margin` of a body's box.
fn near(body: Placed, start: vec2<i32>, margin: i32) -> u32 {
    let across = bits_below(body.high.x + margin - start.x) & ~bits_below(body.low.x - margin - start.x);
    return across & when(start.y >= body.low.y - margin && start.y < body.high.y + margin);
}

// The body's cell that a cell near its box shows, which may lie outside the body.
fn shown_at(body: Placed, at: vec2<i32>) -> vec2<i32> {
    return (body.back + turned(at - body.origin, body.turn * vec2(1, -1))) >> vec2(16u);
}

fn holds(body: Placed, cell: vec2<i32>) -> bool {
    return all(vec2<u32>(cell) < vec2<u32>(body.size));
}

// Where the centre of one of its cells is, from the origin's corner.
fn centre_of(body: Placed, cell: vec2<i32>) -> vec2<i32> {
    return body.ahead + turned(cell, body.turn);
}

// The world's cell in which that centre lies.
fn place_in_world(body: Placed, cell: vec2<i32>) -> vec2<i32> {
    return body.origin + (centre_of(body, cell) >> vec2(16u));
}

const NO_HOME = vec2(-0x7fffffff);

// The one cell of the world that speaks for a cell of the body.
fn home_of(body: Placed, cell: vec2<i32>) -> vec2<i32> {
    let toward = ((centre_of(body, cell) >> vec2(14u)) & vec2(2)) - 1;
    var home = NO_HOME;
    for (var i = 3; i >= 0; i--) {
        let at = place_in_world(body, cell) + toward * vec2(i & 1, i >> 1u);
        home = select(home, at, all(shown_at(body, at) == cell));
    }
    return home;
}

// Where its last move would have carried a cell, in steps of 1/ONE.
fn motion_at(body: Placed, at: vec2<i32>) -> vec2<i32> {
    return capped(body.shift + scale_both_down(turned(at - body.origin, body.twist), 6u));
}

// Its velocity at a cell in this tick.
fn velocity_at(body: Placed, at: vec2<i32>) -> vec2<i32> {
    return select(vec2(0), motion_at(body, at), body.moved == params.number);
}

// An owner says which body a cell of the world shows, and which of its cells.
fn new_owner(number: u32, cell: vec2<i32>) -> u32 {
    return (number << 18u) | (u32(cell.y) << 9u) | u32(cell.x);
}

fn number_of(owner: u32) -> u32 {
    return owner >> 18u;
}

fn cell_of(owner: u32) -> vec2<i32> {
    return vec2<i32>(vec2(owner, owner >> 9u) & vec2(511u));
}
