// Counts what edits remove.

#import generated/numbers
// For each reported edit, two words for each material: cells and steps of mass.
#buffer removed: array<atomic<u32>>

fn count_removed(report: u32, id: u32, cells: u32, mass: u32) {
    if report != NO_REPORT {
        atomicAdd(&removed[report + 2u * id], cells);
        atomicAdd(&removed[report + 2u * id + 1u], mass);
    }
}
