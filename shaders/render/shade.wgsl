// Paints each texel in view, as it looks in full daylight.

#import render/holes
#import render/panels
#import render/styles

// At most this many cells along a texel's side are looked at.
const MOST_SAMPLES = 8;

struct Shaded {
    color: vec4<f32>,
    // The share of a partly full cell, from its top, that is empty.
    headroom: f32,
    // The part of its alpha that shines by itself.
    shining: f32,
    footing: u32,
}

fn setting_of(at: vec2<i32>, material: u32, depth: f32, enclosure: f32, flight: bool) -> Setting {
    var beside = vec4(material);
    var seams = vec4(false);
    var second = AIR;
    let owner = owner_at(at);
    let detailed = frame.step <= 2;
    let last = vec2<i32>(grainfall_size()) - 1;
    let style = looks[material].y;
    // The four neighbours, and for a liquid the cell above the first.
    for (var i = 0; i < select(0, 4 + i32(style == LIQUID && at.y >= 2), detailed); i++) {
        let sides = vec4(0, 1, 2, 3) == vec4(i);
        let way = vec2(i32(sides.w) - i32(sides.z), i32(sides.y) - i32(sides.x) - 2 * i32(i == 4));
        // The walls continue whatever touches them, so that nothing has a rim along them.
        let next = clamp(at + way, vec2(0), last);
        let found = grainfall_material(drawn_from(next, flight && !is_thin(style)));
        beside = select(beside, vec4(found), sides);
        second = select(second, found, i == 4);
        seams |= sides & vec4(owner != NO_BODY && (owner_at(next) ^ owner) >> 18u != 0u);
    }
    let styles = vec4(looks[beside.x].y, looks[beside.y].y, looks[beside.z].y, looks[beside.w].y);
    let in_body = vec2<i32>(vec2(owner, owner >> 9u) & vec2(511u));
    return Setting(select(in_body, in_pattern(at), owner == NO_BODY), depth, enclosure, beside, styles, looks[second].y, seams, detailed);
}

// What is to be painted in a cell. Drivers compile a function once for each call, so the painters have one.
struct Coat {
    look: Look,
    // LIQUID, or ROCK for any solid.
    style: u32,
    // The froth of a liquid, or the age of a solid.
    amount: f32,
    opacity: f32,
    headroom: f32,
}

// Moving liquid is riddled with holes one cell across, and falling bodies with gaps one row high.
// Drawn as they are they flicker, so they are drawn as foam and dust.
fn gap_coat(at: vec2<i32>, setting: Setting) -> Coat {
    let wet = setting.styles == vec4(LIQUID);
    let foamy = (wet.x && wet.y) || (wet.z && wet.w && (wet.x || wet.y));
    let dusty = all(setting.styles.xy == vec2(GRAINS));
    if !(foamy || dusty) {
        return Coat();
    }
    let below = foamy && !wet.x;
    let look = look_at(at + vec2(0, select(-1, 1, below)), select(setting.beside.x, setting.beside.y, below));
    if dusty {
        return Coat(look, ROCK, 0.0, mix(0.3, 0.95, setting.enclosure), 0.0);
    }
    let spray = 1.0 - smoothstep(0.5, 0.95, setting.enclosure);
    return Coat(look, LIQUID, 0.14 + 0.3 * spray, 1.0 - 0.25 * spray, 0.0);
}

fn liquid_coat(at: vec2<i32>, cell: GrainfallCell, look: Look, setting: Setting, flying: bool) -> Coat {
    let fill = min(cell.mass, 1.0);
    let falling = is_thin(setting.styles.y);
    let spray = 1.0 - smoothstep(0.3, 0.8, setting.enclosure);
    var moment = 0u;
    if falling {
        moment = clock();
    }
    var froth = spray * (0.3 + 0.25 * speckle(setting.at, moment));
    var headroom = 0.0;
    if setting.detailed {
        var above = grainfall_cell(at - vec2(0, 1));
        if at.y > 0 && above.material != setting.beside.x {
            // It is a hole, and drawn full.
            above = GrainfallCell(setting.beside.x, 0u, 0, 1.0);
        }
        let second = setting.second;
        if is_thin(setting.styles.x) {
            // A hole under the surface has no surface of its own.
            if second != LIQUID {
                froth = 0.75;
                headroom = select(1.0 - fill, 0.0, falling || frame.step > 1);
            }
        } else if setting.styles.x == LIQUID {
            // Under a film, this cell shows what the film is too thin to show of the surface.
            let boundary = select(0.0, 0.25, above.material != cell.material);
            let film = is_thin(second);
            froth = max(max(froth, boundary), select(0.0, 0.75 * (1.0 - above.mass), film));
        }
    }
    if flying {
        // The surface of a lake is about half enclosed, and must not change as it takes off.
        let scattered = 1.0 - smoothstep(0.12, 0.36, setting.enclosure);
        froth = mix(froth, 1.0, scattered);
        headroom *= 1.0 - scattered;
    }
    // A thin stream is translucent, but never invisible.
    var opacity = select(mix(0.45, 1.0, sqrt(fill)), 1.0, headroom > 0.0 || flying);
    if all(setting.styles == vec4(LIQUID)) {
        // Landing leaves partly full cells deep in a lake for a while, which would be dark specks.
        opacity = mix(opacity, 1.0, smoothstep(0.6, 0.8, setting.enclosure));
    }
    return Coat(look, LIQUID, froth, opacity, headroom);
}

// `near` is the softened contents of the zones.
fn shade_cell(at: vec2<i32>, near: vec4<f32>, depth: f32, flight: bool) -> Shaded {
    let source = drawn_from(at, flight);
    var cell = grainfall_cell(source);
    cell.mass = select(cell.mass, 1.0, any(source != at));
    let flames = near.r > 0.0;
    if cell.material == 0u && near.a == 0.0 && !flames {
        return Shaded();
    }
    if (frame.flags & HEAT_VIEW) != 0u {
        let cover = select(1.0, 0.6 * f32(cell.material != 0u), is_thin(looks[cell.material].y));
        return Shaded(vec4(false_color(drawn_temperature(cell.material, grainfall_own_heat(source, cell.material))), 1.0) * cover, 0.0, 0.0, 0u);
    }
    let look = look_at(source, cell.material);
    let age = age_of(cell, look);
    if look.style == FIRE || (look.style == GAS && look.glows && frame.step > 2) {
        return Shaded(paint_fire(look, at, age), 0.0, 1.0, 0u);
    }
    let setting = setting_of(at, cell.material, depth, near.a, flight);
    var coat = Coat(look, ROCK, age, 1.0, 0.0);
    if is_thin(look.style) {
        coat = gap_coat(at, setting);
    } else if look.style == LIQUID {
        coat = liquid_coat(at, cell, look, setting, is_in_flight(at, source));
    }
    let fixed = select(TERRAIN, IN_BODY, grainfall_in_body(source));
    let footing = select(u32(is_opaque(cell.material)) * LOOSE, fixed, is_fixed(cell.material));
    var shaded = Shaded(vec4(0.0), coat.headroom, 0.0, footing);
    if coat.style == LIQUID {
        shaded.color = paint_liquid(coat.look, setting, coat.amount) * coat.opacity;
    } else if coat.style == ROCK {
        shaded.color = paint_solid(coat.look, setting, coat.amount) * coat.opacity;
    }
    shaded.shining = shaded.color.a * select(coat.look.incandescence.a, 1.0, coat.look.glows);
    if look.style == GAS && !look.glows {
        shaded.color = over(paint_gas(look, age) * sqrt(min(cell.mass, 1.0)), shaded.color);
    }
    if is_thin(look.style) && flames && setting.detailed {
        let flame = paint_flames(at);
        shaded.color = over(flame, shaded.color);
        shaded.shining = mix(shaded.shining, 1.0, flame.a);
    }
    return shaded;
}

struct Painted {
    @location(0) color: vec4<f32>,
    // The headroom, the share of the colour that shines, the footing, and how bright the sky is behind it.
    @location(1) traits: vec4<f32>,
}

// Reads the softened contents (a), the haze (b) and the depth (c).
@fragment
fn shade(place: Place) -> Painted {
    let texel = vec2<i32>(place.position.xy) + place.to_world * PANEL;
    let zone = place.position.xy / f32(ZONE);
    let near = tap(input_a, zone);
    let haze = tap(input_b, zone);
    let depth = tap(input_c, zone).r;
    let flight = textureLoad(input_a, vec2<i32>(zone), 0).g > 0.0;

    let samples = min(frame.step, MOST_SAMPLES);
    let last = vec2<i32>(grainfall_size()) - 1;
    var sum = Shaded();
    for (var i = 0; i < samples * samples; i++) {
        let index = texel * samples + vec2(i % samples, i / samples);
        let at = min(representative(index, frame.step / samples), last);
        let one = shade_cell(at, near, depth, flight);
        sum = Shaded(sum.color + one.color, one.headroom, sum.shining + one.shining, max(sum.footing, one.footing));
    }
    var color = sum.color / f32(samples * samples);

    if haze.a > 0.0 && (frame.flags & HEAT_VIEW) == 0u {
        let drift = vec2<f32>(in_pattern(texel * frame.step)) + vec2(0.0, f32(clock()) * 0.45);
        let billow = 1.0 + 0.55 * noise(drift / 9.0, 13u) + 0.3 * noise(drift / 4.0, 15u);
        let thickness = 2.4 * pow(haze.a, 0.7) * smoothstep(0.0, 0.03, haze.a) * billow;
        color = over(color, vec4(haze.rgb / haze.a, 1.0) * 0.62 * (1.0 - exp(-thickness)));
    }
    if animated {
        atomicStore(&panels[slot_index(vec2<i32>(place.position.xy) / PANEL)].animated, 1u);
    }
    let shining = sum.shining / f32(samples * samples) / max(color.a, 0.001);
    let roofed = smoothstep(0.0, 0.75, depth);
    let backdrop = (1.0 - 0.45 * roofed * roofed) * (1.0 - 0.15 * near.a);
    return Painted(color, vec4(sum.headroom, shining, f32(sum.footing) / f32(IN_BODY), backdrop));
}
