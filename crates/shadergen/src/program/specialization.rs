//! Specialization constants, the constants that follow from them, and the values that a pipeline
//! gives them.

use super::types::{BOOL, Class, FLOAT, INT, Scalar, Type, UINT};
use super::{Generator, workgroup};
use crate::random::Random;
use crate::shrink::replaceable;

/// The constants with the ids from 0 on, and their defaults. Each has 32 bits.
const CONSTANTS: [(&str, Scalar, &str); 5] = [
    ("spec_uint", UINT, "2u"),
    ("spec_int", INT, "7"),
    ("spec_bool", BOOL, "false"),
    ("spec_float", FLOAT, "3.0"),
    ("spec_length", UINT, "2u"),
];

/// The id of the constant that is the length of some arrays.
const LENGTH_ID: usize = 4;
/// The id of the workgroup's size, where a program has shared memory.
const WORKGROUP_SIZE_ID: usize = CONSTANTS.len();

/// The word for each constant, by its id. One program in four keeps its defaults, and gets no
/// words.
pub fn specialization(seed: u64) -> Vec<u32> {
    let mut random = Random::new(!seed);
    if random.one_in(4) {
        return Vec::new();
    }
    let integers = [0, 1, 5, 200, 0x7fff_ffff, 0x8000_0000, -3_i32 as u32];
    vec![
        random.pick(&integers),
        random.pick(&integers),
        random.pick(&[0, 1, 1]),
        (random.below(16) as f32).to_bits(),
        random.pick(&[1, 3, 5]),
        random.pick(&[1, 3, workgroup::LANES]),
    ]
}

/// A program with plain constants in place of its specialization constants, of the values that its
/// seed gives them.
pub fn frozen(program: &str, seed: u64) -> String {
    frozen_from(0, program, seed)
}

/// Like [`frozen`], for only the constants that give the size of an array or a workgroup.
pub(super) fn with_fixed_sizes(program: &str, seed: u64) -> String {
    frozen_from(LENGTH_ID, program, seed)
}

fn frozen_from(first_id: usize, program: &str, seed: u64) -> String {
    let words = specialization(seed);
    let mut text = program.to_string();
    for (id, (name, scalar, default)) in CONSTANTS.into_iter().enumerate().skip(first_id) {
        let value = match words.get(id) {
            None => default.into(),
            Some(&word) if scalar == FLOAT => format!("{:?}", f32::from_bits(word)),
            Some(word) => format!("{}({word}u)", scalar.name),
        };
        text =
            text.replace(&declaration(id), &format!("const {} {name} = {value};\n", scalar.name));
    }

    for default in [1, workgroup::LANES] {
        let size = words.get(WORKGROUP_SIZE_ID).unwrap_or(&default);
        text = text.replace(&specialized_size(default), &format!("local_size_x = {size}"));
    }
    text
}

fn declaration(id: usize) -> String {
    let (name, scalar, default) = CONSTANTS[id];
    format!("layout(constant_id = {id}) const {} {name} = {default};\n", scalar.name)
}

/// The layout qualifiers of a workgroup whose size can be specialized.
pub fn specialized_size(default: u32) -> String {
    format!("local_size_x = {default}, local_size_x_id = {WORKGROUP_SIZE_ID}")
}

impl Generator {
    pub(super) fn specialization_declarations(&mut self) -> String {
        let mut text = String::new();
        for (id, (name, scalar, _)) in CONSTANTS.into_iter().enumerate() {
            text += &declaration(id);
            self.declare_as(name, &Type::Vector(scalar, 1), false);
        }
        for _ in 0..=self.random.below(3) {
            let scalars = self.scalars.iter().filter(|scalar| scalar.class != Class::Float);
            let scalar = *self.random.choose(scalars).expect("an integer type");
            let ty = Type::Vector(scalar, self.random.pick(&[1, 1, 2, 4]));
            let value = self.specialized(&ty, 3);
            let name = self.declare("c", &ty, false);
            text += &replaceable(&format!("const {ty} {name} = {value};\n"), "");
        }
        text
    }

    /// A constant expression of integers or Booleans, which only the pipeline can evaluate.
    fn specialized(&mut self, ty: &Type, depth: u32) -> String {
        let Type::Vector(scalar, lanes) = *ty else {
            unreachable!("only scalars and vectors are specialized")
        };
        if depth == 0 {
            let leaf =
                self.random.pick(&["spec_uint", "spec_int", "spec_bool", "spec_length", "3", "-1"]);
            return format!("{ty}({}({leaf}))", scalar.name);
        }

        let single = Type::Vector(scalar, 1);
        let (template, operand) = match (scalar.class, lanes, self.random.below(6)) {
            (_, 1, 0) => ("($ ? @ : @)", Type::Vector(BOOL, 1)),
            (_, 1, 1) => (self.random.pick(&["$.y", "$[2]"]), Type::Vector(scalar, 3)),
            (_, 2, 0 | 1) => (self.random.pick(&["T($, $)", "T($, $).yx"]), single),
            (_, _, 2) => ("T($)", Type::Vector(self.random.pick(&[INT, UINT, BOOL]), lanes)),
            (Class::Bool, 1, 3) => {
                (self.random.pick(&["(@ && @)", "(@ || @)", "(@ ^^ @)", "(!@)"]), single)
            }
            (Class::Bool, 1, _) => {
                let template = self.random.pick(&["($ < $)", "($ >= $)", "($ == $)", "($ != $)"]);
                (template, Type::Vector(self.random.pick(&[INT, UINT]), 1))
            }
            (Class::Bool, ..) => ("T($)", single),
            _ => (self.random.pick(&INTEGER_OPERATIONS), single),
        };

        // `@` stands for an operand of the type itself, and `$` for one of the other type.
        let mut text = String::new();
        for letter in template.chars() {
            match letter {
                'T' => text += &ty.to_string(),
                '@' => text += &self.specialized(ty, depth - 1),
                '$' => text += &self.specialized(&operand, depth - 1),
                _ => text.push(letter),
            }
        }
        replaceable(&text, &ty.simplest())
    }

    /// Fills and reverses an array whose length is specialized.
    pub(super) fn specialized_array(&mut self) -> String {
        let ty = Type::Vector(self.scalar(), 1);
        let length = self.random.pick(&["spec_length", "longer"]);
        let outer = self.variables.len();
        let index = self.expression(&Type::Vector(UINT, 1), 1);
        self.declare_as("at", &Type::Vector(UINT, 1), false);
        let value = self.expression(&ty, 2);
        self.variables.truncate(outer);
        format!(
            "{{\nconst uint longer = spec_length + 2u;\n{ty} filled[{length}], copy[{length}];\n\
             for (uint at = 0u; at < uint(filled.length()); at++) filled[at] = {value};\n\
             for (uint at = 0u; at < {length}; at++) copy[at] = filled[{length} - 1u - at];\n\
             digest = digest * 31u + uint(copy[{index} % {length}]) + uint(copy[0]) \
             + uint(copy.length());\n}}\n"
        )
    }
}

const INTEGER_OPERATIONS: [&str; 12] = [
    "(@ + @)",
    "(@ - $)",
    "(@ * @)",
    "(@ & @)",
    "(@ | $)",
    "(@ ^ @)",
    "(~@)",
    "(-@)",
    "(@ << (@ & T(7)))",
    "(@ >> (@ & T(7)))",
    "(@ / (@ & T(7) | T(1)))",
    "((@ & T(127)) % (@ & T(7) | T(1)))",
];
