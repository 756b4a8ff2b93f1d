// Finds the panels that must be drawn again. All that it remembers is on the device, so a frame that is
// never submitted does no harm.

#import render/sources

struct Stale {
    // For each pass, the arguments of its indirect draw. The second is how many slots it has listed.
    draws: array<array<atomic<u32>, 4>, PASSES>,
    // For each pass, room for every slot.
    slots: array<u32>,
}

@group(2) @binding(2) var<storage, read_write> stale: Stale;

// From further out, drawing looks at only some of the cells, and comparing them all would cost more.
const MOST_COMPARED_STEP = 8;

// The fingerprints of a panel's cells and of its daylight.
var<workgroup> sums: array<atomic<u32>, 2>;

// A workgroup takes a slot, and its threads share the rows.
@compute @workgroup_size(PANEL)
fn compare(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let slot = vec2<i32>(group.xy);
    let index = slot_index(slot);
    let panel = panel_in(slot);
    let used = longest(from_view(panel)) <= PANEL_REACH;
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
    atomicAdd(&sums[0], own);
    if used {
        atomicAdd(&sums[1], daylight_fingerprint(panel, i32(thread)));
    }
    workgroupBarrier();
    if thread == 0u {
        let setting = fold(fold(hash(panel, hash(frame.origin, frame.edition)), u32(frame.step)), frame.flags);
        panels[index].found[0] = select(0u, fold(setting, atomicLoad(&sums[0])) | 1u, compared);
        panels[index].found[1] = fold(u32(frame.horizon), atomicLoad(&sums[1]));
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

// Tells the panels around a changed one which of their passes read it, and empties the lists. A thread takes a slot.
@compute @workgroup_size(8, 8)
fn spread_changes(@builtin(global_invocation_id) id: vec3<u32>) {
    let slot = vec2<i32>(id.xy);
    if any(slot >= frame.slots) {
        return;
    }
    let index = slot_index(slot);
    if index < PASSES {
        atomicStore(&stale.draws[index][0], 4u);
        atomicStore(&stale.draws[index][1], 0u);
    }
    let panel = panel_in(slot);
    panels[index].found[2] = list_sources(panel, index);
    let found = vec3(panels[index].found[0], panels[index].found[1], panels[index].found[2]);
    let known = vec3(panels[index].known[0], panels[index].known[1], panels[index].known[2]);
    let changed = (found != known) | vec3(found.x == 0u, false, false);
    panels[index].known = panels[index].found;
    let side = 2 * PANEL_REACH + 1;
    var readers = READERS;
    for (var i = 0; i < side * side && any(changed) && longest(from_view(panel)) <= PANEL_REACH; i++) {
        let away = vec2(i % side, i / side) - PANEL_REACH;
        let by_cause = select(vec3(0u), readers[longest(away)], changed);
        let beneath = changed.x && away.y == 2 && abs(away.x) <= 1;
        if longest(from_view(panel + away)) <= PANEL_REACH {
            let other = slot_index(wrapped(slot + away, frame.slots));
            atomicOr(&panels[other].due, by_cause.x | by_cause.y | by_cause.z | select(0u, READ_DEPTH, beneath));
        }
    }
}

// Lists each slot for the passes that must draw it again. A thread takes one.
@compute @workgroup_size(8, 8)
fn find_stale(@builtin(global_invocation_id) id: vec3<u32>) {
    let slot = vec2<i32>(id.xy);
    if any(slot >= frame.slots) {
        return;
    }
    let index = slot_index(slot);
    let away = from_view(panel_in(slot));
    var due = atomicExchange(&panels[index].due, 0u);
    // Outside the view, a pass is right only as far out as the view needs it. The first one reads nothing but cells.
    let place = hash(away, 0u);
    due |= select(0u, ~1u, place != panels[index].place);
    let levels = hash(bitcast<vec2<i32>>(vec2(frame.daylight, frame.least_light)), 0u);
    due |= select(0u, COMPOSE, levels != panels[index].levels);
    let moved_on = atomicLoad(&panels[index].animated) != 0u && panels[index].tick != frame.tick;
    due |= select(0u, SHADE | COMPOSE, moved_on);
    var needed = NEEDED;
    due &= select(0u, needed[min(longest(away), PANEL_REACH)], longest(away) <= PANEL_REACH);
    panels[index].place = place;
    panels[index].levels = levels;
    if (due & SHADE) != 0u {
        panels[index].tick = frame.tick;
        atomicStore(&panels[index].animated, 0u);
    }
    for (; due != 0u; due &= due - 1u) {
        let number = firstTrailingBit(due);
        stale.slots[number * u32(frame.slots.x * frame.slots.y) + atomicAdd(&stale.draws[number][1], 1u)] = u32(index);
    }
}
