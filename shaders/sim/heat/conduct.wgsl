// Works out each cell's new heat, and leaves it for `heat_change` to store. It changes no cell, so each sees its
// neighbours as they were before the pass.

#import engine/blocks
#import sim/heat/radiate
#import storage/flags

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn heat_conduct(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    var is_near = params.sleepless != 0u;
    var is_lit = false;
    for (var i = 0u; i < 9u; i++) {
        // A tile past the last stands for those before the first, and is never stirred or radiant.
        let other = min(vec2(tile & 0xffffu, tile >> 16u) + vec2(i % 3u, i / 3u) - 1u, vec2(sizes.tiles_across, sizes.tiles_down) - 1u);
        is_near |= has(atomicLoad(&flags[stirred(1u) + other.y * sizes.tile_pitch + other.x / 32u]), other.x & 31u);
        is_lit |= heat_rows[other.y * sizes.tiles_across + other.x] == params.serial + 1u;
    }
    let rows = share(tile, id.y);
    for (var y = rows.top; y < rows.bottom; y++) {
        var updated = 0u;
        if is_near {
            updated = conduct_row(rows.x, y, is_lit);
        }
        heat_rows[mask_index(rows.x, y, UPDATED_CELLS)] = updated;
    }
}

// A cell as its neighbours see it.
struct Sample {
    id: u32,
    heat: u32,
    mass: u32,
    temperature: i32,
    // 0 outside the world.
    ease: i32,
}

// Of a cell of a block row, which may be outside the world.
fn sample_in(row: Cells, x: i32, y: i32, bit: u32) -> Sample {
    let id = id_at(row, bit);
    var heat = 0u;
    if id != 0u {
        heat = load_heat(x + i32(bit), y);
    }
    let mass = mass_of(sidecar_of(row, x, y, bit));
    let ease = thermals[id].ease * i32(mass) / i32(FULL);
    return Sample(id, heat, mass, temperature_of(id, heat), select(0, ease, has(inside(x, y), bit)));
}

// Returns the cells that have a new heat, or are due to change.
fn conduct_row(x: i32, y: i32, is_lit: bool) -> u32 {
    var reached = 0u;
    if is_lit {
        reached = radiate(x, y);
    }
    let sideways = mask_from(x - 1, y, UNEVEN_CELLS) | mask_from(x + 1, y, UNEVEN_CELLS);
    let upright = row_mask(x, y - 1, UNEVEN_CELLS) | row_mask(x, y, UNEVEN_CELLS) | row_mask(x, y + 1, UNEVEN_CELLS);
    if (reached | sideways | upright) == 0u {
        return 0u;
    }
    let here = load(x, y);
    let up = load(x, y - 1);
    let down = load(x, y + 1);
    // Each half of the row, with the strip beside it.
    let west = load(x - i32(STRIP), y);
    let east = load(x + i32(STRIP), y);
    var updated = 0u;
    for (var left = (reached | sideways | upright) & ~empty(here); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let cell = sample_in(here, x, y, bit);
        let a = sample_in(either(bit <= STRIP, west, east), x + select(1, -1, bit <= STRIP) * i32(STRIP), y, (bit + STRIP - 1u) % TILE);
        let b = sample_in(either(bit + 1u < STRIP, west, east), x + select(1, -1, bit + 1u < STRIP) * i32(STRIP), y, (bit + STRIP + 1u) % TILE);
        let c = sample_in(up, x, y - 1, bit);
        let d = sample_in(down, x, y + 1, bit);
        let gaps = vec4(a.temperature, b.temperature, c.temperature, d.temperature) - cell.temperature;
        // Division rounds toward zero, so both cells see the same flux.
        let fluxes = gaps * min(vec4(a.ease, b.ease, c.ease, d.ease), vec4(cell.ease)) / EASE_SCALE;
        let gain = select(0, gains[bit] / EASE_SCALE * i32(cell.mass) / i32(FULL), has(reached, bit));
        let flowing = dot(vec4<i32>(fluxes != vec4(0)), vec4(1)) + i32(gain != 0);
        let heat = next_heat(cell, dot(fluxes, vec4(1)) + gain, flowing);
        if heat != cell.heat || (due(cell.id, heat).product & 0xffu) != cell.id {
            heat_rows[new_heat_index(x + i32(bit), y)] = heat;
            updated |= 1u << bit;
        }
    }
    return updated;
}

// A cell's heat after it has taken in a `net` flux through so many `flowing` faces, and has recovered. The twin
// explains the least recovery, and the dead band.
fn next_heat(cell: Sample, net: i32, flowing: i32) -> u32 {
    let thermal = thermals[cell.id];
    let content = content_of(cell.heat, cell.mass);
    let gain = net * thermal.lightness;
    let ends = (vec2(thermal.low, thermal.high) - thermal.own) * i32(cell.mass);
    let gap = clamp(content + gain, ends.x, ends.y);
    let size = u32(abs(gap));
    var back = (size >> RECOVERY_BITS) * thermal.recovery + (((size & ((1u << RECOVERY_BITS) - 1u)) * thermal.recovery) >> RECOVERY_BITS);
    back = max(back, min(size, u32(thermal.lightness)) & when(flowing == 0 && thermal.recovery != 0u));
    let change = gain - sign(gap) * i32(back);
    let dead_band = select((3 * flowing + 3) / 4, (flowing + 1) / 2 * i32(thermals[0].ease != 0), thermal.recovery == 0u);
    return select(cell.heat, heat_of_content(content + change, cell.mass), abs(change) > dead_band * thermal.lightness);
}
