// Coarse pictures of the surroundings, one value a zone: what gives and stops light, depth, haze and flight.

#import render/holes
#import render/panels
#import render/sky

struct Survey {
    // Whether there are flames, and flight; then the shares of cells that are static and opaque, and that are not thin.
    @location(0) contents: vec4<f32>,
    // The colour of the gas.
    @location(1) haze: vec4<f32>,
    // The light given off, and in alpha the daylight that falls straight here.
    @location(2) emission: vec4<f32>,
    // The share of each colour that the translucent cells let through, and in alpha 0 if opaque ones close the zone.
    @location(3) clarity: vec4<f32>,
}

// The cell that stands for texel `i` of the zone that starts at texel `first`.
fn surveyed(first: vec2<i32>, i: i32) -> vec2<i32> {
    let at = representative(first + vec2(i % ZONE, i / ZONE), frame.step);
    // The ground goes on past the sides and the floor, so that it is not lit from there.
    let last = vec2<i32>(grainfall_size()) - 1;
    return vec2(clamp(at.x, 0, last.x), min(at.y, last.y));
}

// How much of each colour a zone full of some translucent stuff takes out of the light.
fn absorption(look: Look) -> vec3<f32> {
    let hue = look.color / max(brightest(look.color), 0.3);
    if look.style == GAS {
        return 0.9 - 0.5 * hue;
    }
    return select(0.4 - 0.34 * hue, 0.45 - 0.2 * hue, look.style != LIQUID && look.style != GLOSS);
}

@fragment
fn survey(place: Place) -> Survey {
    let zone = zone_of(place);
    let first = zone * ZONE;
    // Past a wall there is only the world's last row or column, which may be all one crack.
    let last = (vec2<i32>(grainfall_size()) - 1) / frame.step + 1 - ZONE;
    let inside = min(vec2(max(first.x, 0), first.y), max(last, vec2(0)));
    var flight = false;
    for (var i = 0; i < ZONE * ZONE; i++) {
        flight |= grainfall_flying(surveyed(inside, i));
    }
    var sum = Survey();
    var absorbed = vec3(0.0);
    // In walls one cell thick, which is all that it takes to close a zone.
    var walls = 0.0;
    var flames = 0.0;
    for (var i = 0; i < ZONE * ZONE; i++) {
        let at = surveyed(first, i);
        let source = drawn_from(at, flight && at.y >= 0);
        var cell = grainfall_cell(source);
        if cell.material == 0u {
            continue;
        }
        if flight && is_in_flight(at, source) {
            cell.mass = max(cell.mass, 1.0);
        }
        let look = look_at(source, cell.material);
        let youth = 1.0 - age_of(cell, look);
        let thin = is_thin(look.style);
        if look.glows {
            // Thin flames are few and bright; lava comes by the lake.
            let power = select(0.6, 0.3 + 0.7 * youth, thin) * (1.0 - 0.7 * look.cooled) * cell.mass;
            sum.emission += vec4(look.color * (0.3 + 0.7 * look.color) * power, 0.0);
            flames += f32(thin) / f32(ZONE);
        } else if look.style == GAS {
            sum.haze += vec4(look.color, 1.0) * cell.mass * (0.25 + 0.75 * youth);
        }
        sum.emission += vec4(0.4 * look.incandescence.rgb * look.incandescence.rgb * look.incandescence.a * cell.mass, 0.0);
        if is_opaque(cell.material) {
            walls += select(0.5, 1.0, is_fixed(cell.material) || look.glows) / f32(ZONE);
            sum.contents.b += f32(is_fixed(cell.material));
        } else if !look.glows && look.style != AIR {
            absorbed += absorption(look) * cell.mass * select(1.0, 0.25 + 0.75 * youth, thin);
        }
        sum.contents.a += select(cell.mass, 0.0, thin);
    }
    let cells = f32(ZONE * ZONE);
    let open = saturate(1.0 - walls);
    return Survey(
        vec4(f32(flames > 0.0), f32(flight), sum.contents.ba / cells),
        sum.haze / cells,
        vec4(sum.emission.rgb / f32(ZONE) / max(walls + flames, 1.0), daylight_at(zone).direct * open),
        vec4(exp(-absorbed * f32(frame.step) / cells), open),
    );
}

struct Softened {
    @location(0) contents: vec4<f32>,
    @location(1) haze: vec4<f32>,
}

// Blurs the contents (a) and the haze (b) over a few cells. Flight grows by a zone, which is as far as a filled hole
// can change the look of a cell.
@fragment
fn soften(place: Place) -> Softened {
    var sum = Softened();
    for (var i = 0; i < 4; i++) {
        let offset = (vec2(f32(i & 1), f32(i >> 1u)) - 0.5) * 1.3 / f32(frame.step);
        sum.contents += tap(input_a, place.position.xy + offset) / 4.0;
        sum.haze += tap(input_b, place.position.xy + offset) / 4.0;
    }
    for (var i = 0; i < 9; i++) {
        sum.contents.g = max(sum.contents.g, zone_in(input_a, vec2<i32>(place.position.xy) + vec2(i % 3, i / 3) - 1).g);
    }
    return sum;
}

// A mean of the zones from `first` to `last` steps of a zone's cells along `way`, whatever the zoom.
fn gathered(at: vec2<f32>, way: vec2<f32>, first: i32, last: i32, width: f32) -> vec4<f32> {
    var sum = vec4(0.0);
    var total = 0.0;
    for (var i = first; i <= last; i++) {
        let weight = exp(-f32(i * i) / (width * width));
        sum += tap(input_a, at + way * f32(i) / f32(frame.step)) * weight;
        total += weight;
    }
    return sum / total;
}

// Spreads the softened share of cells that are not thin (a) sideways.
@fragment
fn cover_across(place: Place) -> @location(0) vec4<f32> {
    return gathered(place.position.xy, vec2(1.0, 0.0), -5, 5, 3.0).aaaa;
}

// Gathers that (a) from above, which gives a depth.
@fragment
fn cover_down(place: Place) -> @location(0) vec4<f32> {
    return gathered(place.position.xy, vec2(0.0, -1.0), 1, 12, 10.8);
}
