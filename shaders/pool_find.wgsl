// Finds the pools in the listed tiles. The twin of `src/cpu/pools/find.rs`.

@group(2) @binding(0) var<storage, read_write> late_groups: array<atomic<u32>>;

// Works out each row's masks, and makes every run and tile a set of its own.
@compute @workgroup_size(TILES_PER_GROUP)
fn pool_label(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(POOL_LIST, POOL_COUNT, id.x);
    if tile == NO_TILE {
        return;
    }
    atomicStore(&parents[tile_node(tile_number(tile))], ROOT);
    atomicStore(&pools[tile_word(tile_number(tile), STEPPED_ROWS)], 0u);
    atomicStore(&pools[tile_word(tile_number(tile), FLOODED)], 0u);
    let x = corner(tile).x;
    let top = corner(tile).y;
    var up = load(x, top - 1);
    var here = load(x, top);
    for (var y = top; y < min(top + i32(TILE), i32(HEIGHT)); y++) {
        let down = load(x, y + 1);
        label_row(x, y, up, here, down);
        up = here;
        here = down;
    }
}

fn label_row(x: i32, y: i32, up: Cells, here: Cells, down: Cells) {
    let up_is = traits(up, x, y - 1);
    let here_is = traits(here, x, y);
    let down_is = traits(down, x, y + 1);
    let lies = select(
        ~(here_is.rises | down_is.air | unstable(here_is, down_is)),
        here_is.rises & ~(up_is.air | unstable(up_is, here_is)),
        rising(),
    );
    let members = is_tracked(here) & ~acted(here) & lies;
    let back = either(rising(), down, up);
    let covered = alike(here, back);
    let starts = members & ~((members << 1u) & alike(here, Cells(here.low << vec4(1u), here.high << vec4(1u), here.state)));
    let tops = members & ~covered;
    atomicStore(&pools[mask_index(MEMBERS, x, y)], members);
    if members == 0u {
        return;
    }
    atomicStore(&pools[mask_index(STARTS, x, y)], starts);
    atomicStore(&pools[mask_index(LINKS, x, y)], members & covered & ~acted(back));
    atomicStore(&pools[mask_index(TOPS, x, y)], tops);
    var lidded = 0u;
    if ANY_FLOATS {
        lidded = liftable(x, y, here, tops & floating(back));
    }
    let free = lidded | (tops & select(up_is.air, down_is.air, rising()));
    atomicStore(&pools[mask_index(FREE, x, y)], free);
    atomicStore(&pools[mask_index(LIDDED, x, y)], lidded);
    let bed = members & ~alike(here, either(rising(), up, down));
    atomicStore(&pools[mask_index(STEPS, x, y)], bed);
    atomicStore(&pools[mask_index(STEPS + 1u, x, y)], bed);
    atomicStore(&pools[mask_index(ENDS, x, y)], id_at(here, 0u) | (id_at(here, 31u) << 8u));
    let surface = free | (tops & carries(here));
    for (var waiting = starts; waiting != 0u; waiting &= waiting - 1u) {
        let node = node_at(x + i32(firstTrailingBit(waiting)), y);
        atomicStore(&parents[node], ROOT | node | select(NO_SURFACE, 0u, (first_run(waiting) & surface) != 0u));
    }
}

// The cells from the first of some starts up to the second.
fn first_run(starts: u32) -> u32 {
    let rest = starts & (starts - 1u);
    return (rest & (0u - rest)) - (starts & (0u - starts));
}

// Joins each run to those behind it and to the one that it continues from the tile on its left.
@compute @workgroup_size(TILES_PER_GROUP, 4u)
fn pool_join(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(POOL_LIST, POOL_COUNT, id.x);
    if tile == NO_TILE {
        return;
    }
    let x = corner(tile).x;
    var stepped = 0u;
    for (var rows = rows_with_members(tile, 8u * id.y, 8u); rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        let starts = row_mask(STARTS, x, y);
        let links = row_mask(LINKS, x, y);
        var waiting = links & ~((links << 1u) & ~starts);
        var continues = x > 0 && has(row_mask(MEMBERS, x, y), 0u) && has(row_mask(MEMBERS, x - 1, y), 31u)
            && (row_mask(ENDS, x, y) & 0xffu) == row_mask(ENDS, x - 1, y) >> 8u;
        while continues || waiting != 0u {
            let here = vec2(x + i32(select(firstTrailingBit(waiting), 0u, continues)), y);
            link(here, select(vec2(here.x, behind(y)), vec2(x - 1, y), continues));
            waiting &= waiting - u32(!continues);
            continues = false;
        }
        stepped |= u32(any(brinks(x, y) != vec2(0u))) << (u32(y) % TILE);
    }
    find_steps(tile, stepped);
    if ANY_FLOATS && id.y == 0u {
        join_lid(x, corner(tile).y);
    }
}

// Puts two members in one pool, and their tiles in one lake.
fn link(a: vec2<i32>, b: vec2<i32>) {
    let tiles = tiles_of(a, b);
    var pair = runs_of(a, b);
    for (var joins = 1u + u32(tiles.x != tiles.y); joins > 0u; joins--) {
        join(pair.x, pair.y);
        pair = tiles;
    }
}

// Which of `count` rows of a tile, from `first` on, have members.
fn rows_with_members(tile: u32, first: u32, count: u32) -> u32 {
    var rows = 0u;
    for (var row = first; row < first + count; row++) {
        rows |= u32(row_mask(MEMBERS, corner(tile).x, corner(tile).y + i32(row)) != 0u) << row;
    }
    return rows;
}

// Gives each root with a surface an empty record, points each run with a top straight at its root,
// and lists the tiles that have tops.
@compute @workgroup_size(TILES_PER_GROUP)
fn pool_seat(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(POOL_LIST, POOL_COUNT, id.x);
    if tile == NO_TILE {
        return;
    }
    let number = tile_number(tile);
    flatten(tile_node(number));
    let x = corner(tile).x;
    var seats = 0u;
    var any_tops = false;
    for (var rows = rows_with_members(tile, 0u, TILE); rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        let tops = row_mask(TOPS, x, y);
        for (var waiting = row_mask(STARTS, x, y) & when(tops != 0u); waiting != 0u; waiting &= waiting - 1u) {
            if (first_run(waiting) & tops) == 0u {
                continue;
            }
            let node = node_at(x + i32(firstTrailingBit(waiting)), y);
            let root = flatten(node);
            any_tops = any_tops || (root.word & NO_SURFACE) == 0u;
            if root.word == (ROOT | node) && seats < SEATS {
                atomicStore(&parents[root.node], ROOT | SEATED | (number * SEATS + seats));
                seats++;
            }
        }
    }
    for (var word = 0u; word < seats * RECORD_WORDS; word++) {
        atomicStore(&pools[tile_word(number, TILE_NOTES + word)], 0u);
    }
    if any_tops {
        let slot = atomicAdd(&flags[SURFACE_COUNT], 1u);
        atomicMax(&late_groups[0u], slot / TILES_PER_GROUP + 1u);
        atomicStore(&flags[SURFACE_LIST + slot], tile);
    }
}
