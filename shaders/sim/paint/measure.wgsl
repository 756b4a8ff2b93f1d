// Applies an edit that takes or gives at most some mass. One workgroup does it all, a thread to each row.
// A thread first adds up what its row wants, and then gets what the limit leaves after the earlier rows.

#import storage/colors
#import storage/flags
#import sim/paint/gpu_temper
#import engine/gpu/removed
#import engine/moves

// The rows of all the tiles that a shape can touch.
const ROWS = MAX_MEASURED_SIDE + TILE;

var<workgroup> wants: array<u32, ROWS>;

@compute @workgroup_size(ROWS)
fn measure(@builtin(local_invocation_index) row: u32) {
    let y = tile_corner(edits[params.first_job]).y + i32(row);
    // Such an edit has one stroke in a tile, and all have one brush.
    let brush = edits[edits[params.first_job + 1u]];
    wants[row] = visit(brush, y, 0u);
    workgroupBarrier();
    var left = edits[brush + BRUSH_LIMIT];
    let takes = edits[brush + BRUSH_MODE] == MODE_TAKE;
    for (var other = select(row + 1u, 0u, takes); other < select(ROWS, row, takes); other++) {
        left -= min(left, wants[other]);
    }
    if left != 0u {
        visit(brush, y, left);
    }
}

// Moves at most `allowed` in a row, and returns what the row wanted.
fn visit(brush: u32, y: i32, allowed: u32) -> u32 {
    let takes = edits[brush + BRUSH_MODE] == MODE_TAKE;
    // Neither side always goes first.
    let from_left = (edits[brush + BRUSH_KEY] & 1u) == 0u;
    var sum = 0u;
    for (var i = 0u; i < params.jobs; i++) {
        let job = params.first_job + 3u * select(params.jobs - 1u - i, i, from_left);
        let corner = tile_corner(edits[job]);
        if u32(y - corner.y) >= TILE {
            continue;
        }
        var cells = load(corner.x, y);
        var changed = 0u;
        var mask = edits[edits[edits[job + 1u] + 1u] + u32(y - corner.y)];
        while mask != 0u {
            let bit = first_one(mask, from_left);
            let x = corner.x + i32(bit);
            mask ^= 1u << bit;
            let old = pick_up(cells, corner.x, y, bit);
            let id = select(edits[brush + BRUSH_MATERIAL], old.id, takes);
            let held = mass_of(old.payload) & when(old.id != 0u);
            let room = (FULL - min(held, FULL)) & when(id != 0u && (old.id == 0u || old.id == id));
            let wanted = select(room, held, takes) & when(reaches(brush, old.id, x, y));
            let moved = min(wanted, allowed - min(allowed, sum));
            sum += wanted;
            if moved == 0u || (moved < wanted && !is(entries[id], TRACKED)) {
                continue;
            }
            let mass = select(held + moved, held - moved, takes);
            count_change(edits[brush + BRUSH_REPORT], id, u32(mass == 0u || old.id != id), held, mass);
            if mass == 0u {
                put_down(&cells, corner.x, y, bit, Grain());
            } else if old.id == id {
                set_sidecar(&cells, corner.x, y, bit, with_mass(old.payload, mass));
            } else {
                put_down(&cells, corner.x, y, bit, dyed(Grain(id, 0u, with_mass(Payload(), mass)), x, y));
            }
            if edits[brush + BRUSH_COLOR] != 0u {
                payloads[word_index(COLOR, cell_index(x, y))] = edits[brush + BRUSH_COLOR];
            }
            temper(brush, id, x, y);
            changed |= 1u << bit;
            rebuild(x, y, u32(is(entries[id], STATIC)));
        }
        if changed != 0u {
            cells.acted = 0u;
            store(corner.x, y, cells);
            flag_chunks(sizes.visual, corner.x, y, changed);
            stir(corner.x, y);
        }
    }
    return sum;
}
