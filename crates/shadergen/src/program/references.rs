//! Buffer references. All point to one of two nodes, so they often alias.

use super::types::{BOOL, Type, UINT};
use super::{Generator, Home, LAYOUTS};
use crate::shrink::replaceable;

/// `links` is memory for references alone, since an address is no result that can be compared.
const DECLARATIONS: &str = "layout(buffer_reference) buffer Links { Node nodes[2]; };
layout(push_constant) uniform Addresses { Node start; Links links; };
struct Holder { uint tag; Node node; };
Node first, second, nodes[2];
Holder holder;
Node other(Node node) { return uint64_t(node) == uint64_t(start) ? start + 1 : start; }
Node element(Node pair[2], uint index) { return pair[index & 1u]; }
void exchange(inout Node a, inout Node b) { Node kept = a; a = b; b = kept; }
";

pub const START: &str =
    "first = start; second = start + 1; nodes = Node[](second, first); holder = Holder(0u, first);
links.nodes[0] = first; links.nodes[1] = second;
";

impl Generator {
    pub(super) fn reference_declarations(&mut self) -> String {
        let layout = self.random.pick(&LAYOUTS);
        let qualifier = self.random.pick(&["", "", "coherent ", "volatile "]);
        let fields = self.fields("", Home::Node);
        format!(
            "layout(buffer_reference, {layout}) {qualifier}buffer Node \
             {{{fields} }};\n{DECLARATIONS}"
        )
    }

    /// A variable, element or member that holds a reference.
    fn reference_place(&mut self, depth: u32) -> String {
        let place =
            self.random.pick(&["first", "second", "holder.node", "nodes[$]", "links.nodes[$]"]);
        place.replace('$', &self.index(2, depth, &mut false))
    }

    pub(super) fn reference(&mut self, depth: u32) -> String {
        let text = match self.random.below(if depth == 0 { 1 } else { 10 }) {
            0..=3 => self.reference_place(depth),
            4 => {
                let condition = self.expression(&Type::Vector(BOOL, 1), depth - 1);
                let yes = self.reference(depth - 1);
                let no = self.reference(depth - 1);
                format!("({condition} ? {yes} : {no})")
            }
            5 => format!("other({})", self.reference(depth - 1)),
            6 => format!(
                "Node({}({}))",
                self.random.pick(&["uint64_t", "uvec2"]),
                self.reference(depth - 1)
            ),
            7 => format!("(start + int({}))", self.index(2, depth, &mut false)),
            8 => format!("Holder(1u, {}).node", self.reference(depth - 1)),
            _ => {
                let index = self.expression(&Type::Vector(UINT, 1), depth - 1);
                format!("element(Node[]({}, {}), {index})", self.reference(0), self.reference(0))
            }
        };

        replaceable(&text, "start")
    }

    pub(super) fn reference_statement(&mut self) -> String {
        match self.random.below(4) {
            0 => format!(
                "exchange(first, {});\n",
                self.random.pick(&["second", "holder.node", "links.nodes[1]"])
            ),
            1 => format!("digest = digest * 31u + uint({} - start);\n", self.reference(1)),
            _ => format!("{} = {};\n", self.reference_place(1), self.reference(2)),
        }
    }
}
