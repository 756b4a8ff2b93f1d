// Finds what is near the cells whose reactions ask for that. `react` cannot look beyond its block, where other
// threads are changing cells, so the first phase leaves the facts in each cell's sidecar. The second runs after
// `react`, and clears them.

#import layout/write_payload
#import engine/blocks
#import engine/cells
#import storage/grain
#import rules/outcomes

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn sense(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    let x = rows.x;
    for (var y = rows.top; y < rows.bottom; y++) {
        let above = load(x, y - 1);
        let here = load(x, y);
        let below = load(x, y + 1);
        // A cell amid its own kind has no partner. What has acted may have been one in the first phase.
        let sideways = alike(here, to_the_right(here)) & ~(here.acted | (here.acted >> 1u));
        let upright = alike(here, above) & alike(here, below) & ~(above.acted | below.acted);
        let amid = sideways & (sideways << 1u) & (ALL >> 1u) & upright;
        let sets = look_up(here, vec4(IN_SENSES, IN_REACTS_ALONE, 0u, 0u));
        let cells = (sets.x & (~amid | sets.y)) | (here.acted & when(params.phase != 0u));
        for (var left = cells & inside(x, y); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let cell = vec2(x + i32(bit), y);
            var facts = 0u;
            for (var i = 0; i < 9 && params.phase == 0u; i++) {
                let other = cell + vec2(i % 3, i / 3) - 1;
                let counts = i != 4 && all(vec2<u32>(other) < vec2(sizes.width, sizes.height));
                facts |= outcomes[first_outcome(id_at(here, bit), id_of(other.x, other.y))].sensed & when(counts);
            }
            let at = cell_index(cell.x, y);
            store_sidecar(at, with_nearby(load_sidecar(at), facts));
        }
    }
}
