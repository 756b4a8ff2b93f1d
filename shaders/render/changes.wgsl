// Finds the panels that must be drawn again. All that it remembers is on the device, so a frame that is
// never submitted does no harm.

#import render/panels

// The instances of `cover_stale`.
@group(2) @binding(1) var<storage, read_write> stale: array<u32>;

// From further out, drawing looks at only some of the cells, and comparing them all would cost more.
const MOST_COMPARED_STEP = 8;

var<workgroup> sum: atomic<u32>;

// A workgroup takes a slot, and its threads share the rows.
@compute @workgroup_size(PANEL)
fn compare(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let slot = vec2<i32>(group.xy);
    let panel = panel_in(slot);
    let used = is_near_view(panel, PANEL_REACH);
    let compared = used && frame.step <= MOST_COMPARED_STEP;
    // A panel beyond a wall is lit by the cells along that wall.
    let size = vec2<i32>(grainfall_size());
    let low = max(min(panel * PANEL * frame.step, size - PANEL * frame.step), vec2(0));
    let high = min(low + PANEL * frame.step, size);
    var own = 0u;
    for (var y = low.y + i32(thread); y < high.y && compared; y += PANEL) {
        for (var x = low.x & -STRIP; x < high.x; x += STRIP) {
            own += strip_fingerprint(vec2(x, y));
        }
    }
    atomicAdd(&sum, own);
    workgroupBarrier();
    if thread == 0u {
        let setting = fold(fold(hash(panel, hash(frame.origin, frame.edition)), u32(frame.step)), frame.flags);
        let fingerprint = select(0u, fold(setting, atomicLoad(&sum)) | 1u, compared);
        let index = slot_index(slot);
        panels[index].changed = u32(used && (!compared || fingerprint != panels[index].fingerprint));
        panels[index].fingerprint = fingerprint;
    }
}

const STRIP = i32(grainfall_own_STRIP);

fn fold(h: u32, word: u32) -> u32 {
    let mixed = (h ^ word) * 0x2c1b3c6du;
    let again = (mixed ^ (mixed >> 15u)) * 0x297a2d39u;
    return again ^ (again >> 16u);
}

// Of all that drawing can read about the strip that starts here.
fn strip_fingerprint(start: vec2<i32>) -> u32 {
    let index = grainfall_own_index(start);
    let strip = grainfall_own_strips[index];
    let last = grainfall_own_strips[index + grainfall_own_layout.vecs_per_strip - 1u];
    var h = fold(fold(fold(fold(hash(start, strip.x), strip.y), strip.z), strip.w), fold(last.x, 0u) + last.y);
    let ids = strip.x | strip.y | last.x | last.y;
    let colored = select(0u, (ids | (ids >> 16u)) & 0xffffu, (frame.flags & COLORED) != 0u);
    let carries = plane_of(strip, grainfall_own_CARRIES);
    let marked = select(0u, plane_of(strip, grainfall_own_FROM_LEFT), (frame.flags & BODIES) != 0u);
    for (var left = colored | carries | marked; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let cell = u32(start.y) * grainfall_size().x + u32(start.x) + bit;
        let has = (vec3(colored, carries, marked) >> vec3(bit)) & vec3(1u);
        // Where a buffer is missing, another stands in for it, which may be shorter.
        let at = cell * has;
        h = fold(fold(fold(h, grainfall_own_payloads[grainfall_own_layout.first_color + at.x] * has.x), grainfall_own_payloads[at.y] * has.y), owners[at.z] * has.z);
    }
    for (var left = select(0u, (ids | (ids >> 16u)) & 0xffffu, (frame.flags & HAS_HEAT) != 0u); left != 0u; left &= left - 1u) {
        let at = start + vec2(i32(firstTrailingBit(left)), 0);
        let heat = grainfall_own_heat(at, 1u);
        if heat != 0u {
            let material = grainfall_material(at);
            let rise = i32(drawn_temperature(material, heat) - drawn_temperature(material, 0u));
            h = select(fold(h ^ left, u32(rise)), h, rise == 0);
        }
    }
    return h;
}

fn plane_of(strip: vec4<u32>, plane: u32) -> u32 {
    return (strip[plane / 2u] >> ((plane & 1u) * grainfall_own_STRIP)) & 0xffffu;
}

// Spreads the changes as far as each pass looks. A thread takes a slot.
@compute @workgroup_size(8, 8)
fn find_stale(@builtin(global_invocation_id) id: vec3<u32>) {
    let slot = vec2<i32>(id.xy);
    if any(slot >= frame.slots) {
        return;
    }
    // Whether there is a change next to it, within reach along its row, and within reach.
    var near = vec3(false);
    for (var i = 0; i < (2 * PANEL_REACH + 1) * (2 * PANEL_REACH + 1); i++) {
        let away = vec2(i % (2 * PANEL_REACH + 1), i / (2 * PANEL_REACH + 1)) - PANEL_REACH;
        let changed = panels[slot_index(wrapped(slot + away, frame.slots))].changed != 0u;
        near |= vec3(changed) & vec3(all(abs(away) <= vec2(1)), abs(away.y) <= 1, true);
    }
    near &= vec3(is_near_view(panel_in(slot), PANEL_REACH));
    let index = slot_index(slot);
    let in_view = is_near_view(panel_in(slot), 0);
    let moved_on = atomicLoad(&panels[index].animated) != 0u && panels[index].tick != frame.tick;
    let shade = in_view && (near.z || moved_on || panels[index].shaded == 0u);
    panels[index].shaded = u32(in_view);
    if shade {
        panels[index].tick = frame.tick;
        atomicStore(&panels[index].animated, 0u);
    }
    // In the order of the passes: survey, soften, spread across, spread down, shade.
    stale[index] = dot(vec4<u32>(vec4(near, shade)), vec4(3u, 4u, 8u, 16u));
}
