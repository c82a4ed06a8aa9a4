//! Lists the globals that the stages use.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Client, Stage};

use super::members::{Part, count_variables};
use super::{ActiveResource, ActiveResources, Lists, MAX_VISITS, ReflectionOptions, ResourceList};
use crate::Options;
use crate::ir::*;
use crate::link::{self, Side};

/// `stages` are in order. It gives `None` if there is too much to list.
pub fn reflect(
    stages: &[(Side<'_>, &Options)],
    shown: ReflectionOptions,
) -> Option<ActiveResources> {
    let mut lists = Lists { options: shown, ..Lists::default() };
    let ends = [stages.first(), stages.last()].map(|end| end.map(|(side, _)| side.program.stage));
    let [first, last] =
        if shown.any_stages { ends } else { [Some(Stage::Vertex), Some(Stage::Fragment)] };

    for &(side, options) in stages {
        lists.blocks.clear();
        let program = side.program;
        let accesses = link::accesses(program, options);
        let bindings = if options.auto_bindings && options.client != Client::None {
            let live: FxHashSet<VarId> = accesses.iter().map(|&(variable, _)| variable).collect();
            link::map_bindings(program, &[], options, |id| live.contains(&id))
        } else {
            FxHashMap::default()
        };

        let declared =
            program.globals.iter().filter(|&&id| is_always_listed(program, &program[id], shown));
        for (id, path) in accesses.into_iter().chain(declared.map(|&id| (id, Vec::new()))) {
            let variable = &program[id];
            match variable.qualifiers.storage {
                Storage::Uniform | Storage::Buffer => {
                    lists.add_resource(side, id, bindings.get(&id).copied(), &path)
                }
                Storage::In if Some(program.stage) == first => {
                    lists.add_varying(side, variable, ResourceList::Inputs)
                }
                Storage::Out if Some(program.stage) == last => {
                    lists.add_varying(side, variable, ResourceList::Outputs)
                }
                _ => {}
            }
        }

        if program.stage == Stage::Compute {
            let sizes = Key::LOCAL_SIZE.map(|key| program.modes.get(key).unwrap_or(1));
            lists.found.local_size = Some(sizes);
            let rates = [Key::TileRateX, Key::TileRateY, Key::TileRateZ];
            lists.found.tile_shading_rate = rates.map(|key| program.modes.get(key).unwrap_or(0));
        }
    }
    (lists.visits <= MAX_VISITS).then_some(lists.found)
}

/// Whether the options list a global whole, even if nothing uses it.
fn is_always_listed(program: &Program, variable: &Variable, options: ReflectionOptions) -> bool {
    // OpenGL 4.6 §7.3.1: all members of a `shared` or `std140` block are active.
    let has_fixed_layout = || {
        let packing = variable.qualifiers.layout.packing();
        program.block_of(variable).is_some()
            && matches!(packing, Some(Packing::Shared | Packing::Std140))
    };
    match variable.qualifiers.storage {
        Storage::In | Storage::Out => options.all_inputs_and_outputs,
        Storage::Uniform => options.fixed_uniform_blocks && has_fixed_layout(),
        Storage::Buffer => options.fixed_storage_blocks && has_fixed_layout(),
        _ => false,
    }
}

/// A global as a whole.
fn whole<'a>(side: Side<'a>, variable: &Variable, list: ResourceList) -> Part<'a> {
    let Side { program, names } = side;
    // An instance of a block is listed under the name of the block.
    let block = program.block_of(variable).and_then(|block| program.types[block].name);
    let name = variable.name.map_or("", |own| names.text(block.unwrap_or(own)));

    let Qualifiers { layout, flags, .. } = &variable.qualifiers;
    let entry = ActiveResource {
        name: name.into(),
        stages: 1 << program.stage as u32,
        binding: layout.get(Key::Binding),
        set: layout.get(Key::Set),
        location: layout.get(Key::Location),
        kind: link::kind_of(program, variable)
            .filter(|_| variable.qualifiers.storage.is_resource()),
        is_read_only: flags.has(Flags::READ_ONLY),
        is_write_only: flags.has(Flags::WRITE_ONLY),
        is_push_constant: layout.has(Key::PushConstant),
        ..ActiveResource::default()
    };
    Part::new(side, list, entry, variable.ty)
}

impl Lists {
    fn add_varying(&mut self, side: Side<'_>, variable: &Variable, list: ResourceList) {
        let mut part = whole(side, variable, list);
        part.entry.offset = Some(0);
        part.entry.block = Some(0);
        if self.options.unwrap_blocks {
            part.ty = side.program.block_of(variable).map_or(part.ty, Type::structure);
            return self.expand(part);
        }
        let types = &side.program.types;
        let gl_type = super::codes::of(&types.name(types.base(part.ty), side.names));
        let size = types.dimensions(part.ty).next().map_or(1, Size::default_value).into();
        self.add(list, ActiveResource { gl_type, size, ..part.entry });
    }

    fn add_resource(
        &mut self,
        side: Side<'_>,
        id: VarId,
        mapped_binding: Option<u32>,
        path: &[Option<u32>],
    ) {
        let variable = &side.program[id];
        let is_buffer = variable.qualifiers.storage == Storage::Buffer;
        let [list, blocks] = if is_buffer && self.options.separate_buffers {
            [ResourceList::BufferVariables, ResourceList::BufferBlocks]
        } else {
            [ResourceList::Uniforms, ResourceList::UniformBlocks]
        };
        let mut part = Part { path, ..whole(side, variable, list) };
        part.entry.binding = mapped_binding.or(part.entry.binding);

        let Some(block) = side.program.block_of(variable) else { return self.expand(part) };
        let types = &side.program.types;
        part.ty = Type::structure(block);
        part.arrangement = Arrangement::of_block(&variable.qualifiers);
        part.drops_indices = self.options.drop_indices;
        part.is_first_only = is_buffer && self.options.first_elements_of_buffers;

        // What concerns the whole block is done at its first use.
        let known = self.blocks.get(&id).copied();
        let position = known.unwrap_or_else(|| self.add_blocks(blocks, variable, block, &part));
        self.blocks.insert(id, position);

        // The members have none of the block's own qualifiers.
        part.entry = ActiveResource {
            block: position,
            offset: Some(0),
            name: part.entry.name,
            stages: part.entry.stages,
            ..ActiveResource::default()
        };
        let dimensions = types.summary(variable.ty).depth - types[block].summary.depth;
        part.path = path.get(dimensions as usize..).unwrap_or_default();
        if self.options.all_members && known.is_none() {
            let entry = ActiveResource { stages: 0, ..part.entry.clone() };
            self.expand(Part { path: &[], entry, ..part });
        }
        self.expand(part);
    }

    /// Lists a block, or each element of an array of them, and gives the position of the first.
    fn add_blocks(
        &mut self,
        list: ResourceList,
        variable: &Variable,
        block: StructId,
        part: &Part<'_>,
    ) -> Option<usize> {
        let Program { types, measures, .. } = part.side.program;
        let name = types[block].name.map_or("", |name| part.side.names.text(name));
        let arrangements = part.arrangement.into_iter();
        let placed =
            arrangements.flat_map(|arrangement| measures.members(types, block, arrangement));
        let ends = placed.map(|(offset, extent)| offset.saturating_add(extent.size));
        let size = ends.max().unwrap_or(0);

        let mut members = 0u64;
        for member in &types[block].members {
            let counted = if part.is_first_only { types.base(member.ty) } else { member.ty };
            members = members.saturating_add(count_variables(types, counted, &mut self.visits));
        }

        let mut first = None;
        for element in 0..types.elements(variable.ty).min(MAX_VISITS as u32) {
            let name =
                if variable.ty.is_array() { format!("{name}[{element}]") } else { name.into() };
            let entry = ActiveResource { name, gl_type: !0, size, members, ..part.entry.clone() };
            let position = self.add(list, entry);
            self.found.lists[list as usize][position].block = Some(position);
            first.get_or_insert(position);
        }
        first
    }
}
