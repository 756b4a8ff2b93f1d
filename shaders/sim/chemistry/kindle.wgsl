// Lists the tiles that are hot: those near something that ages or can start a reaction. Only they need
// `react`, `ignite` and `burn`.

#import engine/gpu/append
#import engine/blocks
#import engine/cells
#buffer flags: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn kindle(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    // A bit for each of the 3×3 tiles around this one. The twin says how far a cell heats.
    var near = 0u;
    for (var y = rows.top; y < rows.bottom; y++) {
        let cells = is_kindles(load(rows.x, y));
        let across = (cells & 1u) | (u32(cells != 0u) << 1u) | (u32(cells >> (STRIP - 1u) != 0u) << 2u);
        near |= across * (u32(u32(y) % TILE == 0u) | 8u | (u32(u32(y) % TILE >= TILE - 2u) << 6u));
    }
    for (; near != 0u; near &= near - 1u) {
        let way = firstTrailingBit(near);
        let next = vec2(tile & 0xffffu, tile >> 16u) + vec2(way % 3u, way / 3u) - 1u;
        let item = next.x | (next.y << 16u);
        // Whichever thread first finds a tile lists it.
        if all(next < vec2(sizes.tiles_across, sizes.tiles_down)) && atomicExchange(&flags[sizes.heated + tile_number(item)], params.serial + 1u) != params.serial + 1u {
            set_item(reserve(1u), item);
        }
    }
}
