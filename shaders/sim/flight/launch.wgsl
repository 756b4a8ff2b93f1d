// Shatters the cells that were struck, and sends off as many as the budget allows, in the order of tiles
// and then of cells. The rest stay in the grid.

#import storage/events
#import sim/flight/flyers
#import storage/single
#import sim/flight/throw
#import sim/flight/gpu_ledger
#import engine/blocks

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn launch(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    atomicStore(&ledger[sizes.band_counts + (tile >> 16u)], 0u);
    // What the budget leaves behind may go in a later tick, so it must not sleep.
    stir(rows.x, rows.top);
    var rank = atomicLoad(&ledger[sizes.tile_ranks + tile_number(tile)]);
    for (var row = 0u; row < u32(rows.top) % TILE; row++) {
        rank += atomicLoad(&ledger[sizes.row_counts + tile_number(tile) * TILE + row]);
    }
    for (var y = rows.top; y < rows.bottom; y++) {
        // Found first, since a software adapter would run all of `launch_cell` for cells that have no mark.
        var marked = 0u;
        for (var bit = 0u; bit < TILE && rows.x + i32(bit) < i32(sizes.width); bit++) {
            marked |= u32(marks[cell_index(rows.x + i32(bit), y)] != 0u) << bit;
        }
        for (; marked != 0u; marked &= marked - 1u) {
            let x = rows.x + i32(firstTrailingBit(marked));
            rank += launch_cell(x, y, marks[cell_index(x, y)], rank);
            marks[cell_index(x, y)] = 0u;
        }
    }
}

// Returns 1 if the cell wanted to leave.
fn launch_cell(x: i32, y: i32, mark: u32, rank: u32) -> u32 {
    let old = grain_at(x, y);
    var grain = shattered(params.cause, old, mark, vec2(x, y));
    if grain.id != old.id {
        grain = dyed(grain, x, y);
        if params.cause == CAUSE_EXPLOSION && is(entries[old.id], EXPLODES) {
            note(BURNT, old, vec2(x, y));
        }
        if is(entries[old.id], STATIC) || is(entries[grain.id], STATIC) {
            rebuild(x, y, 1u);
        }
    }
    if params.cause == CAUSE_BODY && grain.heading == FLYING {
        // Its record has let go of it.
        grain.heading = 0u;
    }
    let leaves = params.cause == CAUSE_BODY || can_leave(grain);
    if leaves && rank < atomicLoad(&ledger[ADMITTED]) {
        let name = (atomicLoad(&ledger[FIRST_NAME]) + rank) & NAME_MASK;
        let shown = (SHOWN << FLAGS) | (THROWN_UNREST << UNREST);
        var flyer = Flyer(vec2(x, y) * ONE + ONE / 2, velocity_of(mark), name, 0, shown, PackedPayload());
        if params.cause == CAUSE_INERTIA {
            flyer.bytes = (mark >> 24u) << UNREST;
            hold(&flyer, grain);
            grain = plug();
        } else if params.cause == CAUSE_BODY {
            flyer.bytes = ((mark >> 24u) << UNREST) | ((SHOVED | (SPENT & when(mark >> 24u == 0u))) << FLAGS);
            hold(&flyer, grain);
            grain = Grain();
        } else {
            set_flag(&flyer, BLASTED, params.cause == CAUSE_EXPLOSION || mark >> 24u != 0u);
            grain.heading = FLYING;
        }
        flyers[new_slot(rank)] = flyer;
    }
    if grain.id != old.id || grain.heading != old.heading {
        replace(x, y, old, grain);
    }
    return u32(leaves);
}
