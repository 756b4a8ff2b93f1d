// Coarse pictures of the surroundings, one value a zone: glow, shadow, depth, haze and flight.

#import render/holes
#import render/panels

struct Zone {
    // The light given off, and in alpha the share of cells that block daylight.
    @location(0) light: vec4<f32>,
    // The colour of the gas.
    @location(1) haze: vec4<f32>,
    // 1 if anything flies.
    @location(2) flight: f32,
}

// The cell that stands for texel `i` of the zone that starts at texel `first`.
fn surveyed(first: vec2<i32>, i: i32) -> vec2<i32> {
    let at = representative(first + vec2(i % ZONE, i / ZONE), frame.step);
    // The ground goes on past the sides and the floor, so that it is not lit from there.
    let last = vec2<i32>(grainfall_size()) - 1;
    return vec2(clamp(at.x, 0, last.x), min(at.y, last.y));
}

@fragment
fn survey(place: Place) -> Zone {
    let first = vec2<i32>(place.position.xy) * ZONE + place.to_world * PANEL;
    // Past a wall there is only the world's last row or column, which may be all one crack.
    let last = (vec2<i32>(grainfall_size()) - 1) / frame.step + 1 - ZONE;
    let inside = min(vec2(max(first.x, 0), first.y), max(last, vec2(0)));
    var flight = false;
    for (var i = 0; i < ZONE * ZONE; i++) {
        flight |= grainfall_flying(surveyed(inside, i));
    }
    var sum = Zone();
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
        if look.glows {
            // Thin flames are few and bright; lava comes by the lake.
            let power = select(0.55, 0.6 + 1.6 * youth, is_thin(look.style));
            sum.light += vec4(look.color * power * (1.0 - 0.7 * look.cooled) * cell.mass, 0.0);
        } else if look.style == GAS {
            sum.haze += vec4(look.color, 1.0) * cell.mass * (0.25 + 0.75 * youth);
        }
        sum.light += vec4(0.45 * look.incandescence.rgb * look.incandescence.a * cell.mass, 0.0);
        sum.light.a += select(cell.mass, 0.0, is_thin(look.style));
    }
    return Zone(sum.light / f32(ZONE * ZONE), sum.haze / f32(ZONE * ZONE), f32(flight));
}

// Blurs the survey's light (a) and haze (b) over a few cells. Its flight (c) grows by a zone, which
// is as far as a filled hole can change the look of a cell.
@fragment
fn soften(place: Place) -> Zone {
    var sum = Zone();
    for (var i = 0; i < 4; i++) {
        let offset = (vec2(f32(i & 1), f32(i >> 1u)) - 0.5) * 1.3 / f32(frame.step);
        sum.light += tap(input_a, place.position.xy + offset) / 4.0;
        sum.haze += tap(input_b, place.position.xy + offset) / 4.0;
    }
    for (var i = 0; i < 9; i++) {
        let zone = wrapped(vec2<i32>(place.position.xy) + vec2(i % 3, i / 3) - 1, frame.slots * (PANEL / ZONE));
        sum.flight = max(sum.flight, textureLoad(input_c, zone, 0).r);
    }
    return sum;
}

// Taps are this many cells apart, whatever the zoom.
const SPACING = 4;
const TAPS = LIGHT_REACH / SPACING;

fn bell(i: i32, width: f32) -> f32 {
    let x = f32(i) / f32(TAPS) / width;
    return exp(-4.0 * x * x);
}

fn zones_to_tap(i: i32) -> f32 {
    return f32(i * SPACING) / f32(ZONE * frame.step);
}

// Spreads the softened light (a) sideways.
@fragment
fn spread_across(place: Place) -> @location(0) vec4<f32> {
    var sum = vec4(0.0);
    var total = vec4(0.0);
    for (var i = -TAPS; i <= TAPS; i++) {
        let weight = vec4(vec3(bell(i, 1.0)), bell(i, 0.5));
        sum += tap(input_a, place.position.xy + vec2(zones_to_tap(i), 0.0)) * weight;
        total += weight;
    }
    return sum / total;
}

// Spreads that (a) up and down. Alpha gathers only from above, and so becomes depth.
@fragment
fn spread_down(place: Place) -> @location(0) vec4<f32> {
    var sum = vec4(0.0);
    var total = vec4(0.0);
    for (var i = -TAPS; i <= TAPS; i++) {
        let weight = vec4(vec3(bell(i, 1.0)), select(0.0, bell(i, 1.8), i < 0));
        sum += tap(input_a, place.position.xy + vec2(0.0, zones_to_tap(i))) * weight;
        total += weight;
    }
    return sum / total;
}
