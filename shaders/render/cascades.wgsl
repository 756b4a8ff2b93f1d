// Radiance cascades: the light that reaches each zone from what glows and from the daylit air, at a cost that does
// not depend on how much does.
//
// Level n has a *probe* in each square of 2^n zones. Each texel of that square holds the mean of four rays, so each
// level has a quarter of the probes of the one below and four times the directions, over a stretch that is further
// out. A ray is traced to each of the four nearest probes above, and not just interpolated from them, so every path
// is unbroken and none skips a wall.

#import render/panels

// Where each level's rays start, and the last one's end, in zones from the probe.
const STRETCHES = vec4(0.0, 1.5, 6.0, f32(GLOW_REACH / ZONE));
const TOP_LEVEL = 2u;

// The share of each colour that gets `length` zones through a sample of the clarity.
fn transmittance(clarity: vec4<f32>, length: f32) -> vec3<f32> {
    return mix(vec3(1.0), clarity.rgb, length) * smoothstep(0.35, 0.75, clarity.a);
}

// In both, the colours are of glow and alpha is of daylight.
struct Traced {
    light: vec4<f32>,
    passed: vec4<f32>,
}

// Reads the emission (a) and the clarity (b). `travelled` is how many zones the light has yet to go from `start`.
fn trace(start: vec2<f32>, end: vec2<f32>, travelled: f32) -> Traced {
    let steps = max(ceil(distance(start, end)), 1.0);
    let length = distance(start, end) / steps;
    var ray = Traced(vec4(0.0), vec4(1.0));
    for (var i = 0.5; i < steps && brightest(ray.passed.rgb) > 0.0; i += 1.0) {
        // Zones blend only near their borders. Any wider, and a sample could reach through a slanting wall.
        let point = mix(start, end, i / steps);
        let at = round(point) + clamp(2.0 * (point - round(point)), vec2(-0.5), vec2(0.5));
        let cells = (travelled + i * length) * f32(ZONE * frame.step);
        let emission = tap(input_a, at);
        let clarity = tap(input_b, at);
        let fade = 1.0 - smoothstep(0.35 * f32(GLOW_REACH), f32(GLOW_REACH), cells);
        ray.light += ray.passed * emission * vec4(vec3(mix(1.0, length, clarity.a)), 1.0) * fade;
        let passes = transmittance(clarity, length);
        ray.passed *= vec4(passes, brightest(passes) * (1.0 - emission.a));
    }
    return ray;
}

// The middle one of the directions that are number `index` of `count`.
fn heading(index: i32, count: i32) -> vec2<f32> {
    let angle = 6.2831853 * (f32(index) + 0.5) / f32(count);
    return vec2(cos(angle), sin(angle));
}

// One texel of a level. It reads the level above (c).
fn cascade(texel: vec2<i32>, level: u32) -> vec4<f32> {
    let side = 1 << level;
    let own = texel & vec2(side - 1);
    let group = own.y * side + own.x;
    let probe = vec2<f32>(texel - own) + 0.5 * f32(side);
    let start = probe + heading(group, side * side) * STRETCHES[level];
    let among_upper = probe / f32(2 * side) - 0.5;
    let is_top = level == TOP_LEVEL;
    let far = select(STRETCHES[level + 1u], max(STRETCHES.w / f32(frame.step), STRETCHES.z), is_top);
    var sum = vec4(0.0);
    for (var i = 0; i < select(16, 4, is_top); i++) {
        let ray = 4 * group + (i & 3);
        let corner = vec2(i >> 2u, i >> 3u) & vec2(1);
        let upper = (vec2<i32>(floor(among_upper)) + corner) * 2 * side;
        let end = select(vec2<f32>(upper + side), probe, is_top) + heading(ray, 4 * side * side) * far;
        let traced = trace(start, end, STRETCHES[level]);
        if is_top {
            sum += traced.light;
        } else {
            let weights = select(1.0 - fract(among_upper), fract(among_upper), corner == vec2(1));
            let beyond = zone_in(input_c, upper + vec2(ray % (2 * side), ray / (2 * side)));
            sum += (traced.light + traced.passed * beyond) * weights.x * weights.y;
        }
    }
    return sum / 4.0;
}

@fragment
fn cascade_far(place: Place) -> @location(0) vec4<f32> {
    return cascade(vec2<i32>(place.position.xy), 2u);
}

@fragment
fn cascade_middle(place: Place) -> @location(0) vec4<f32> {
    return cascade(vec2<i32>(place.position.xy), 1u);
}

@fragment
fn cascade_near(place: Place) -> @location(0) vec4<f32> {
    return cascade(vec2<i32>(place.position.xy), 0u);
}
