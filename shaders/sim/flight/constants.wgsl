// The arithmetic of flight.

#import generated/numbers
#import engine/params

// Divides by a power of two, to the nearest, and alike for both signs so that nothing drifts.
fn scale_down(value: i32, bits: u32) -> i32 {
    return (value + (1 << (bits - 1u)) + (value >> 31u)) >> bits;
}

fn scale_both_down(values: vec2<i32>, bits: u32) -> vec2<i32> {
    return vec2(scale_down(values.x, bits), scale_down(values.y, bits));
}

// A vector's length, to within 7%.
fn extent(v: vec2<i32>) -> i32 {
    return max(abs(v.x), abs(v.y)) + ((min(abs(v.x), abs(v.y)) * 3) >> 3u);
}

fn capped(speeds: vec2<i32>) -> vec2<i32> {
    return clamp(speeds, vec2(-TOP_SPEED), vec2(TOP_SPEED));
}

fn in_world(at: vec2<i32>) -> bool {
    return all(vec2<u32>(at) < vec2(sizes.width, sizes.height));
}

// Whether a place, in cells, lies beyond an open edge.
fn is_out(at: vec2<i32>) -> bool {
    let passed = vec4((at < vec2(0)), at >= vec2<i32>(vec2(sizes.width, sizes.height)));
    return ANY_OPEN && (dot(vec4<u32>(passed), vec4(OPEN_LEFT, OPEN_TOP, OPEN_RIGHT, OPEN_BOTTOM)) & params.open) != 0u;
}
