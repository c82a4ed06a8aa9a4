//! The lists of active variables and blocks, and their text.

use std::fmt::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Client, Interner, Stage};

use super::{ReflectionOptions, active, codes};
use crate::ir::*;
use crate::{Options, link};

/// A type can stand for more variables than could ever be listed.
const MAX_VISITS: usize = 1 << 20;

// The positions of the lists. Each list of variables is followed by that of their blocks.
const UNIFORMS: usize = 0;
const BUFFER_VARIABLES: usize = 2;
const INPUTS: usize = 4;
const OUTPUTS: usize = 5;

const TITLES: [&str; 6] = [
    "Uniform",
    "Uniform block",
    "Buffer variable",
    "Buffer block",
    "Pipeline input",
    "Pipeline output",
];

/// One line of a list.
#[derive(Clone, Default)]
struct Entry {
    name: String,
    offset: Option<u64>,
    /// OpenGL's number for the type.
    code: &'static str,
    size: u64,
    /// The position of its block in the list of blocks.
    index: Option<usize>,
    binding: Option<u32>,
    /// A bit for each stage that uses it.
    stages: u32,
    members: u64,
    stride: u64,
    top_stride: u64,
}

struct Listing<'a> {
    names: &'a Interner,
    options: ReflectionOptions,
    lists: [Vec<Entry>; 6],
    positions: FxHashMap<(usize, String), usize>,
    /// The automatic bindings of the stage that is being listed.
    bindings: FxHashMap<VarId, u32>,
    visits: usize,
}

/// The part of a variable that is being listed.
#[derive(Clone)]
struct Part<'a> {
    program: &'a Program,
    list: usize,
    entry: Entry,
    ty: Type,
    arrangement: Option<Arrangement>,
    /// The members and elements that an access goes on to pick. `None` is an index that is not
    /// constant.
    path: &'a [Option<u32>],
}

/// `None` if there is too much to list.
pub fn reflect(
    programs: &[&Program],
    names: &Interner,
    options: &Options,
    shown: ReflectionOptions,
) -> Option<String> {
    let mut listing = Listing {
        names,
        options: shown,
        lists: Default::default(),
        positions: FxHashMap::default(),
        bindings: FxHashMap::default(),
        visits: 0,
    };
    let ends =
        [programs.first(), programs.last()].map(|program| program.map(|program| program.stage));
    let [first, last] =
        if shown.any_stages { ends } else { [Some(Stage::Vertex), Some(Stage::Fragment)] };

    for program in programs {
        let accesses = active::accesses(program, options);
        let live: FxHashSet<VarId> = accesses.iter().map(|&(variable, _)| variable).collect();
        let maps = options.auto_bindings && options.client != Client::None;
        listing.bindings = if maps {
            link::map_bindings(program, options, |id| live.contains(&id))
        } else {
            FxHashMap::default()
        };

        let declared = program
            .globals
            .iter()
            .filter(|&&id| active::is_always_listed(program, &program[id], shown));
        for (variable, path) in accesses.into_iter().chain(declared.map(|&id| (id, Vec::new()))) {
            match program[variable].qualifiers.storage {
                Storage::Uniform | Storage::Buffer => listing.resource(program, variable, &path),
                Storage::In if Some(program.stage) == first => {
                    listing.varying(program, &program[variable], INPUTS)
                }
                Storage::Out if Some(program.stage) == last => {
                    listing.varying(program, &program[variable], OUTPUTS)
                }
                _ => {}
            }
        }
    }

    let mut text = listing.text();
    for program in programs.iter().filter(|program| program.stage == Stage::Compute) {
        for (key, axis) in Key::LOCAL_SIZE.into_iter().zip(["X", "Y", "Z"]) {
            if let Some(size @ 2..) = program.modes.get(key) {
                _ = writeln!(text, "Local size {axis}: {size}");
            }
        }
        text.push('\n');
    }
    (listing.visits <= MAX_VISITS).then_some(text)
}

/// The variables that a value counts as, where an array of numbers is one.
fn leaves(types: &Types, ty: Type, visits: &mut usize) -> u64 {
    *visits += 1;
    let Some(id) = types.base(ty).as_struct().filter(|_| *visits <= MAX_VISITS) else { return 1 };
    let each = types[id]
        .members
        .iter()
        .map(|member| leaves(types, member.ty, visits))
        .fold(0, u64::saturating_add);
    each.saturating_mul(types.elements(ty).into())
}

impl Listing<'_> {
    /// Adds an entry, or widens the one of that name, and gives its position.
    fn add(&mut self, list: usize, entry: Entry) -> usize {
        self.visits += 1;
        let entries = &mut self.lists[list];
        let position = *self.positions.entry((list, entry.name.clone())).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(known) => {
                known.size = known.size.max(entry.size);
                known.stages |= entry.stages;
            }
            None => entries.push(entry),
        }
        position
    }

    fn start<'p>(&self, program: &'p Program, variable: &Variable, list: usize) -> Part<'p> {
        // An instance of a block is listed under the name of the block.
        let block = program.block_of(variable).and_then(|block| program.types[block].name);
        let name = variable
            .name
            .map(|own| self.names.text(block.unwrap_or(own)))
            .unwrap_or_default()
            .into();
        let binding = variable.qualifiers.layout.get(Key::Binding);
        let stages = 1 << program.stage as u32;
        let entry = Entry { name, binding, stages, ..Entry::default() };
        Part { program, list, entry, ty: variable.ty, arrangement: None, path: &[] }
    }

    fn varying(&mut self, program: &Program, variable: &Variable, list: usize) {
        let mut part = self.start(program, variable, list);
        part.entry.offset = Some(0);
        part.entry.index = Some(0);
        if self.options.unwrap_blocks {
            part.ty = program.block_of(variable).map_or(part.ty, Type::structure);
            return self.expand(part);
        }
        let code = codes::of(&program.types.name(program.types.base(part.ty), self.names));
        let size = program.types.dimensions(part.ty).next().map_or(1, Size::default_value).into();
        self.add(list, Entry { code, size, ..part.entry });
    }

    fn resource(&mut self, program: &Program, id: VarId, path: &[Option<u32>]) {
        let variable = &program[id];
        let list =
            if self.options.separate_buffers && variable.qualifiers.storage == Storage::Buffer {
                BUFFER_VARIABLES
            } else {
                UNIFORMS
            };
        let mut part = Part { path, ..self.start(program, variable, list) };
        part.entry.binding = self.bindings.get(&id).copied().or(part.entry.binding);

        let Some(block) = program.block_of(variable) else {
            return self.expand(part);
        };
        let types = &program.types;
        let name = program.types[block].name.map_or("", |name| self.names.text(name));
        part.ty = Type::structure(block);
        part.arrangement = Arrangement::of_block(&variable.qualifiers);

        let placed = part
            .arrangement
            .into_iter()
            .flat_map(|arrangement| program.measures.members(types, block, arrangement));
        let size =
            placed.map(|(offset, extent)| offset.saturating_add(extent.size)).max().unwrap_or(0);
        let members = leaves(types, part.ty, &mut self.visits);

        // Each element of an array of blocks is a block of its own.
        let mut first = None;
        for element in 0..types.elements(variable.ty).min(MAX_VISITS as u32) {
            let name =
                if variable.ty.is_array() { format!("{name}[{element}]") } else { name.into() };
            let position = self.add(
                list + 1,
                Entry { name, code: "ffffffff", size, members, ..part.entry.clone() },
            );
            self.lists[list + 1][position].index = Some(position);
            first.get_or_insert(position);
        }

        part.entry.offset = Some(0);
        part.entry.index = first;
        part.entry.binding = None;
        part.path = path
            .get((types.summary(variable.ty).depth - types[block].summary.depth) as usize..)
            .unwrap_or_default();
        if self.options.all_members {
            self.expand(Part {
                path: &[],
                entry: Entry { stages: 0, ..part.entry.clone() },
                ..part
            });
        }
        self.expand(part);
    }

    /// Lists the variables in a part: the one that its path picks, or else all of them.
    fn expand(&mut self, part: Part<'_>) {
        let Part { program, ty, arrangement, .. } = part;
        let types = &program.types;
        let picked = part.path.first().copied().flatten();
        let inner = |name: String, offset: u64, ty: Type, arrangement| {
            let offset = part.entry.offset.map(|start| start.saturating_add(offset));
            Part {
                entry: Entry { name, offset, ..part.entry.clone() },
                ty,
                arrangement,
                path: part.path.get(1..).unwrap_or_default(),
                ..part
            }
        };

        self.visits += 1;
        if self.visits > MAX_VISITS {
            return;
        }
        if let Some(id) = ty.as_struct() {
            let offsets: Vec<u64> = arrangement
                .into_iter()
                .flat_map(|arrangement| program.measures.members(types, id, arrangement))
                .map(|(offset, _)| offset)
                .collect();
            for (index, member) in types[id]
                .members
                .iter()
                .enumerate()
                .filter(|&(index, _)| picked.is_none_or(|picked| picked as usize == index))
            {
                let dot = if part.entry.name.is_empty() { "" } else { "." };
                let name = [&part.entry.name, dot, self.names.text(member.name)].concat();
                self.expand(inner(
                    name,
                    offsets.get(index).copied().unwrap_or(0),
                    member.ty,
                    arrangement.map(|arrangement| arrangement.of_member(member)),
                ));
            }
            return;
        }

        let mut entry = Entry { size: 1, ..part.entry.clone() };
        let mut leaf = ty;
        if let Some((element, size)) = types.as_array(ty) {
            let plain = Arrangement { packing: Packing::Std430, ..FEEDBACK };
            let is_opaque = types.contents(ty).has(Contents::OPAQUE);
            let stride = if is_opaque {
                4
            } else {
                program.measures.extent(types, ty, arrangement.unwrap_or(plain)).stride
            };
            entry.top_stride = if entry.top_stride == 0 { stride } else { entry.top_stride };

            // An array of numbers is one variable, but each element of any other array is listed.
            if element.is_aggregate() {
                let elements = picked
                    .map_or(0..size.default_value().clamp(1, MAX_VISITS as u32), |index| {
                        index..index.saturating_add(1)
                    });
                for index in elements {
                    let mut element = inner(
                        format!("{}[{index}]", entry.name),
                        stride.saturating_mul(index.into()),
                        element,
                        arrangement,
                    );
                    element.entry.top_stride = entry.top_stride;
                    self.expand(element);
                    if self.visits > MAX_VISITS {
                        break;
                    }
                }
                return;
            }

            entry.name += if self.options.array_suffix { "[0]" } else { "" };
            entry.size =
                picked.map_or(size.default_value(), |index| index.saturating_add(1)).into();
            entry.stride = stride;
            leaf = element;
        }
        entry.code = codes::of(&types.name(leaf, self.names));
        self.add(part.list, entry);
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for (title, entries) in TITLES.iter().zip(&self.lists) {
            let _ = writeln!(text, "{title} reflection:");
            for entry in entries {
                _ = writeln!(text, "{entry}");
            }
            text.push('\n');
        }
        text
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, code, size, stages, .. } = self;
        let or_minus_one = |number: Option<u64>| number.map_or(-1, i128::from);
        let offset = or_minus_one(self.offset);
        let index = or_minus_one(self.index.map(|index| index as u64));
        let binding = or_minus_one(self.binding.map(u64::from));
        write!(out, "{name}: offset {offset}, type {code}, size {size}, index {index}, ")?;
        write!(out, "binding {binding}, stages {stages}")?;

        let optional = [
            ("numMembers", self.members),
            ("arrayStride", self.stride),
            ("topLevelArrayStride", self.top_stride),
        ];
        for (label, value) in optional {
            if value != 0 {
                write!(out, ", {label} {value}")?;
            }
        }
        Ok(())
    }
}
