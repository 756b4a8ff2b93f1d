// Writes and moves payloads. A kernel that binds them only to read must not import this.

#import generated/store_dense
#import layout/read_payload

fn store_sidecar(at: u32, payload: Payload) {
    payloads[at] = payload[SIDECAR];
}

fn store_heat(x: i32, y: i32, heat: u32) {
    payloads[word_index(HEAT, cell_index(x, y))] = heat;
}

fn swap_sidecars(a: u32, b: u32) {
    let held = payloads[a];
    payloads[a] = payloads[b];
    payloads[b] = held;
}

fn swap_dense(a: u32, b: u32) {
    let held = load_dense(a);
    store_dense(a, load_dense(b));
    store_dense(b, held);
}
