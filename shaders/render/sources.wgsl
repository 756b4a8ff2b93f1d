// The game's lights and the traces of blasts, which are followed one by one to the zones that they reach.

#import render/cascades
#import render/sky

struct Source {
    // In cells from the world's corner.
    position: vec2<f32>,
    // The axis of its cone.
    direction: vec2<f32>,
    // Its light at its centre, as it is to look.
    color: vec3<f32>,
    // In cells.
    reach: f32,
    // How much smoke, fireball and scorch there is at its centre.
    marks: vec3<f32>,
    // Half the angle of its cone, or OF_BLAST.
    spread: f32,
}

@group(1) @binding(4) var<uniform> sources: array<Source, MOST_SOURCES>;

// Nothing this near to a source, in cells, casts a shadow, since its own zone may be closed by the wall beside it.
const CLEARANCE = 3.0;

// Notes which sources reach a panel, and returns their fingerprint.
fn list_sources(panel: vec2<i32>, index: i32) -> u32 {
    let side = f32(PANEL * frame.step);
    let low = vec2<f32>(panel) * side;
    var listed = 0u;
    var h = 0u;
    for (var i = 0; i < frame.sources; i++) {
        listed *= u32((i & 31) != 0);
        let one = sources[i];
        if distance(one.position, clamp(one.position, low, low + side)) < one.reach {
            listed |= 1u << u32(i & 31);
            let words = bitcast<vec4<i32>>(vec4(one.position, one.direction));
            let more = bitcast<vec4<i32>>(vec4(one.color, one.reach));
            let last = bitcast<vec4<i32>>(vec4(one.marks, one.spread));
            h += hash(words.xy, hash(words.zw, hash(more.xy, hash(more.zw, hash(last.xy, hash(last.zw, 1u))))));
        }
        panels[index].sources[i / 32] = listed;
    }
    return h;
}

// The share of each colour that gets through the clarity (b) to a place in the textures, from `offset` cells away.
fn visibility(at: vec2<f32>, offset: vec2<f32>, of_blast: bool) -> vec3<f32> {
    let cells = length(offset);
    let way = offset / max(cells, 0.001);
    let zones = (cells - CLEARANCE) / f32(ZONE * frame.step);
    var passed = vec3(1.0);
    // The samples are counted from the source, and the last counts in part, so that shadows move smoothly with it.
    for (var left = zones; left > 0.0 && brightest(passed) > 0.0; left -= 0.75) {
        var clarity = tap(input_b, at + way * left);
        if of_blast {
            // It starts among its own flying debris.
            let contents = tap(input_d, at + way * left);
            clarity.a = max(clarity.a, contents.g - 4.0 * contents.b);
        }
        passed *= mix(vec3(1.0), transmittance(clarity, 0.75), saturate(left / 0.75));
    }
    return passed;
}

struct Arrived {
    // Glow as it is to look, and in alpha daylight. In a closed zone it is the zone's own glow.
    @location(0) light: vec4<f32>,
    // How open the zone is, how much it walls in loose cells, and the two values of `Daylight.face`.
    @location(1) ground: vec4<f32>,
    // Smoke, fireball and scorch.
    @location(2) marks: vec4<f32>,
}

// Adds the sources to what the cascades brought (c). It also reads the emission (a) and the contents (d).
@fragment
fn arrive(place: Place) -> Arrived {
    let texel = vec2<i32>(place.position.xy);
    let middle = (vec2<f32>(zone_of(place)) + 0.5) * f32(ZONE * frame.step);
    let gathered = textureLoad(input_c, texel, 0);
    let emission = textureLoad(input_a, texel, 0);
    let open = textureLoad(input_b, texel, 0).a;
    var glow = 12.0 * gathered.rgb;
    var marks = vec3(0.0);
    let index = slot_index(texel / PANEL_ZONES);
    for (var word = 0; 32 * word < frame.sources; word++) {
        for (var left = panels[index].sources[word]; left != 0u; left &= left - 1u) {
            let one = sources[32 * word + i32(firstTrailingBit(left))];
            let offset = one.position - middle;
            let cells = length(offset);
            let near = saturate(1.0 - cells / one.reach);
            // A cone's edge is soft over about a zone at least, or it would be jagged.
            let angle = acos(clamp(dot(-offset, one.direction) / max(cells, 0.001), -1.0, 1.0));
            let soft = 0.2 * one.spread + f32(ZONE * frame.step) / max(cells, 1.0) * 0.5;
            let beam = select(1.0 - smoothstep(-soft, soft, angle - one.spread), 1.0, one.spread > 3.14);
            let bright = one.color * near * (0.45 + 0.55 * near) * beam;
            let casts = brightest(bright) + (one.marks.x + one.marks.y) * near > 0.0;
            let passed = visibility(place.position.xy, select(vec2(0.0), offset, casts), one.spread == f32(OF_BLAST));
            glow += bright * bright * passed;
            marks += one.marks * near * vec3(vec2(brightest(passed)), 1.0);
        }
    }
    glow = select(glow, 2.0 * emission.rgb, open == 0.0);
    // The root is about what turns light into a factor for encoded colours. The hue is kept as it nears white.
    let looks = sqrt(glow / (1.0 + mix(glow, vec3(brightest(glow)), 0.6)));
    // Nothing here bounces, so a glimpse of daylit air has to count for much.
    let day = max(pow(clamp(7.0 * gathered.a, 1e-9, 1.0), 0.42), saturate(emission.a / max(open, 0.01)));
    let walled = smoothstep(0.3, 0.6, textureLoad(input_d, texel, 0).b);
    return Arrived(vec4(looks, day), vec4(open, walled, daylight_at(zone_of(place)).face), vec4(marks, 0.0));
}
