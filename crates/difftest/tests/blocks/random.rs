//! A random block, a value for each number in it, and a shader that looks for them.

use fastrand::Rng;

/// What the shader writes for a value that it finds.
pub const FOUND: u32 = 1;
/// Few enough that each value differs from the others even in 8 bits.
const MAX_VALUES: usize = 120;

const HEADER: &str = "#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { int data; };
layout(binding = 1) buffer Verdicts { uint verdicts[]; };
";

/// The name of each scalar, and what its vectors start with. The last three have matrices.
const SCALARS: [(&str, &str); 13] = [
    ("Node", ""),
    ("bool", "b"),
    ("int8_t", "i8"),
    ("uint8_t", "u8"),
    ("int16_t", "i16"),
    ("uint16_t", "u16"),
    ("int", "i"),
    ("uint", "u"),
    ("int64_t", "i64"),
    ("uint64_t", "u64"),
    ("float16_t", "f16"),
    ("float", ""),
    ("double", "d"),
];
const LAYOUTS: [&str; 3] = ["std140", "std430", "scalar"];

#[derive(Clone, Copy)]
enum Base {
    /// A scalar of [`SCALARS`] with 1 to 4 components.
    Vector(usize, usize),
    /// The same, with columns and rows.
    Matrix(usize, usize, usize),
    Structure(usize),
}

#[derive(Clone)]
struct Member {
    name: String,
    base: Base,
    lengths: Vec<usize>,
}

/// From a block to one of its numbers, in the order of memory: a row comes before its column if
/// the matrix is stored by rows.
#[derive(Clone)]
pub enum Step {
    Member(String),
    /// An index and the length.
    Index(usize, usize),
}

pub struct Value {
    /// Its expression in the shader.
    pub place: String,
    pub steps: Vec<Step>,
    /// A literal that Rust, C and C++ all read. A `float16_t` is its bits.
    pub literal: String,
    /// How the shader tests it.
    condition: String,
}

pub struct Block {
    pub source: String,
    pub values: Vec<Value>,
    /// Whether it is behind a buffer reference, and not bound.
    pub is_referenced: bool,
}

/// The name of the runtime array that may end a block.
pub const TAIL: &str = "tail";

struct Generator {
    rng: Rng,
    structures: Vec<Vec<Member>>,
    values: Vec<Value>,
}

impl Block {
    pub fn new(seed: u64) -> Block {
        let mut rng = Rng::with_seed(seed);
        loop {
            let block = Generator { rng: rng.fork(), structures: vec![], values: vec![] }.block();
            if block.values.len() <= MAX_VALUES {
                return block;
            }
        }
    }
}

impl Generator {
    fn block(mut self) -> Block {
        let mut source = String::from(HEADER);
        for index in 0..self.rng.usize(0..4) {
            let members = self.members(3);
            let text: String = members.iter().map(|member| member.declaration(false)).collect();
            source += &format!("struct S{index} {{{text} }};\n");
            self.structures.push(members);
        }

        let mut members = self.members(6);
        let has_tail = self.rng.u8(..3) == 0;
        if let Some(last) = members.last_mut().filter(|_| has_tail) {
            last.name = TAIL.into();
            last.lengths.insert(0, self.rng.usize(1..4));
        }

        let mut body = String::new();
        for member in &members {
            let is_row_major = self.rng.bool();
            let order = if is_row_major { "row_major" } else { "column_major" };
            let align = if self.rng.u8(..12) == 0 { ", align = 32" } else { "" };
            let declaration = member.declaration(member.name == TAIL);
            body += &format!("  layout({order}{align}){declaration}\n");
            self.visit_member(member, "block", &[], is_row_major);
        }

        // The same members under another layout must not disturb the block's own types.
        let [layout, other] = [(); 2].map(|()| LAYOUTS[self.rng.usize(..LAYOUTS.len())]);
        if self.rng.u8(..4) == 0 {
            source += &format!("layout({other}, binding = 2) buffer Other {{\n{body}}} other;\n");
        }
        let is_referenced = self.rng.u8(..4) == 0;
        source += &if is_referenced {
            let pointer = "layout(push_constant) uniform Push { Block block; };";
            format!("layout({layout}, buffer_reference) buffer Block {{\n{body}}};\n{pointer}\n")
        } else {
            format!("layout({layout}, binding = 0) buffer Block {{\n{body}}} block;\n")
        };

        source += "void main() {\n";
        for (index, value) in self.values.iter().enumerate() {
            source += &format!("  verdicts[{index}] = {} ? {FOUND} : 2;\n", value.condition);
        }
        Block { source: source + "}\n", values: self.values, is_referenced }
    }

    fn members(&mut self, most: usize) -> Vec<Member> {
        (0..self.rng.usize(1..=most)).map(|index| self.member(index)).collect()
    }

    fn member(&mut self, index: usize) -> Member {
        let rng = &mut self.rng;
        let base = match rng.u8(..10) {
            0..3 if !self.structures.is_empty() => {
                Base::Structure(rng.usize(..self.structures.len()))
            }
            3 | 4 => Base::Matrix(rng.usize(10..13), rng.usize(2..5), rng.usize(2..5)),
            5..8 => Base::Vector(rng.usize(1..SCALARS.len()), rng.usize(2..5)),
            _ => Base::Vector(rng.usize(..SCALARS.len()), 1),
        };
        let dimensions = [0, 0, 0, 0, 1, 1, 2][rng.usize(..7)];
        let lengths = (0..dimensions).map(|_| rng.usize(1..4)).collect();
        Member { name: format!("m{index}"), base, lengths }
    }

    fn visit_member(&mut self, member: &Member, place: &str, steps: &[Step], by_rows: bool) {
        let steps = [steps, &[Step::Member(member.name.clone())]].concat();
        let place = format!("{place}.{}", member.name);
        self.visit(member.base, &member.lengths, &place, &steps, by_rows);
    }

    fn visit(&mut self, base: Base, lengths: &[usize], place: &str, steps: &[Step], by_rows: bool) {
        if self.values.len() > MAX_VALUES {
            return;
        }
        let with = |more: &[Step]| [steps, more].concat();
        match (lengths, base) {
            ([length, inner @ ..], _) => {
                for index in 0..*length {
                    let steps = with(&[Step::Index(index, *length)]);
                    self.visit(base, inner, &format!("{place}[{index}]"), &steps, by_rows);
                }
            }
            ([], Base::Vector(scalar, 1)) => self.add(scalar, place.into(), steps.into()),
            ([], Base::Vector(scalar, count)) => {
                self.visit(Base::Vector(scalar, 1), &[count], place, steps, by_rows);
            }
            ([], Base::Matrix(scalar, columns, rows)) => {
                for (column, row) in (0..columns * rows).map(|cell| (cell / rows, cell % rows)) {
                    let mut indices = [Step::Index(column, columns), Step::Index(row, rows)];
                    indices.rotate_left(by_rows.into());
                    self.add(scalar, format!("{place}[{column}][{row}]"), with(&indices));
                }
            }
            ([], Base::Structure(index)) => {
                for member in self.structures[index].clone() {
                    self.visit_member(&member, place, steps, by_rows);
                }
            }
        }
    }

    /// Each byte of an integer is set, and a signed one is negative.
    fn add(&mut self, scalar: usize, place: String, steps: Vec<Step>) {
        let number = self.values.len() as i64 % 127 + 1;
        let in_bytes = |count: u32| number * (0x0101_0101_0101_0101 >> (64 - 8 * count));
        let (name, _) = SCALARS[scalar];
        let literal = match name {
            "bool" => "1".into(),
            "int8_t" => (-in_bytes(1)).to_string(),
            "int16_t" => (-in_bytes(2)).to_string(),
            "int" => (-in_bytes(4)).to_string(),
            "int64_t" => (-in_bytes(8)).to_string(),
            "uint8_t" => (number + 128).to_string(),
            "uint16_t" => in_bytes(2).to_string(),
            "uint" => in_bytes(4).to_string(),
            "uint64_t" | "Node" => in_bytes(8).to_string(),
            // From 1024 to 2047, the mantissa counts whole numbers.
            "float16_t" => (0x6400 + number).to_string(),
            _ => format!("{number}.625"),
        };
        let condition = match name {
            "bool" => place.clone(),
            "float16_t" => format!("float({place}) == {}.0", 1024 + number),
            "float" | "double" => format!("{place} == {literal}"),
            "Node" => format!("uint64_t({place}) == {literal}ul"),
            _ => format!("int64_t({place}) == {literal}l"),
        };
        self.values.push(Value { place, steps, literal, condition });
    }
}

impl Member {
    fn declaration(&self, is_unsized: bool) -> String {
        let ty = match self.base {
            Base::Vector(scalar, 1) => SCALARS[scalar].0.into(),
            Base::Vector(scalar, count) => format!("{}vec{count}", SCALARS[scalar].1),
            Base::Matrix(scalar, columns, rows) => {
                format!("{}mat{columns}x{rows}", SCALARS[scalar].1)
            }
            Base::Structure(index) => format!("S{index}"),
        };
        let sized = self.lengths[is_unsized.into()..].iter();
        let lengths: String = sized.map(|length| format!("[{length}]")).collect();
        format!(" {ty} {}{}{lengths};", self.name, if is_unsized { "[]" } else { "" })
    }
}
