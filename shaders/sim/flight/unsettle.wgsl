// Starts unrest where a body of cells with inertia lacks support: under a wide overhang, and in a face
// that bears a load.

#import storage/flags
#import sim/flight/gpu_counts
#import engine/blocks
#import sim/flight/cells
#import sim/flight/nodes

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn unsettle(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    let x = rows.x;
    for (var y = rows.top; y < rows.bottom; y++) {
        let cells = lively(x, y);
        let over = hanging(x, y, cells);
        var overhang = under(x, y, over, 1, 2, 1);
        if overhang != 0u {
            let below = wide_air(x, y + 1);
            overhang &= four_of(below, 13u) | four_of(below, 14u) | four_of(below, 15u) | four_of(below, 16u);
        }
        var sides = vec2(cells);
        for (var up = 0; up < 3 && (sides.x | sides.y) != 0u; up++) {
            let beside = wide_air(x, y - up);
            sides &= vec2(four_of(beside, 12u), four_of(beside, 17u));
        }
        var face = under(x, y, sides.x | sides.y, 1, 8, 1);
        if face != 0u {
            // It could take off by chance, so it must not sleep. `constants.rs` says why.
            stir(x, y);
            face &= when(((params.shuffle >> 8u) & 3u) != 0u);
        }
        if (over | face) != 0u {
            make_busy(vec2(x, y));
        }
        let cliff = under(x, y, face, 12, 28, 4);
        // The nearest node may be behind a thin wall. So a face takes the next one toward its air, and an
        // overhang only those in its own columns.
        let sources = vec3(overhang & 0x44444444u, vec2(face) & sides);
        for (var source = 0u; source < 3u && (overhang | face) != 0u; source++) {
            let ahead = vec2(vec3(2, 2, 5)[source], vec3(NODE, 2, 2)[source]);
            for (var left = sources[source]; left != 0u; left &= left - 1u) {
                let bit = firstTrailingBit(left);
                let most = select(DRY_CLIFF_UNREST, CLIFF_UNREST, has(is_fluid(load(x, y)), bit));
                let unrest = select(select(FACE_UNREST, most, has(cliff, bit)), OVERHANG_UNREST, source == 0u);
                atomicMax(&sums[node_index((vec2(x + i32(bit), y) + ahead) / NODE)].unrest, unrest);
            }
        }
    }
}

// Those of some `cells` that have a lively one above them at each of some heights.
fn under(x: i32, y: i32, cells: u32, first: i32, last: i32, step: i32) -> u32 {
    var left = cells;
    for (var above = first; above <= last && left != 0u; above += step) {
        left &= lively(x, y - above);
    }
    return left;
}

// The air in a block row, and in the 16 cells to either side of it.
fn wide_air(x: i32, y: i32) -> vec2<u32> {
    return vec2(air_in(x - i32(STRIP), y), air_in(x + i32(STRIP), y));
}

// The cells of the block row that have four of air in a row, from `first` − 16 cells to their right.
fn four_of(air: vec2<u32>, first: u32) -> u32 {
    let shifts = first + vec4(0u, 1u, 2u, 3u);
    return ~any_of(~((vec4(air.x) >> shifts) | (vec4(air.y) << (32u - shifts))));
}
