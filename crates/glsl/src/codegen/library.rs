//! What a file that is compiled on its own tells the linker. [`spirant_spirv::file_facts`] has the
//! form.

use super::declared::Binding;
use rustc_hash::FxHashSet;
use spirant_spirv::file_facts::{
    self, Declaration, Dialect, Fact, FileFact, LOCAL_SIZE_IDS, LOCAL_SIZES,
};
use spirant_spirv::{
    Decoration, ExecutionModel, FunctionControl, Id, LinkageType, Op, StorageClass,
};

use super::modes::{ModeUse, Reason};
use super::{Generator, Ids};
use crate::DebugInfo;
use crate::debug::Mark;
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    /// Writes the function that gives the file's globals the values which are not constant, if
    /// there are any.
    #[cold]
    pub(super) fn initializer_function(&mut self) {
        let Some(&(first, _)) = self.program.global_initializers.first() else { return };
        let void = self.ty(Type::VOID);
        let ty = self.module.intern(Op::TypeFunction, None, void);
        let id = self.module.id();
        let label = self.module.id();
        if self.options.debug_info != DebugInfo::None {
            let Variable { name, span, .. } = self.program[first];
            self.module.functions.mark(Mark::declaration(id, name, span));
        }

        // The linker looks for the call, to put those of the other files before and after it.
        self.module.functions.function(void, id, FunctionControl::DontInline, ty);
        self.module.names.name(id, "initialize_globals");
        self.function.start(label, false);
        self.initialize_globals();
        self.function.terminate(Op::Return, &[]);
        self.function.finish(label, &mut self.module.functions);
        self.declared.initializer = Some(id);
    }

    /// What the entry point starts with.
    pub(super) fn start_invocation(&mut self) {
        self.restate_initializers();
        match self.declared.initializer {
            Some(function) => {
                _ = self.plain(|this| this.typed(Op::FunctionCall, Type::VOID, &[function]))
            }
            None => self.initialize_globals(),
        }
    }

    fn initialize_globals(&mut self) {
        for &(variable, value) in &self.program.global_initializers {
            self.initialize(variable, value);
        }
    }

    /// Exports a symbol for each fact that the linker needs and the module does not show.
    #[cold]
    pub(super) fn state_facts(&mut self, model: ExecutionModel, modes: &[ModeUse]) {
        let dialect = Dialect {
            is_es: self.program.version.is_es(),
            is_opengl: !self.is_vulkan(),
            maps_bindings: self.options.auto_bindings,
        };
        let mut facts = vec![(self.carrier(None), Fact::File(dialect))];

        for ModeUse { mode, literals, constants, reason } in
            modes.iter().filter(|used| used.reason != Reason::Derived)
        {
            let mode = file_facts::Mode {
                mode: *mode,
                literals: literals.to_vec(),
                is_default: *reason == Reason::Default,
            };
            let operands = (!constants.is_empty()).then(|| self.bundle(constants));
            facts.push((self.carrier(operands), Fact::Mode(mode)));
        }

        for (name, value) in self.layouts() {
            facts.push((self.carrier(None), Fact::Layout { name, value }));
        }
        if let Some(function) = self.declared.initializer {
            facts.push((
                function,
                Fact::Initializer { is_called: self.program.entry_point.is_some() },
            ));
        }

        self.describe_globals(&mut facts);

        // Several files may state one fact, which only this linkage allows.
        self.module.needs.enumerant(LinkageType::LinkOnceODR);
        for (export, fact) in facts {
            let name = FileFact { stage: file_facts::stage_of(model), fact }.to_string();
            self.module
                .decorations
                .decorate(export, Decoration::linkage_attributes(&name, LinkageType::LinkOnceODR));
        }
    }

    /// A variable that is only there to be exported, with the type and the id of its initializer if
    /// it has one.
    fn carrier(&mut self, value: Option<(Id, Id)>) -> Id {
        let pointee = value.map_or_else(|| self.ty(Type::BOOL), |(ty, _)| ty);
        let pointer = self.module.pointer(StorageClass::Private, pointee);
        let id = self.module.id();
        self.module.globals.variable(pointer, id, StorageClass::Private, value.map(|(_, id)| id));
        id
    }

    /// A structure of constants, after its type.
    fn bundle(&mut self, constants: &[(Type, Id)]) -> (Id, Id) {
        let types: Vec<Type> = constants.iter().map(|&(ty, _)| ty).collect();
        let parts: Ids = constants.iter().map(|&(_, id)| id).gather();
        let ty = self.tuple(&types);
        (ty, self.module.intern(Op::SpecConstantComposite, Some(ty), &parts[..]))
    }

    /// The name of a function with the types of its parameters, which tells overloads apart.
    pub(super) fn exported_name(&self, function: &Function) -> String {
        let spell = |parameter: VarId| {
            self.program.types.name(self.program[parameter].ty, self.source_names)
        };
        let parameters: Vec<String> = function.parameters().map(spell).collect();
        format!("{}({})", self.text(function.name), parameters.join(","))
    }

    /// What all files must agree on, and no mode or type shows. Each has a name and a value.
    fn layouts(&self) -> Vec<(String, String)> {
        let declared = &self.program.modes;
        let mut layouts = Vec::new();
        for (key, name) in Key::LOCAL_SIZE
            .into_iter()
            .zip(LOCAL_SIZES)
            .chain(Key::LOCAL_SIZE_ID.into_iter().zip(LOCAL_SIZE_IDS))
        {
            if let Some(value) = declared.get(key) {
                layouts.push((name.into(), value.to_string()));
            }
        }

        if let Some(row) = declared.item(Key::Depth).and_then(|item| item.row) {
            layouts.push(("layout of gl_FragDepth".into(), row.name.get().into()));
        }
        for &(buffer, stride) in &self.program.as_declared.feedback_strides {
            layouts.push((file_facts::stride_name(buffer), stride.to_string()));
        }

        // Both `out` and `inout` parameters are pointers.
        for function in &self.program.functions {
            let outputs: Vec<&str> = function
                .parameters()
                .map(|parameter| self.program[parameter].qualifiers.storage)
                .filter(|storage| storage.is_output_parameter())
                .map(Storage::word)
                .collect();
            if !outputs.is_empty() {
                layouts.push((
                    format!("list of outputs of `{}`", self.exported_name(function)),
                    outputs.join(", "),
                ));
            }
        }

        // A file can negate the position only if it has it.
        if self.options.invert_y && (self.declared.negates_position || self.position().is_some()) {
            let value = if self.position().is_some() { "used" } else { "unused" };
            layouts.push(("`gl_Position` under `--invert-y`".into(), value.into()));
        }
        layouts
    }

    fn describe_globals(&mut self, facts: &mut Vec<(Id, Fact)>) {
        // Some built-ins have two names.
        let mut described = FxHashSet::default();
        for &source in &self.program.globals {
            let Some(declaration) = self.declaration(source) else { continue };
            let variable = match self.binding(source) {
                Binding::Pointer { id, .. } => Some(id),
                _ => None,
            };
            if !declaration.is_plain {
                if let Some(id) = variable
                    && described.insert(id)
                {
                    facts.push((id, Fact::Global(declaration)));
                }
                continue;
            }

            // Any linker makes one variable of those that have this linkage and one name.
            if let Some(id) = variable {
                let linkage =
                    Decoration::linkage_attributes(&declaration.name, LinkageType::LinkOnceODR);
                self.module.decorations.decorate(id, linkage);
            }
            facts.push((self.carrier(None), Fact::Global(declaration)));
        }
    }

    fn declaration(&self, source: VarId) -> Option<Declaration> {
        let program = self.program;
        let variable = &program[source];
        let Qualifiers { storage, ref layout, precision, .. } = variable.qualifiers;
        let is_private = matches!(storage, Storage::None | Storage::Const | Storage::Shared);
        let block = program.block_of(variable);
        let is_plain = is_private && block.is_none();

        let own_name = variable.name.map(|name| self.text(name));
        let (name, instance) = match block {
            None => (own_name?.to_owned(), None),
            // GLSL 4.60 §4.3.9: the instance names of a uniform or a buffer need not match, but
            // both or neither have one.
            Some(block) => (
                format!("{} {}", storage.word(), self.text(program.types[block].name?)),
                own_name.map(|name| if storage.is_resource() { "any" } else { name }),
            ),
        };

        let precision =
            if program.version.is_es() && precision.is_relaxed() { "mediump " } else { "" };
        Some(Declaration {
            name,
            storage: storage.word().into(),
            ty: format!("{precision}{}", program.types.name(variable.ty, self.source_names)),
            instance: instance.unwrap_or_default().into(),
            value: variable.initializer.map(|value| hash(program.value(value).unwrap_or_default())),
            is_computed: variable.initializer.is_some_and(|value| program.is_computed(value)),
            constant_id: layout.get(Key::ConstantId),
            is_plain,
            is_kept: !is_private && (variable.is_redeclared || !variable.is_predeclared()),
            ..program.as_declared.globals.get(&source).cloned().unwrap_or_default()
        })
    }
}

/// FNV-1a, which is the same on every machine.
fn hash(values: &[u64]) -> u64 {
    let bytes = values.iter().flat_map(|value| value.to_le_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
