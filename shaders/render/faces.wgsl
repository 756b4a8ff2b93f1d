// No light gets inside a solid, but its cut face is what the viewer sees. So a face takes the light of the nearest open
// zones, and fades with their distance to what daylight shows of it. That light goes no further: what is behind a
// wall is lit by its own air, and loose cells take nothing from across a static wall.

#import render/panels

// In zones. Nothing further from the open is lit by it.
const FACE_REACH = 6;
// The weight of a closed zone, where an open one has 1.
const BURIED = 0.025;

// The weight of the zone this many along.
fn face_weight(along: i32) -> f32 {
    let near = saturate(1.0 - f32(along * frame.step) / f32(FACE_REACH));
    return near * near;
}

// Tap `i` of a blur is the middle, and then each side outward, so that a wall can cut off the rest of its side.
fn face_tap(i: i32) -> i32 {
    return select(i, FACE_REACH - 1 - i, i >= FACE_REACH);
}

struct Sums {
    @location(0) loose: vec4<f32>,
    @location(1) fixed: vec4<f32>,
    // The two weights, and how much the zone walls in loose cells.
    @location(2) weights: vec4<f32>,
}

// Reads the light (a) and the ground (b) that `arrive` made.
@fragment
fn faces_across(place: Place) -> Sums {
    let texel = vec2<i32>(place.position.xy);
    var sums = Sums();
    var through = 1.0;
    for (var i = 0; i < 2 * FACE_REACH - 1; i++) {
        let along = face_tap(i);
        let ground = zone_in(input_b, texel + vec2(along, 0));
        let light = zone_in(input_a, texel + vec2(along, 0)) * ground.x;
        let buried = BURIED * (1.0 - ground.x);
        through = select(through, 1.0, along == -1) * select(1.0 - ground.y, 1.0, along == 0);
        let weights = face_weight(abs(along)) * vec2(through, 1.0);
        sums.loose += (light + vec4(0.0, 0.0, 0.0, ground.z * buried)) * weights.x;
        sums.fixed += (light + vec4(0.0, 0.0, 0.0, ground.w * buried)) * weights.y;
        sums.weights += vec4(weights * (ground.x + buried), select(0.0, ground.y, along == 0), 0.0);
    }
    return sums;
}

struct Faces {
    // For all but static cells, and for sprites.
    @location(0) loose: vec4<f32>,
    @location(1) fixed: vec4<f32>,
}

// Reads the same (a and b), and the three sums (c to e).
@fragment
fn faces_down(place: Place) -> Faces {
    let texel = vec2<i32>(place.position.xy);
    var sums = Sums();
    var through = 1.0;
    for (var i = 0; i < 2 * FACE_REACH - 1; i++) {
        let along = face_tap(i);
        let at = texel + vec2(0, along);
        let row = zone_in(input_e, at);
        through = select(through, 1.0, along == -1) * select(1.0 - row.z, 1.0, along == 0);
        let weights = face_weight(abs(along)) * vec2(through, 1.0);
        sums.loose += zone_in(input_c, at) * weights.x;
        sums.fixed += zone_in(input_d, at) * weights.y;
        sums.weights += vec4(row.xy * weights, 0.0, 0.0);
    }
    // In the open and right beside it, only the zone and its four neighbours count, which keeps shadows sharp.
    var near = vec4(0.0);
    var open = 0.0;
    var ember = vec3(0.0);
    for (var i = 0; i < 5; i++) {
        let at = texel + vec2(i32(i == 1) - i32(i == 2), i32(i == 3) - i32(i == 4));
        let light = zone_in(input_a, at);
        let weight = zone_in(input_b, at).x * select(1.0, 2.0, i == 0);
        near += light * weight;
        open += weight;
        ember = max(ember, select(vec3(0.0), light.rgb, weight == 0.0));
    }
    near /= max(open, 0.001);
    let fixed = mix(sums.fixed / sums.weights.y, near, saturate(open));
    return Faces(mix(sums.loose / sums.weights.x, near, saturate(open)), max(fixed, vec4(ember, 0.0)));
}
