// Removes the cells that leave by an open edge. The twin says which those are.

#import storage/events
#import engine/blocks
#import engine/moves
#import sim/flight/constants

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn drain(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    let x = rows.x;
    let last = u32(i32(sizes.width) - 1 - x);
    let beside = u32(x == 0 && is_out(vec2(-1, 0))) | (u32(last < TILE && is_out(vec2(i32(sizes.width), 0))) << (last & 31u));
    for (var y = rows.top; y < rows.bottom; y++) {
        let up = when(is_out(vec2(0, y - 1)));
        let down = when(is_out(vec2(0, y + 1)));
        if select(up | down, beside, params.phase != 0u) == 0u {
            continue;
        }
        var cells = load(x, y);
        let sideways = is_mobile(cells) & beside & ~cells.acted;
        let leaving = select(is_presses(cells) & pick(is_rises(cells), up, down), sideways, params.phase != 0u);
        for (var left = leaving; left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            lose(pick_up(cells, x, y, bit), vec2(x + i32(bit), y));
            put_down(&cells, x, y, bit, Grain());
        }
        store(x, y, cells);
    }
}
