//! Built-in variables, blocks and constants (GLSL §7), each made when a shader first names it.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_spirv::BuiltIn;
use spirant_syntax::ast::Name;
use spirant_syntax::{Span, Stage};

use super::Checker;
use super::scope::Binding;
use crate::builtins::{
    self, At, Base, BlockRow, ConstantRow, Dialect, Limit, Meaning, Pattern, Shape, Special,
    StructRow, Value, VariableRow,
};
use crate::gather::Gather;
use crate::ir::*;

impl Checker<'_> {
    /// The type of a pattern that has nothing to fill in.
    pub(super) fn fixed_type(&mut self, pattern: Pattern) -> Type {
        let element = match (pattern.base, pattern.shape) {
            (Base::Scalar(scalar), Shape::Fixed(columns, rows)) => {
                Type::numeric(scalar, columns.into(), rows.into())
            }
            (Base::Struct(row), _) => self.built_in_struct(row),
            (Base::Exact(ty), _) => ty,
            _ => Type::ERROR,
        };
        self.with_extent(element, pattern.extent)
    }

    #[inline]
    pub(super) fn with_extent(&mut self, element: Type, extent: builtins::Extent) -> Type {
        let size = match extent {
            builtins::Extent::None => return element,
            builtins::Extent::Any => Size::Unsized,
            builtins::Extent::Fixed(size) => Size::Literal(size.into()),
            builtins::Extent::Limit(limit) => Size::Literal(self.limit(limit).max(1) as u32),
        };
        self.program.types.array(element, size)
    }

    pub(super) fn built_in_struct(&mut self, row: At<StructRow>) -> Type {
        let name = self.names.intern(row.name.get());
        if let Some(&(_, ty)) =
            self.linkage.built_in_structs.iter().find(|&&(known, _)| known == name)
        {
            return ty;
        }

        let id = self.program.types.add_struct(Some(name));
        for field in row.fields.get() {
            let name = self.names.intern(field.name.get());
            let ty = self.fixed_type(field.ty);
            let qualifiers = Qualifiers { precision: Precision::High, ..Qualifiers::default() };
            self.program.types[id].push(Member::new(name, ty, qualifiers, Span::NONE));
        }
        self.program.types.summarize(id);
        self.linkage.built_in_structs.push((name, Type::structure(id)));
        Type::structure(id)
    }

    fn built_in_qualifiers(&self, row: &VariableRow, storage: Storage) -> Qualifiers {
        let mut flags = row.flags;
        if self.stage() != Stage::Fragment {
            flags = flags.without(Flags::FLAT);
        }

        // Only in these stages can an invocation move between subgroups.
        if !matches!(
            self.stage(),
            Stage::RayGeneration
                | Stage::Intersection
                | Stage::ClosestHit
                | Stage::Miss
                | Stage::Callable
        ) {
            flags = flags.without(Flags::VOLATILE);
        }

        // Reporting a hit shortens the ray.
        if row.built_in == Some(BuiltIn::RayTmaxKHR) && self.stage() == Stage::Intersection {
            flags = flags.with(Flags::VOLATILE);
        }
        if storage == Storage::Out && self.program.pragmas.invariant_all {
            flags = flags.with(Flags::INVARIANT);
        }

        // As in glslang, desktop GLSL keeps a row's low precision only for a built-in of an
        // extension, and `gl_FragColor` and its like take the default precision for Vulkan.
        let is_relaxed =
            row.precision != Precision::None && (self.is_es() || row.needs.get().len() == 1);
        let precision = if is_relaxed {
            row.precision
        } else if row.built_in.is_none() && self.is_vulkan() {
            self.scopes.default_precision(Type::FLOAT).unwrap_or(Precision::High)
        } else {
            Precision::High
        };
        Qualifiers { storage, flags, precision, ..Qualifiers::default() }
    }

    /// What a name stands for if it is a built-in variable or a member of the nameless block.
    pub(super) fn built_in_variable(&mut self, mut name: Name) -> Option<Binding> {
        // GL_EXT_vulkan_glsl_relaxed keeps OpenGL's names.
        if self.dialect.is_relaxed && self.stage() == Stage::Vertex {
            let alias = match self.text(name.symbol) {
                "gl_VertexID" => Some("gl_VertexIndex"),
                text => text.starts_with("gl_InstanceID").then_some("gl_InstanceIndex"),
            };
            name.symbol = alias.map_or(name.symbol, |alias| self.names.intern(alias));
        }

        let rows = self.predefined(name.symbol);
        let has_nameless_block =
            matches!(self.stage(), Stage::Vertex | Stage::TessEvaluation | Stage::Geometry);
        let (row, meaning, _) = self.best_row(rows, |meaning| match meaning {
            Meaning::Variable(_) | Meaning::Block(_) => Some(meaning),
            Meaning::Member(row) if has_nameless_block && !row.arrayed_only => Some(meaning),
            _ => None,
        })?;
        if !self.require_name(row.gate, name) {
            return Some(Binding::Poison);
        }

        Some(match meaning {
            Meaning::Variable(row) => Binding::Variable(self.instantiate(name, row)),
            Meaning::Block(row) => Binding::Variable(self.built_in_block(row)),
            _ => {
                let nameless = At::<BlockRow>::all().find(|row| row.instance.get().is_empty())?;
                let id = self.built_in_block(nameless);
                let block = self.program.block_of(&self.program[id])?;
                match self.program.types[block].position(name.symbol) {
                    Some(position) => Binding::Member(id, position as u32),
                    None => self.left_out(name),
                }
            }
        })
    }

    /// The same, for a name in an expression.
    pub(super) fn used_built_in(&mut self, name: Name) -> Option<Binding> {
        let binding = self.built_in_variable(name)?;
        // Vulkan, VUID-Layer-Layer-04272 and VUID-ViewportIndex-ViewportIndex-04404.
        if let (Binding::Variable(id), Stage::TessControl, true) =
            (binding, self.stage(), self.is_vulkan())
            && let Some(BuiltIn::Layer | BuiltIn::ViewportIndex) = self.program[id].spirv_built_in()
        {
            impossible!(
                self,
                name.span,
                "for Vulkan, a tessellation control shader has no `{}`",
                self.text(name.symbol)
            );
        }
        Some(binding)
    }

    #[cold]
    fn left_out(&mut self, name: Name) -> Binding {
        error!(
            self,
            UndeclaredName,
            name.span,
            "`{}` was left out when its block was redeclared",
            self.text(name.symbol)
        );
        Binding::Poison
    }

    fn instantiate(&mut self, name: Name, row: At<VariableRow>) -> VarId {
        if let Some(&(_, id)) =
            self.linkage.built_ins.iter().find(|&&(known, _)| known == name.symbol)
        {
            return id;
        }

        let ty = self.fixed_type(row.ty);
        let qualifiers = self.built_in_qualifiers(&row, row.storage);
        let id = self.add_variable(Variable {
            built_in: Some(row),
            ..Variable::new(Some(name.symbol), ty, qualifiers, Scope::Global, Span::NONE)
        });
        self.linkage.built_ins.push((name.symbol, id));
        self.program.globals.push(id);
        self.fit_to_stage(id, name.span);
        id
    }

    pub(super) fn built_in_block(&mut self, row: At<BlockRow>) -> VarId {
        if let Some(&(_, id)) =
            self.linkage.built_in_blocks.iter().find(|&&(known, _)| known == row)
        {
            return id;
        }

        let instance = Some(row.instance.get())
            .filter(|name| !name.is_empty())
            .map(|name| self.names.intern(name));
        let flags = if row.per_primitive { Flags::PER_PRIMITIVE } else { Flags::NONE };
        let qualifiers = Qualifiers { storage: row.storage, flags, ..Qualifiers::default() };
        let block = self.program.types.add_struct(Some(self.names.intern(row.name.get())));

        // A member whose extension is enabled further down must have its place already.
        let mut dialect = Dialect { ..self.dialect };
        let later = self.file.extensions[self.directives_applied..].iter();
        for extension in
            later.filter_map(|directive| builtins::Extension::find(self.text(directive.name)))
        {
            dialect.extensions.set(extension, true);
        }

        let belongs = |member: &At<VariableRow>| {
            member.group == row.group
                && (instance.is_some() || !member.arrayed_only)
                && (row.storage == Storage::Out || !member.outputs_only)
        };
        for member in
            row.members.each().filter(|member| belongs(member) && dialect.allows(member.gate))
        {
            let name = self.names.intern(member.name.get());
            let mut ty = self.fixed_type(member.ty);
            let mut qualifiers = self.built_in_qualifiers(&member, row.storage);
            qualifiers.flags = qualifiers.flags.with(flags);
            if member.flags.has(Flags::PER_VIEW) {
                ty = self.with_extent(ty, builtins::Extent::Limit(Limit::MaxMeshViewCountNV));
            }
            let plain = Member::new(name, ty, qualifiers, Span::NONE);
            self.program.types[block].push(Member { built_in: Some(member), ..plain });
        }

        self.program.types[block].block = Some(qualifiers.clone());
        self.program.types.summarize(block);
        let extent =
            if instance.is_some() { builtins::Extent::Any } else { builtins::Extent::None };
        let ty = self.with_extent(Type::structure(block), extent);
        let id =
            self.add_variable(Variable::new(instance, ty, qualifiers, Scope::Global, Span::NONE));
        self.linkage.built_in_blocks.push((row, id));
        self.program.globals.push(id);
        self.fit_to_stage(id, Span::NONE);
        id
    }

    pub(super) fn built_in_constant(&mut self, name: Name) -> Option<ExprId> {
        let rows = self.predefined(name.symbol);
        let (row, meaning, _) = self.best_row(rows, |meaning| {
            matches!(meaning, Meaning::Constant(_) | Meaning::Special(_)).then_some(meaning)
        })?;
        // That flag is the extension's only constant.
        self.program.has_micromap_flag |=
            row.gate.get().extensions.get().contains(&builtins::Extension::EXT_opacity_micromap);

        Some(match meaning {
            _ if !self.require_name(row.gate, name) => ExprId::NONE,
            Meaning::Constant(row) => self.constant_of_row(&row),
            Meaning::Special(Special::WorkgroupSize) => self.workgroup_size(name.span),
            _ => self.program.opacity_micromap.unwrap_or_else(|| self.scalar(Type::BOOL, 0)),
        })
    }

    fn constant_of_row(&mut self, row: &ConstantRow) -> ExprId {
        let number = |value: &Value| match *value {
            Value::Number(number) => number,
            Value::Limit(limit) => self.limit(limit),
        };
        let values: SmallVec<[u64; 4]> =
            row.values.get().iter().map(|value| u64::from(number(value) as u32)).gather();
        let ty = self.fixed_type(row.ty);
        self.constant(ty, &values)
    }

    /// GLSL §7.1.6: `gl_WorkGroupSize` is a constant, which the layout may specialize.
    fn workgroup_size(&mut self, span: Span) -> ExprId {
        if !self.has_workgroup_size() {
            return invalid!(
                self,
                MissingLayout,
                span,
                "`gl_WorkGroupSize` cannot be used before `local_size_x`, `y` or `z` is declared"
            );
        }

        if let Some(size) = self.program.workgroup_size {
            return size;
        }

        let parts = [0, 1, 2].map(|axis| {
            let size = self.program.modes.get(Key::LOCAL_SIZE[axis]).unwrap_or(1);
            let default = self.scalar(Type::UINT, size.into());
            let constant_id = self.program.modes.get(Key::LOCAL_SIZE_ID[axis]);
            constant_id.map_or(default, |id| self.specialization_constant(id, default))
        });
        let size = self.composite(Type::vector(ScalarType::U32, 3), &parts, span);
        *self.program.workgroup_size.insert(size)
    }

    fn has_workgroup_size(&self) -> bool {
        self.program.modes.has_any(&Key::LOCAL_SIZE)
            || self.program.modes.has_any(&Key::LOCAL_SIZE_ID)
    }

    /// Makes sure that the program has the size of its workgroup as an expression.
    pub(super) fn finish_workgroup_size(&mut self) {
        if self.has_workgroup_size() {
            self.workgroup_size(Span::NONE);
        }
    }

    /// A specialization constant that has no name.
    pub(super) fn specialization_constant(&mut self, constant_id: u32, default: ExprId) -> ExprId {
        let id = self.specialization_variable(constant_id, default);
        self.program[id].value.unwrap_or(default)
    }

    pub(super) fn specialization_variable(&mut self, constant_id: u32, default: ExprId) -> VarId {
        let mut variable = Variable::new(
            None,
            self.ty(default),
            Qualifiers::of(Storage::Const),
            Scope::Global,
            Span::NONE,
        );
        variable.qualifiers.layout.set(Key::ConstantId, constant_id);
        variable.value = Some(default);
        let id = self.add_variable(variable);
        self.specialize(id);
        id
    }
}
