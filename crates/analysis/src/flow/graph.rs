//! A directed graph with its edges in one array.

/// A directed graph. Nodes are numbered from 0, and an edge must lead to one of them.
#[derive(Clone, Debug)]
pub struct Graph {
    /// Where the edges of each node start in `targets`, and where those of the last one end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

/// What a depth-first walk meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A node, and the one from which it is first reached. The root is reached from itself.
    Enter(u32, u32),
    /// A node whose edges have all been followed.
    Leave(u32),
    /// The start and the end of an edge to a node that has been entered but not left.
    Back(u32, u32),
}

/// How far a walk has got with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// It has not been entered.
    New,
    /// It has been entered but not left.
    Open,
    /// It has been left.
    Done,
}

impl Graph {
    /// A graph without nodes, which has room for this many.
    pub fn with_capacity(nodes: usize) -> Graph {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Graph { starts, targets: Vec::with_capacity(nodes * 2) }
    }

    /// A graph of so many nodes with these edges, each as its start and its end.
    pub fn from_edges(nodes: usize, edges: &[(u32, u32)]) -> Graph {
        // A counting sort, as in `reversed`.
        let mut starts = vec![0u32; nodes + 2];
        for &(from, _) in edges {
            starts[from as usize + 2] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }

        let mut targets = vec![0; edges.len()];
        for &(from, to) in edges {
            targets[starts[from as usize + 1] as usize] = to;
            starts[from as usize + 1] += 1;
        }
        starts.pop();
        Graph { starts, targets }
    }

    /// Adds the next node, with an edge to each of these.
    #[inline]
    pub fn add_node(&mut self, edges: impl Iterator<Item = u32>) {
        self.targets.extend(edges);
        self.starts.push(self.targets.len() as u32);
    }

    /// The number of nodes.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there is no node.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The nodes that the edges of one lead to.
    #[inline]
    pub fn edges(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// The graph with each edge turned round. Edges come out sorted and without repeats.
    pub fn reversed(&self) -> Graph {
        // This is a counting sort. The counts stand two places ahead, so that `starts[to + 1]`
        // serves as the cursor of a node and ends up as the start of the next one.
        let mut starts = vec![0u32; self.len() + 2];
        let mut last_source = vec![u32::MAX; self.len()];
        self.each_distinct_edge(&mut last_source, |_, to| starts[to + 2] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }

        let mut targets = vec![0; starts[self.len() + 1] as usize];
        last_source.fill(u32::MAX);
        self.each_distinct_edge(&mut last_source, |from, to| {
            targets[starts[to + 1] as usize] = from;
            starts[to + 1] += 1;
        });
        starts.pop();
        Graph { starts, targets }
    }

    /// `last_source` has a place for each node, and must start with no node in it.
    #[inline]
    fn each_distinct_edge(&self, last_source: &mut [u32], mut visit: impl FnMut(u32, usize)) {
        for (from, bounds) in (0..).zip(self.starts.windows(2)) {
            for &to in &self.targets[bounds[0] as usize..bounds[1] as usize] {
                if std::mem::replace(&mut last_source[to as usize], from) != from {
                    visit(from, to as usize);
                }
            }
        }
    }

    /// Walks depth first from a node over those that are still new.
    pub fn walk(&self, root: u32, visits: &mut [Visit], mut meet: impl FnMut(Step)) {
        let mut path = Vec::with_capacity(self.len().min(64));
        path.push((root, self.edges(root).iter()));
        visits[root as usize] = Visit::Open;
        meet(Step::Enter(root, root));

        while let Some((node, edges)) = path.last_mut() {
            let node = *node;
            let Some(&next) = edges.next() else {
                visits[node as usize] = Visit::Done;
                meet(Step::Leave(node));
                path.pop();
                continue;
            };
            match visits[next as usize] {
                Visit::New => {
                    visits[next as usize] = Visit::Open;
                    meet(Step::Enter(next, node));
                    path.push((next, self.edges(next).iter()));
                }
                Visit::Open => meet(Step::Back(node, next)),
                Visit::Done => {}
            }
        }
    }
}
