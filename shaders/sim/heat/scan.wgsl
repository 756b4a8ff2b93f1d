// Finds the cells of each awake tile that heat has to look at.

#import engine/blocks
#import engine/cells
#import sim/heat/rows
#buffer heat_rows: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn heat_scan(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    let x = rows.x;
    var radiant = 0u;
    for (var y = rows.top; y < rows.bottom; y++) {
        let here = load(x, y);
        var sets = vec4(0u);
        var tempered = 0u;
        for (var left = inside(x, y); left != 0u; ) {
            let material = id_at(here, firstTrailingBit(left));
            let same = alike(here, full_of(material)) & left;
            let own = thermals[material].flags;
            sets |= select(vec4(0u), vec4(same), (vec4(own) & vec4(UNSTABLE, RADIANT, CLEAR, ABSORBS)) != vec4(0u));
            tempered |= same & when((own & TEMPERED) != 0u);
            left ^= same;
        }
        // A cell amid its own kind has no gap to its neighbours.
        if tempered != 0u {
            let sideways = alike(here, to_the_right(here));
            tempered &= ~(sideways & (sideways << 1u) & (ALL >> 1u) & alike(here, load(x, y - 1)) & alike(here, load(x, y + 1)));
        }
        var uneven = sets.x | tempered;
        for (var left = ~(empty(here) | uneven); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            uneven |= u32(load_heat(x + i32(bit), y) != 0u) << bit;
        }
        atomicStore(&heat_rows[mask_index(x, y, UNEVEN_CELLS)], uneven);
        atomicStore(&heat_rows[mask_index(x, y, RADIANT_CELLS)], sets.y);
        atomicStore(&heat_rows[mask_index(x, y, CLEAR_CELLS)], sets.z);
        atomicStore(&heat_rows[mask_index(x, y, ABSORBING_CELLS)], sets.w);
        radiant |= sets.y;
    }
    if radiant != 0u {
        atomicStore(&heat_rows[tile_number(tile)], params.serial + 1u);
    }
}
