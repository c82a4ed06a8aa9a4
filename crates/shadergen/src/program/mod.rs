//! Random compute shaders whose results GLSL defines in full.
//!
//! Indices, divisors and shifts are brought into range, floats stay whole and small, every variable
//! is initialized, and an expression has side effects only where their order is fixed: in separate
//! arguments, and around `&&`, `||` and `?:`.

mod expressions;
mod images;
mod operations;
mod references;
mod specialization;
mod statements;
mod types;
mod workgroup;

use std::rc::Rc;

pub use specialization::{frozen, specialization};
use types::{CORE_SCALARS, SIZED_SCALARS, Scalar, Type, UINT};

use crate::random::Random;
use crate::shrink::replaceable;

/// The words at binding 0, which a program reads.
pub const INPUT_WORDS: usize = 16;
/// The blocks that a program writes have the bindings from 1 to this.
pub const OUTPUT_BLOCKS: usize = 4;

const LAYOUTS: [&str; OUTPUT_BLOCKS - 1] = ["std140", "std430", "scalar"];
const MAX_TYPE_SIZE: usize = 24;

const PRELUDE: &str = "#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(binding = 0) readonly buffer Inputs { uint inputs[16]; };
layout(binding = 1) buffer Digest { uint digest; };
uint ticks = 0u;
uint next() { digest += ticks; return ++ticks; }
";

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_writable: bool,
    home: Home,
}

/// Where a variable is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// Each invocation has its own.
    Private,
    Shared,
    Buffer,
    /// It is a member of what buffer references point to.
    Node,
}

/// What only some programs have, so that each stays small.
#[derive(Clone, Copy)]
struct Features {
    has_references: bool,
    has_images: bool,
    has_workgroup: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Type>,
    /// Each with its qualifier.
    parameters: Vec<(&'static str, Type)>,
}

struct Generator {
    random: Random,
    features: Features,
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
    let mut random = Random::new(seed);
    let mut scalars = CORE_SCALARS.to_vec();
    for _ in 0..random.below(3) {
        scalars.push(random.pick(&SIZED_SCALARS));
    }

    let features = Features {
        has_references: random.one_in(3),
        has_images: random.one_in(3),
        has_workgroup: random.one_in(3),
    };
    write(random, features, scalars)
}

/// Like [`generate`], without what WebGPU lacks: sized numbers, buffer references, specialized
/// sizes, and the arrays and atomics of the images.
pub fn generate_for_webgpu(seed: u64) -> String {
    let mut random = Random::new(seed);
    let has_workgroup = random.one_in(3);
    let features = Features { has_references: false, has_images: false, has_workgroup };
    specialization::with_fixed_sizes(&write(random, features, CORE_SCALARS.to_vec()), seed)
}

fn write(random: Random, features: Features, scalars: Vec<Scalar>) -> String {
    let generator = Generator {
        random,
        features,
        scalars,
        structs: Vec::new(),
        variables: Vec::new(),
        functions: Vec::new(),
        names: 0,
        calls_left: 0,
    };
    generator.program()
}

impl Generator {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn scalar(&mut self) -> Scalar {
        self.random.pick(&self.scalars)
    }

    /// The length of a vector, or a side of a matrix.
    fn side(&mut self) -> u32 {
        2 + self.random.below(3) as u32
    }

    fn any_type(&mut self) -> Type {
        let ty = match self.random.below(10) {
            0..=2 => Type::Vector(self.scalar(), 1),
            3 => Type::Matrix(self.side(), self.side()),
            4 | 5 => {
                // glslc loses elements of a constant such as `mat2[1][2](…)`, so it could not judge
                // that.
                let element = self.any_type();
                let least = if matches!(element, Type::Array(..)) { 2 } else { 1 };
                Type::Array(Rc::new(element), least + self.random.below(4 - least as usize) as u32)
            }
            6 | 7 if !self.structs.is_empty() => self.random.pick(&self.structs),
            _ => Type::Vector(self.scalar(), self.side()),
        };
        if ty.size() <= MAX_TYPE_SIZE { ty } else { Type::Vector(UINT, 1) }
    }

    fn declare(&mut self, prefix: &str, ty: &Type, is_writable: bool) -> String {
        let name = self.name(prefix);
        self.declare_as(&name, ty, is_writable);
        name
    }

    fn declare_as(&mut self, name: &str, ty: &Type, is_writable: bool) {
        self.variables.push(Variable {
            name: name.into(),
            ty: ty.clone(),
            is_writable,
            home: Home::Private,
        });
    }

    fn program(mut self) -> String {
        let mut text = PRELUDE.to_string() + &self.specialization_declarations();
        for number in 0..self.random.below(4) {
            let members: Rc<[Type]> = (0..=self.random.below(3)).map(|_| self.any_type()).collect();
            let fields: String =
                members.iter().enumerate().map(|(index, ty)| format!(" {ty} m{index};")).collect();
            text += &replaceable(&format!("struct S{number} {{{fields} }};\n"), "");
            self.structs.push(Type::Struct(number, members));
        }

        for (binding, layout) in (2..).zip(LAYOUTS) {
            text += &replaceable(&self.block(binding, layout), "");
        }
        for _ in 0..self.random.below(4) {
            let ty = self.any_type();
            let is_writable = self.random.one_in(2);
            let value = self.constant(&ty);
            let qualifier = if is_writable { "" } else { "const " };
            let name = self.declare("g", &ty, is_writable);
            text += &replaceable(&format!("{qualifier}{ty} {name} = {value};\n"), "");
        }

        if self.features.has_references {
            text += &self.reference_declarations();
        }
        if self.features.has_images {
            text += images::DECLARATIONS;
        }

        let (shared, fill) = if self.features.has_workgroup {
            self.shared_declarations()
        } else {
            Default::default()
        };
        text += &shared;

        for _ in 0..self.random.below(4) {
            let function = self.function();
            text += &replaceable(&function, "");
        }
        text + &self.entry_point(&fill)
    }

    /// `fill` gives shared memory its first values.
    fn entry_point(&mut self, fill: &str) -> String {
        self.calls_left = 4;
        let outer = self.variables.len();
        let start = if self.features.has_references { references::START } else { "" };
        let body = format!("{{\n{start}{}}}\n", self.body(None, 10, true));
        self.variables.truncate(outer);
        if !self.features.has_workgroup {
            return format!("layout(local_size_x = 1) in;\nvoid main() {body}");
        }

        let lanes = self.random.pick(&[1, workgroup::LANES]);
        let size = self
            .random
            .pick(&[format!("local_size_x = {lanes}"), specialization::specialized_size(lanes)]);
        let before = self.parallel_steps();
        let after = self.parallel_steps();
        let observations = self.shared_observations();
        format!(
            "layout({size}) in;\nvoid alone() {body}void together() {{\n{after}}}\n\
             void main() {{\n{fill}{before}\
             if (gl_LocalInvocationIndex == 0u) alone();\nbarrier();\ntogether();\n\
             if (gl_LocalInvocationIndex == 0u) {{\n{observations}}}\n}}\n"
        )
    }

    /// A block that starts as zeros.
    fn block(&mut self, binding: usize, layout: &str) -> String {
        let instance = if self.random.one_in(2) { self.name("b") } else { String::new() };
        let fields = self.fields(&instance, Home::Buffer);
        let order = self.random.pick(&["", ", row_major"]);
        format!(
            "layout(binding = {binding}, {layout}{order}) buffer Block{binding} {{{fields} }} \
             {instance};\n"
        )
    }

    /// Declares the members of a block.
    fn fields(&mut self, instance: &str, home: Home) -> String {
        let mut fields = String::new();
        for _ in 0..=self.random.below(3) {
            let ty = self.any_type();
            let name = self.name("f");
            let order = self.random.pick(&["", "", "layout(row_major) ", "layout(column_major) "]);
            fields += &format!(" {order}{ty} {name};");
            let name = if instance.is_empty() { name } else { format!("{instance}.{name}") };
            self.variables.push(Variable { name, ty, is_writable: true, home });
        }
        fields
    }

    fn function(&mut self) -> String {
        let name = self.name("function");
        let result = (!self.random.one_in(4)).then(|| self.any_type());
        let outer = self.variables.len();
        let mut parameters = Vec::new();
        let mut declarations = Vec::new();
        let mut start = String::new();
        for _ in 0..self.random.below(4) {
            let qualifier = self.random.pick(&["in", "in", "const in", "out", "inout", "inout"]);
            let ty = self.any_type();
            let name = self.declare("p", &ty, qualifier != "const in");
            declarations.push(format!("{qualifier} {ty} {name}"));
            // An output starts undefined.
            if qualifier == "out" {
                start += &format!("{name} = {};\n", self.constant(&ty));
            }
            parameters.push((qualifier, ty));
        }

        self.calls_left = 1;
        let body = self.body(result.as_ref(), 4, false);
        self.variables.truncate(outer);
        let result_name = result.as_ref().map_or("void".into(), Type::to_string);
        let text =
            format!("{result_name} {name}({}) {{\n{start}{body}}}\n", declarations.join(", "));
        self.functions.push(Function { name, result, parameters });
        text
    }
}
