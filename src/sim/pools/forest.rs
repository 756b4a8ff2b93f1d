//! The union-find behind pools and lakes.
//!
//! Each node has a key, and the one with the least becomes its set's root whatever the order of joins.
//! The shader arranges its trees otherwise, but finds the same sets with the same least keys.

#[derive(Default)]
pub struct Forest(Vec<Node>);

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    key: u32,
}

impl Forest {
    /// Makes a forest in which each node is a set of its own, and has its number as its key.
    pub fn new(nodes: u32) -> Self {
        Self((0..nodes).map(|node| Node { parent: node, key: node }).collect())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The number that the next node will get.
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn add(&mut self, key: u32) {
        self.0.push(Node { parent: self.count(), key });
    }

    pub fn key(&self, node: u32) -> u32 {
        self.0[node as usize].key
    }

    pub fn parent(&self, node: u32) -> u32 {
        self.0[node as usize].parent
    }

    pub fn set_parent(&mut self, node: u32, parent: u32) {
        self.0[node as usize].parent = parent;
    }

    #[inline]
    pub fn find(&mut self, mut node: u32) -> u32 {
        while self.parent(node) != node {
            let grandparent = self.parent(self.parent(node));
            self.set_parent(node, grandparent);
            node = grandparent;
        }
        node
    }

    #[inline]
    pub fn join(&mut self, first: u32, second: u32) {
        let (a, b) = (self.find(first), self.find(second));
        if self.key(a) < self.key(b) { self.set_parent(b, a) } else { self.set_parent(a, b) }
    }
}
