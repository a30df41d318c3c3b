//! The edges of a graph, in one list.

use std::ops::Index;

/// For each node, the nodes that it leads to. Nodes are added in order.
#[derive(Clone, Debug)]
pub struct Edges {
    starts: Vec<u32>,
    ends: Vec<u32>,
}

impl Edges {
    pub fn with_capacity(nodes: usize, edges: usize) -> Self {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Self { starts, ends: Vec::with_capacity(edges) }
    }

    /// Adds an edge to the node that [`Self::finish_node`] will add.
    #[inline]
    pub fn push(&mut self, to: u32) {
        self.ends.push(to);
    }

    #[inline]
    pub fn finish_node(&mut self) {
        self.starts.push(self.ends.len() as u32);
    }

    #[inline]
    pub fn add_node(&mut self, ends: impl IntoIterator<Item = u32>) {
        self.ends.extend(ends);
        self.finish_node();
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// Each node's edges ascend.
    pub fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.ends.iter().for_each(|&node| starts[node as usize] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut ends = vec![0; self.ends.len()];
        for to in (0..self.nodes()).rev() {
            for &from in &self[to] {
                starts[from as usize] -= 1;
                ends[starts[from as usize] as usize] = to as u32;
            }
        }
        Self { starts, ends }
    }
}

impl Index<usize> for Edges {
    type Output = [u32];

    #[inline]
    fn index(&self, node: usize) -> &[u32] {
        &self.ends[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reversed_edges_lead_back_in_order() {
        let mut edges = Edges::with_capacity(0, 0);
        [&[2, 1][..], &[], &[2, 1, 1]].iter().for_each(|to| edges.add_node(to.iter().copied()));
        let back = edges.reversed();
        assert_eq!([&back[0], &back[1], &back[2]], [&[][..], &[0, 2, 2], &[0, 2]]);
    }
}
