//! Random compute shaders whose results GLSL defines in full.
//!
//! Indices, divisors and shifts are brought into range, floats stay whole and small, every variable is initialized, and
//! an expression has side effects only where their order is fixed: in separate arguments, and around `&&`, `||` and `?:`.

mod expressions;
mod statements;
mod types;

use std::rc::Rc;

use types::{CORE_SCALARS, SIZED_SCALARS, Scalar, Type, UINT};

use crate::shrink::replaceable;

/// The words at binding 0, which a program reads.
pub const INPUT_WORDS: usize = 16;
/// The blocks that a program writes have the bindings from 1 to this.
pub const OUTPUT_BLOCKS: usize = 4;
/// The values that replace the defaults of the specialization constants 0 to 2.
pub const SPECIALIZATION: [u32; 3] = [5, -3_i32 as u32, 1];

const LAYOUTS: [&str; OUTPUT_BLOCKS - 1] = ["std140", "std430", "scalar"];
const MAX_TYPE_SIZE: usize = 24;

const PRELUDE: &str = "#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[16]; };
layout(binding = 1) buffer Digest { uint digest; };
layout(constant_id = 0) const uint spec_uint = 2u;
layout(constant_id = 1) const int spec_int = 7;
layout(constant_id = 2) const bool spec_bool = false;
const uint spec_sum = spec_bool ? spec_uint * 3u + uint(spec_int) : 9u;
uint ticks = 0u;
uint next() { digest += ticks; return ++ticks; }
";

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Type>,
    /// Each with its qualifier.
    parameters: Vec<(&'static str, Type)>,
}

struct Generator {
    rng: fastrand::Rng,
    scalars: Vec<Scalar>,
    structs: Vec<Type>,
    /// Those in scope.
    variables: Vec<Variable>,
    functions: Vec<Function>,
    names: usize,
    /// How many more calls the present function may have. A driver inlines them all.
    calls_left: u32,
}

/// The program of a seed, with the marks of [`crate::shrink`].
pub fn generate(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut scalars = CORE_SCALARS.to_vec();
    scalars.extend((0..rng.u32(0..3)).filter_map(|_| rng.choice(SIZED_SCALARS)));
    let constant = |name: &str, scalar| Variable { name: name.into(), ty: Type::Vector(scalar, 1), is_writable: false };
    let variables = vec![
        constant("spec_uint", UINT),
        constant("spec_int", types::INT),
        constant("spec_bool", types::BOOL),
        constant("spec_sum", UINT),
    ];
    Generator { rng, scalars, structs: Vec::new(), variables, functions: Vec::new(), names: 0, calls_left: 0 }.program()
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        // Drawn as 32 bits, so that a seed gives the same program on every machine.
        self.rng.u32(0..bound as u32) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn scalar(&mut self) -> Scalar {
        self.pick(&self.scalars.clone())
    }

    /// The length of a vector, or a side of a matrix.
    fn side(&mut self) -> u32 {
        self.rng.u32(2..5)
    }

    fn any_type(&mut self) -> Type {
        let ty = match self.below(10) {
            0..=2 => Type::Vector(self.scalar(), 1),
            3 => Type::Matrix(self.side(), self.side()),
            4 | 5 => {
                // glslc loses elements of a constant such as `mat2[1][2](…)`, so it could not judge that.
                let element = self.any_type();
                let least = if matches!(element, Type::Array(..)) { 2 } else { 1 };
                Type::Array(Rc::new(element), self.rng.u32(least..4))
            }
            6 | 7 if !self.structs.is_empty() => self.pick(&self.structs.clone()),
            _ => Type::Vector(self.scalar(), self.side()),
        };
        if ty.size() <= MAX_TYPE_SIZE { ty } else { Type::Vector(UINT, 1) }
    }

    fn declare(&mut self, prefix: &str, ty: &Type, is_writable: bool) -> String {
        let name = self.name(prefix);
        self.variables.push(Variable { name: name.clone(), ty: ty.clone(), is_writable });
        name
    }

    fn program(mut self) -> String {
        let mut text = PRELUDE.to_string();
        for number in 0..self.below(4) {
            let members: Rc<[Type]> = (0..=self.below(3)).map(|_| self.any_type()).collect();
            let fields: String = members.iter().enumerate().map(|(index, ty)| format!(" {ty} m{index};")).collect();
            text += &replaceable(&format!("struct S{number} {{{fields} }};\n"), "");
            self.structs.push(Type::Struct(number, members));
        }
        for (binding, layout) in (2..).zip(LAYOUTS) {
            text += &replaceable(&self.block(binding, layout), "");
        }
        for _ in 0..self.below(4) {
            let (ty, is_writable) = (self.any_type(), self.one_in(2));
            let (value, qualifier) = (self.constant(&ty), if is_writable { "" } else { "const " });
            text += &replaceable(&format!("{qualifier}{ty} {} = {value};\n", self.declare("g", &ty, is_writable)), "");
        }
        for _ in 0..self.below(4) {
            let function = self.function();
            text += &replaceable(&function, "");
        }
        self.calls_left = 4;
        text + "void main() {\n" + &self.body(None, 10, true) + "}\n"
    }

    /// A block that starts as zeros.
    fn block(&mut self, binding: usize, layout: &str) -> String {
        let instance = if self.one_in(2) { self.name("b") } else { String::new() };
        let mut fields = String::new();
        for _ in 0..=self.below(3) {
            let (ty, name, order) =
                (self.any_type(), self.name("f"), self.pick(&["", "", "layout(row_major) ", "layout(column_major) "]));
            fields += &format!(" {order}{ty} {name};");
            let name = if instance.is_empty() { name } else { format!("{instance}.{name}") };
            self.variables.push(Variable { name, ty, is_writable: true });
        }
        let order = self.pick(&["", ", row_major"]);
        format!("layout(binding = {binding}, {layout}{order}) buffer Block{binding} {{{fields} }} {instance};\n")
    }

    fn function(&mut self) -> String {
        let (name, result) = (self.name("function"), (!self.one_in(4)).then(|| self.any_type()));
        let outer = self.variables.len();
        let (mut parameters, mut declarations, mut start) = (Vec::new(), Vec::new(), String::new());
        for _ in 0..self.below(4) {
            let (qualifier, ty) = (self.pick(&["in", "in", "const in", "out", "inout", "inout"]), self.any_type());
            let name = self.declare("p", &ty, qualifier != "const in");
            declarations.push(format!("{qualifier} {ty} {name}"));
            if qualifier == "out" {
                start += &format!("{name} = {};\n", self.constant(&ty));
            }
            parameters.push((qualifier, ty));
        }
        self.calls_left = 1;
        let body = self.body(result.as_ref(), 4, false);
        self.variables.truncate(outer);
        let result_name = result.as_ref().map_or("void".into(), Type::to_string);
        let text = format!("{result_name} {name}({}) {{\n{start}{body}}}\n", declarations.join(", "));
        self.functions.push(Function { name, result, parameters });
        text
    }
}
