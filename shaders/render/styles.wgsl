// How each style of material is painted. Patterns follow from the position.

#import render/common

// What lies around a cell.
struct Setting {
    // Where it is in its pattern, which turns with a body.
    at: vec2<i32>,
    // 0 in the open, and 1 under a thick cover.
    depth: f32,
    // The share of the cells nearby that are solid or liquid.
    enclosure: f32,
    // The materials above, below, left and right, and their styles.
    beside: vec4<u32>,
    styles: vec4<u32>,
    // For a liquid, the style two cells above.
    second: u32,
    // The sides on which its body ends.
    seams: vec4<bool>,
    // False when cells are too small to see: neighbours are not read, and patterns are left out.
    detailed: bool,
}

fn is_solid(style: u32) -> bool {
    return !is_thin(style) && style != LIQUID;
}

// Darkens or lightens as a painter would: shadows lean to blue and highlights to yellow.
fn tone(color: vec3<f32>, amount: f32) -> vec3<f32> {
    return color * max(vec3(0.0), 1.0 + amount * vec3(1.06, 1.0, 0.84));
}

// The colour of something that glows, from dull at a heat of 0 to blazing at 1.
fn incandescent(color: vec3<f32>, heat: f32) -> vec3<f32> {
    let h = clamp(heat, 0.0, 1.2);
    return min(pow(max(color, vec3(0.002)), vec3(mix(2.0, 0.8, h))) * mix(0.6, 1.8, h), vec3(1.0));
}

// Irregular stones, each with a shade of its own, lit from the top left.
fn stones(at: vec2<i32>) -> f32 {
    let point = (vec2<f32>(at) + 0.5) / vec2(11.0, 7.5);
    let home = vec2<i32>(floor(point));
    var nearest = vec2(9.0);
    var shade = 0.0;
    for (var i = 0; i < 9; i++) {
        let square = home + vec2(i % 3 - 1, i / 3 - 1);
        let random = unpack4x8unorm(hash(square, 1u));
        let to_seed = vec2<f32>(square) + 0.1 + 0.8 * random.xy - point;
        let away = length(to_seed);
        if away < nearest.x {
            shade = (random.z - 0.5) * 0.16 + dot(to_seed, vec2(0.04, 0.11));
        }
        nearest = vec2(min(away, nearest.x), clamp(away, nearest.x, nearest.y));
    }
    return shade - 0.17 * (1.0 - smoothstep(0.04, 0.16, nearest.y - nearest.x));
}

// How much lighter than its colour a solid is at one place.
fn pattern(style: u32, at: vec2<i32>) -> f32 {
    let p = vec2<f32>(at);
    let grain = speckle(at, 2u);
    if style == ROCK {
        return stones(at) + 0.035 * grain;
    } else if style == SOIL {
        let layers = noise(vec2(p.x / 31.0, p.y / 3.5 + noise(p / 17.0, 16u)), 17u);
        let grit = noise(p / 1.7, 18u);
        return 0.08 * layers + 0.045 * grain + 0.2 * smoothstep(0.68, 0.85, abs(grit)) * sign(grit);
    } else if style == METAL {
        let sheen = noise(vec2((p.x + 0.6 * p.y) / 13.0, 0.5), 19u);
        return 0.16 * sheen + 0.2 * smoothstep(0.5, 0.75, sheen) + 0.04 * noise(vec2(p.x / 14.0, p.y), 20u);
    } else if style == TIMBER {
        let plank = at.y >> 2u;
        let seam = select(0.0, -0.16, (at.y & 3) == 3);
        let fibre = noise(vec2(p.x / 9.0, p.y), 3u);
        return seam + 0.1 * fibre + 0.07 * speckle(vec2((at.x + plank * 13) >> 5u, plank), 4u);
    } else if style == FOLIAGE {
        let leaves = noise(p / 2.6, 5u);
        return 0.22 * leaves + 0.2 * (leaves - noise((p - 1.0) / 2.6, 5u)) + 0.1 * grain;
    } else if style == GLOSS {
        let band = noise(vec2((p.x + p.y) / 4.0, (p.x - p.y) / 40.0), 6u);
        return 0.2 * smoothstep(0.35, 0.6, band) - 0.1 + 0.02 * grain;
    }
    return 0.1 * grain + 0.07 * grain * grain * grain + 0.04 * noise(p / vec2(23.0, 3.0), 7u);
}

fn paint_solid(look: Look, setting: Setting, age: f32) -> vec4<f32> {
    if look.style == PLAIN {
        return vec4(look.color, 1.0);
    }
    var relief = 0.0;
    if setting.detailed {
        let s = setting.styles;
        let open = setting.seams | !vec4(is_solid(s.x), is_solid(s.y), is_solid(s.z), is_solid(s.w));
        let rim = dot(vec4<f32>(open), vec4(0.3, -0.2, 0.1, -0.1));
        relief = rim * select(1.0, 0.25, look.style == GRAINS);
        if !look.painted {
            relief += pattern(look.style, setting.at);
        }
    }
    if look.glows {
        let pulse = noise((vec2<f32>(setting.at) + f32(clock()) * vec2(0.03, 0.08)) / 2.5, 14u);
        let heat = 0.85 - 0.8 * age + 0.25 * pulse + relief - 0.6 * look.cooled;
        return vec4(incandescent(look.color, heat) * (1.0 - 0.55 * age * age), 1.0);
    }
    let buried = 0.7 * setting.depth + 0.3 * smoothstep(0.55, 1.0, setting.enclosure);
    let shadow = buried * select(0.42, 0.25, look.style == GRAINS || look.style == GLOSS || look.painted);
    let alpha = select(1.0, 0.86, look.style == GLOSS && !look.painted);
    let cold = vec4(tone(tone(look.color, relief), 0.03 - shadow), 1.0) * alpha;
    return mix(cold, vec4(tone(look.incandescence.rgb, 0.5 * relief), 1.0), look.incandescence.a);
}

fn foam(color: vec3<f32>) -> vec3<f32> {
    return min(color * 1.35 + 0.34 * brightest(color), vec3(1.0));
}

// `froth` is 0 in the body of a liquid, and 1 on its surface and in spray.
fn paint_liquid(look: Look, setting: Setting, froth: f32) -> vec4<f32> {
    let p = vec2<f32>(setting.at);
    if look.glows {
        let drift = f32(clock()) * 0.012;
        let churn = noise(p / vec2(11.0, 6.0) + vec2(drift, 0.0), 8u)
            + 0.5 * noise(p / 3.5 - vec2(0.0, drift), 9u);
        let veins = 1.0 - smoothstep(0.0, 0.8, abs(churn - 0.2));
        let heat = 0.44 + 0.36 * veins * veins + 0.2 * churn + 0.4 * froth - 0.55 * look.cooled;
        return vec4(incandescent(look.color, heat), 1.0);
    }
    var ripple = 0.0;
    if setting.detailed {
        let shafts = noise(vec2((p.x - 0.35 * p.y) / 9.0, p.y / 90.0), 10u);
        ripple = 0.08 * shafts * (1.0 - setting.depth) + 0.035 * noise(p / vec2(12.0, 1.5), 11u);
    }
    let shallow = look.color * 1.12 + 0.05;
    let deep = pow(max(look.color, vec3(0.002)), vec3(1.35)) * 0.66;
    let body = mix(mix(shallow, deep, setting.depth), look.incandescence.rgb, look.incandescence.a) * (1.0 + ripple);
    return vec4(mix(body, foam(look.color), froth), 1.0) * mix(0.86, 0.96, max(setting.depth, froth));
}

fn flicker(at: vec2<i32>) -> f32 {
    return noise((vec2<f32>(in_pattern(at)) + vec2(0.0, f32(clock()) * 0.6)) / vec2(2.5, 5.0), 12u);
}

fn paint_fire(look: Look, at: vec2<i32>, age: f32) -> vec4<f32> {
    return vec4(incandescent(look.color, 0.95 - 0.85 * age + 0.2 * flicker(at)), 1.0);
}

// In cells. A taller one would be cut off, since flames are painted only in the zones around fire.
const TALLEST_TONGUE = 9;

// Fire stays where it is, so its flames are only painted. This is what the nearest fire below adds to a cell.
fn tongue(at: vec2<i32>) -> vec4<f32> {
    for (var below = 1; below <= TALLEST_TONGUE; below++) {
        let look = look_of(grainfall_material(at + vec2(0, below)));
        if look.style == FIRE {
            let height = f32(TALLEST_TONGUE) * min(0.62 + 0.7 * flicker(at), 1.0) * (1.0 - 0.7 * age_of(grainfall_cell(at + vec2(0, below)), look));
            return vec4(look.color, 1.0) * 1.8 * max(1.0 - f32(below) / max(height, 1.0), 0.0);
        }
        if !is_thin(look.style) {
            break;
        }
    }
    return vec4(0.0);
}

// Glowing gas is drawn as one body that is hottest where its cells are young and close together.
// Drawn cell by cell it would be sparks. Fire joins in, with tongues of its own.
fn paint_flames(at: vec2<i32>) -> vec4<f32> {
    var sum = tongue(at);
    for (var i = 0; i < 21; i++) {
        let offset = vec2(i % 3 - 1, i / 3 - 2);
        let look = look_of(grainfall_material(at + offset));
        if look.glows && is_thin(look.style) {
            let cell = grainfall_cell(at + offset);
            let reach = select(0.36, 1.0, offset.x == 0) * (1.0 - abs(f32(offset.y) - 0.5) / 4.5);
            sum += vec4(look_at(at + offset, cell.material).color, 1.0) * reach * cell.mass * (1.0 - 0.8 * age_of(cell, look));
        }
    }
    if sum.a <= 0.0 {
        return vec4(0.0);
    }
    let density = sum.a * (1.0 + 0.35 * flicker(at));
    let color = incandescent(sum.rgb / sum.a, 0.2 + (1.0 - exp(-0.65 * density)));
    return vec4(color, 1.0) * smoothstep(0.05, 0.9, density);
}

// A cell of gas is faint by itself; most of a cloud is the haze around its cells.
fn paint_gas(look: Look, age: f32) -> vec4<f32> {
    return vec4(look.color, 1.0) * 0.16 * (1.0 - 0.85 * age);
}
