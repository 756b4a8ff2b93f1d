// Packs what the mirror has not seen. What does not fit keeps its flag, for a later packet.
// `src/gpu/packet.rs` describes the packet.

struct Request {
    // How many flag words, tiles of static cells and whole tiles the packet has room for.
    room: vec3<u32>,
    watched: u32,
    // Where each of those three parts starts.
    start: vec3<u32>,
    // Varies the order, so that a full packet leaves nothing out for ever.
    rotation: u32,
    // In tiles: left, top, right, bottom.
    regions: array<vec4<u32>, MAX_WATCHED_REGIONS>,
}

@group(2) @binding(0) var<storage, read> request: Request;
@group(2) @binding(1) var<storage, read_write> packet: array<atomic<u32>>;

const STRIP_WORDS = TILE * 2u * VECS_PER_STRIP * 4u;

@compute @workgroup_size(64)
fn gather(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let total = TILE_WORDS + 2u * CHUNK_WORDS;
    for (var step = id.x; step < total; step += 64u * groups.x) {
        let index = (step + request.rotation % total) % total;
        if index < TILE_WORDS {
            let recent = atomicLoad(&flags[stirred(1u) + index]) | atomicLoad(&flags[stirred(2u) + index]);
            if recent != 0u {
                atomicStore(&packet[3u], 1u);
            }
            send_word(index, recent);
            claim_tiles(index);
        } else {
            // The visual flags follow the dirty ones.
            let at = DIRTY + index - TILE_WORDS;
            if send_word(index, atomicLoad(&flags[at])) {
                atomicStore(&flags[at], 0u);
            }
        }
    }
}

fn send_word(index: u32, bits: u32) -> bool {
    if bits == 0u {
        return false;
    }
    let slot = atomicAdd(&packet[0u], 1u);
    if slot >= request.room.x {
        return false;
    }
    atomicStore(&packet[request.start.x + 2u * slot], index);
    atomicStore(&packet[request.start.x + 2u * slot + 1u], bits);
    return true;
}

fn record(whole: bool, slot: u32) -> u32 {
    return select(request.start.y, request.start.z, whole) + slot * (1u + STRIP_WORDS + select(0u, TILE * TILE, whole));
}

fn claim_tiles(index: u32) {
    let first = 32u * (index % TILE_PITCH);
    let row = index / TILE_PITCH;
    var watched = 0u;
    for (var i = 0u; i < request.watched; i++) {
        let region = request.regions[i];
        let columns = bits_below(i32(region.z) - i32(first)) & ~bits_below(i32(region.x) - i32(first));
        watched |= columns & when(row >= region.y && row < region.w);
    }
    // A tile that is not watched counts as unread, ready for when it is.
    var unread = atomicLoad(&flags[UNREAD + index]) | ~watched;
    var unread_static = atomicLoad(&flags[UNREAD_STATIC + index]);
    for (var wanted = (unread & watched) | unread_static; wanted != 0u; wanted &= wanted - 1u) {
        let bit = firstTrailingBit(wanted);
        let whole = has(watched, bit);
        let slot = atomicAdd(&packet[1u + u32(whole)], 1u);
        if slot < select(request.room.y, request.room.z, whole) {
            atomicStore(&packet[record(whole, slot)], (first + bit) | (row << 16u));
            unread &= ~(watched & (1u << bit));
            unread_static &= ~(1u << bit);
        }
    }
    atomicStore(&flags[UNREAD + index], unread);
    atomicStore(&flags[UNREAD_STATIC + index], unread_static);
}

// A workgroup to each slot, and a thread to each row.
@compute @workgroup_size(TILE)
fn copy_tiles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let whole = group.x >= request.room.y;
    let slot = group.x - select(0u, request.room.y, whole);
    if slot >= atomicLoad(&packet[1u + u32(whole)]) {
        return;
    }
    let start = record(whole, slot);
    let at = corner(atomicLoad(&packet[start])) + vec2(0, i32(row));
    for (var i = 0u; i < 2u * VECS_PER_STRIP; i++) {
        let words = strips[strip_index(at.x, at.y) + i];
        let to = start + 1u + 4u * (row * 2u * VECS_PER_STRIP + i);
        atomicStore(&packet[to], words.x);
        atomicStore(&packet[to + 1u], words.y);
        atomicStore(&packet[to + 2u], words.z);
        atomicStore(&packet[to + 3u], words.w);
    }
    for (var carried = carries(load(at.x, at.y)) & when(whole); carried != 0u; carried &= carried - 1u) {
        let bit = firstTrailingBit(carried);
        atomicStore(&packet[start + 1u + STRIP_WORDS + row * TILE + bit], sidecars[cell_index(at.x + i32(bit), at.y)]);
    }
}
