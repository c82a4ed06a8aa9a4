//! Shared memory, which all invocations work on between barriers.
//!
//! The rest of a program runs in the first invocation alone, between two rounds of such work.

use std::rc::Rc;

use super::types::{Type, UINT};
use super::{Generator, Home, Variable};
use crate::shrink::replaceable;

/// The most invocations that a workgroup is specialized to.
pub const LANES: u32 = 4;
const LANE: &str = "gl_LocalInvocationIndex";

impl Generator {
    /// The declarations of arrays with an element for each invocation, and the statements that fill
    /// them.
    pub(super) fn shared_declarations(&mut self) -> (String, String) {
        let mut declarations = String::from("shared uint total;\n");
        let mut stores = String::new();
        for _ in 0..=self.random.below(2) {
            let element = self.any_type();
            let name = self.name("s");
            declarations += &format!("shared {element} {name}[{LANES}];\n");
            stores += &format!("{name}[i] = {};\n", self.constant(&element));
            let ty = Type::Array(Rc::new(element), LANES);
            self.variables.push(Variable { name, ty, is_writable: true, home: Home::Shared });
        }
        let fill = format!(
            "for (uint i = {LANE}; i < {LANES}u; i += gl_WorkGroupSize.x) {{\n{stores}}}\n"
        );
        (declarations, format!("{fill}if ({LANE} == 0u) total = 0u;\nbarrier();\n"))
    }

    /// Statements for all invocations. They touch no memory that a barrier does not make visible.
    pub(super) fn parallel_steps(&mut self) -> String {
        let all = self.variables.clone();
        let features = self.features;
        self.variables.retain(|variable| matches!(variable.home, Home::Private | Home::Shared));
        self.declare_as(LANE, &Type::Vector(UINT, 1), false);
        self.features.has_images = false;

        let steps =
            (0..=self.random.below(3)).map(|_| replaceable(&self.parallel_step(), "")).collect();
        self.variables = all;
        self.features = features;
        steps
    }

    /// Each invocation reads what it likes, and after a barrier writes its own element.
    fn parallel_step(&mut self) -> String {
        let shared = self.variables.iter().filter(|variable| variable.home == Home::Shared);
        let array = self.random.choose(shared).expect("a shared array").clone();
        let element = array.ty.parts().remove(0);
        let neighbour = format!("{}[({LANE} + {}u) % {LANES}u]", array.name, self.random.below(4));

        let (value, store) = match self.random.below(4) {
            0 => {
                let value = self.expression(&Type::Vector(UINT, 1), 2);
                (format!("uint value = total + {value}"), "atomicAdd(total, value)".into())
            }
            1 => (
                format!("{element} value = {neighbour}"),
                format!("{}[{LANE}] = value", array.name),
            ),
            _ => {
                // The same element is read before and after others may have changed it.
                self.declare_as(&neighbour, &element, false);
                let value = self.expression(&element, 2);
                (format!("{element} value = {value}"), format!("{}[{LANE}] = value", array.name))
            }
        };
        let head = self.random.pick(&[
            "",
            "if (inputs[0] % 3u > 0u) ",
            "for (uint round = 0u; round < 2u; round++) ",
            "[[unroll]] for (uint round = 0u; round < 3u; round++) ",
            "for (uint round = 0u; round < (inputs[1] & 3u); round++) ",
        ]);
        format!("{head}{{\n{value};\nbarrier();\n{store};\nbarrier();\n}}\n")
    }

    /// Adds the total and some scalar of each shared element to the digest.
    pub(super) fn shared_observations(&mut self) -> String {
        let mut text = String::from("digest = digest * 31u + total;\n");
        for array in
            self.variables.clone().into_iter().filter(|variable| variable.home == Home::Shared)
        {
            let element = array.ty.parts().remove(0);
            for lane in 0..LANES {
                let scalar = self.some_scalar_of(element.clone());
                let path = self.path(&element, &scalar, 0, &mut false);
                let line = format!("digest = digest * 31u + uint({}[{lane}]{path});\n", array.name);
                text += &replaceable(&line, "");
            }
        }
        text
    }
}
