//! A directed graph with its edges in one array.

pub struct Graph {
    /// Where the edges of each node start, and where the last end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

/// What a depth-first walk meets.
pub enum Step {
    /// A node, and the one from which it is first reached.
    Enter(u32, u32),
    Leave(u32),
    /// An edge to a node that has not been left.
    Back(u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    New,
    Open,
    Done,
}

impl Graph {
    pub fn with_capacity(nodes: usize) -> Graph {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Graph { starts, targets: Vec::with_capacity(nodes * 2) }
    }

    pub fn add_node(&mut self, edges: impl Iterator<Item = u32>) {
        self.targets.extend(edges);
        self.starts.push(self.targets.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn edges(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// The graph with each edge turned round. Edges come out sorted and without repeats.
    pub fn reversed(&self) -> Graph {
        let mut starts = vec![0u32; self.len() + 2];
        self.each_distinct_edge(|_, to| starts[to + 2] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut targets = vec![0; starts[self.len() + 1] as usize];
        self.each_distinct_edge(|from, to| {
            targets[starts[to + 1] as usize] = from;
            starts[to + 1] += 1;
        });
        starts.pop();
        Graph { starts, targets }
    }

    fn each_distinct_edge(&self, mut visit: impl FnMut(u32, usize)) {
        let mut last_source = vec![u32::MAX; self.len()];
        for from in 0..self.len() as u32 {
            for &to in self.edges(from) {
                if std::mem::replace(&mut last_source[to as usize], from) != from {
                    visit(from, to as usize);
                }
            }
        }
    }

    /// Walks depth first from a node over those that are still new.
    pub fn walk(&self, root: u32, visits: &mut [Visit], mut meet: impl FnMut(Step)) {
        let mut path = vec![(root, self.edges(root).iter())];
        visits[root as usize] = Visit::Open;
        meet(Step::Enter(root, root));
        while let Some((node, edges)) = path.last_mut() {
            let node = *node;
            match edges.next().map(|&next| (next, visits[next as usize])) {
                Some((next, Visit::New)) => {
                    visits[next as usize] = Visit::Open;
                    meet(Step::Enter(next, node));
                    path.push((next, self.edges(next).iter()));
                }
                Some((next, Visit::Open)) => meet(Step::Back(node, next)),
                Some((_, Visit::Done)) => {}
                None => {
                    visits[node as usize] = Visit::Done;
                    meet(Step::Leave(node));
                    path.pop();
                }
            }
        }
    }
}
