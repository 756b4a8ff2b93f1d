// Lights what `shade` painted, and adds what is behind it and the marks of blasts. This is cheap beside painting, so a
// lamp that moves has nothing painted again.

#import render/brightness
#import render/panels
#import render/styles

// Air's colour by day, lighter toward the horizon.
fn sky(at: vec2<i32>) -> vec3<f32> {
    let air = look_of(0u).color;
    // A window has no horizon.
    let low = select(f32(at.y) / f32(grainfall_size().y), 0.5, (frame.flags & WINDOW) != 0u);
    return air * 0.9 + (air * 0.9 + vec3(0.07, 0.04, 0.05)) * (1.0 - air) * low * (0.5 + low);
}

// Reads the paint (a) and its traits (b), the light for loose (c) and static (d) cells, and the marks (e).
@fragment
fn compose(place: Place) -> @location(0) vec4<f32> {
    let stored = vec2<i32>(place.position.xy);
    let at = (stored + place.to_world * PANEL) * frame.step;
    let zone = place.position.xy / f32(ZONE);
    let paint = textureLoad(input_a, stored, 0);
    let traits = textureLoad(input_b, stored, 0);
    let footing = u32(round(traits.z * f32(IN_BODY)));
    let is_lit = (frame.flags & HEAT_VIEW) == 0u;
    let unlit = vec4(0.0, 0.0, 0.0, 1.0);
    let open = select(unlit, tap(input_c, zone), is_lit);
    let light = select(open, tap(input_d, zone), is_lit && footing >= TERRAIN);
    let marks = select(vec3(0.0), tap(input_e, zone).rgb, is_lit);
    let least = select(1.0, frame.least_light, is_lit);
    let brightness = grainfall_own_brightness(light, frame.daylight, least);
    let day = max(open.a * frame.daylight, least);

    // One noise is the back wall of a cave, the ragged edge of a scorch, and as it drifts upward the billows of a blast.
    let billows = marks.x + marks.y > 0.0 && paint.a < 0.8;
    let point = vec2<f32>(in_pattern(at)) + vec2(0.0, select(0.0, f32(frame.tick) * 0.3, billows));
    let mottle = noise(point / 7.0, 21u) + 0.5 * noise(point / 3.0, 22u);
    let soot = saturate(marks.z * (2.4 + 1.3 * mottle)) * (0.55 * f32(footing == LOOSE) + f32(footing == TERRAIN));
    var color = vec4(paint.rgb * mix(brightness * (1.0 - 0.72 * soot), vec3(1.0), traits.y), paint.a);

    let wall = vec3(0.115, 0.105, 0.11) * (1.0 + 0.16 * mottle * f32(!billows)) * open.rgb * (1.0 - 0.85 * open.a);
    // A game's own background can only be dimmed.
    let shadow = vec4(0.0, 0.0, 0.0, 1.0 - saturate(brightest(grainfall_own_brightness(open, frame.daylight, least))));
    color = over(color, select(vec4(sky(at) * traits.w * day + wall, 1.0), shadow, (frame.flags & TRANSPARENT_AIR) != 0u));

    let smoke = smoothstep(0.0, 0.4, marks.x * (1.0 + 0.7 * mottle)) * (1.0 - paint.a * paint.a);
    color = over(vec4((0.42 + 0.1 * mottle) * brightness, 1.0) * 0.85 * smoke, color);
    let fire = marks.y * (2.0 + 0.9 * mottle);
    color = over(vec4(incandescent(vec3(1.0, 0.62, 0.3), fire), 1.0) * smoothstep(0.1, 0.45, fire), color);

    // Bright glow shows in the air itself. That counts for more by day, when there is no back wall for it to light.
    let bloom = open.rgb * open.rgb * (mix(0.14, 0.22, day) - 0.11 * paint.a) * (1.0 - traits.y * paint.a);
    let rgb = 1.0 - (1.0 - min(color.rgb, vec3(1.0))) * (1.0 - bloom);
    return vec4(rgb, max(color.a, brightest(rgb)));
}
