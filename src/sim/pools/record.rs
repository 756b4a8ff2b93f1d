//! Gives each pool with a surface an empty record, and points each run with a top at its root.

use super::Pools;
use super::constants::{NO_SURFACE, RECORDS_PER_TILE};
use super::records::Record;
use super::rows::runs;

impl Pools {
    pub fn record(&mut self) {
        self.records.clear();
        self.record_numbers.clear();
        self.record_numbers.resize(self.runs.count() as usize, None);
        for (x, top) in self.listed.clone() {
            self.file_under_lake(x, top);
            let most = self.records.len() + RECORDS_PER_TILE as usize;
            for y in self.rows_with_tops(x, top) {
                let row = *self.row(x, y);
                let runs = (row.first_run..).zip(runs(row.starts));
                for (node, _) in runs.filter(|(_, (_, cells))| cells & row.tops != 0) {
                    let root = self.runs.find(node);
                    self.runs.set_parent(node, root);
                    if root == node
                        && self.runs.key(root) & NO_SURFACE == 0
                        && self.records.len() < most
                    {
                        self.record_numbers[node as usize] = Some(self.records.len() as u32);
                        self.records.push(Record::default());
                    }
                }
            }
        }
    }
}
