//! The module that is being written: its ids, capabilities, types, constants and decorations.
//! Nothing here knows GLSL.

use std::fmt;

use rustc_hash::FxHashMap;
use spirant_spirv::{
    Capability, Declarations, Decoration, Encode, Id, InstructionTooLong, Literal, Op,
    Requirements, Section, StorageClass, Version, module_words,
};

use crate::debug::{Code, Mark, Marks};
use crate::limits::{MAX_GLOBALS, MAX_ID_BOUND};
use crate::table::Table;
use crate::unique::Unique;

/// Why a module does not fit its target, although its program is right.
pub enum Misfit {
    /// The grammar gives something that the module uses a later version than the target's.
    Version {
        needed: Version,
        cause: &'static str,
        target: Version,
    },
    TooManyIds,
    TooManyGlobals,
    InstructionTooLong(InstructionTooLong),
}

impl fmt::Display for Misfit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version { needed, cause, target } => {
                write!(
                    out,
                    "this shader needs SPIR-V {needed} for `{cause}`, and the target is {target}"
                )
            }
            Self::TooManyIds => {
                write!(out, "the module has more ids than the limit of {MAX_ID_BOUND}")
            }
            Self::TooManyGlobals => {
                write!(out, "the module has more global variables than the limit of {MAX_GLOBALS}")
            }
            Self::InstructionTooLong(error) => error.fmt(out),
        }
    }
}

/// What a decoration stands on: an id, or one of its members.
#[derive(Clone, Copy)]
pub struct Target {
    pub id: Id,
    pub member: Option<u32>,
}

impl Target {
    pub fn whole(id: Id) -> Self {
        Self { id, member: None }
    }

    pub fn member(id: Id, index: u32) -> Self {
        Self { id, member: Some(index) }
    }
}

pub struct Builder<'a> {
    pub version: Version,
    /// The capabilities and extensions.
    pub needs: Requirements,
    /// The variables that the entry point lists.
    pub interface: Vec<Id>,
    pub global_marks: Vec<Mark>,

    // The sections, in the order of SPIR-V §2.4.
    imports: Section,
    pub entry_point: Section,
    pub sources: Section,
    pub names: Section,
    pub decorations: Section,
    pub globals: Section,
    pub prototypes: Code,
    pub functions: Code,

    bound: u32,
    imported_sets: Vec<(&'a str, Id)>,
    /// The extensions that a shader's intrinsics name.
    named_extensions: Vec<&'a str>,
    /// By their storage class and what they point to.
    pointers: Table,
    /// The other types and constants.
    interned: Unique,
    /// Decorations that must be given only once.
    decorated: Table,
    /// The pointer types and initializers of the shared variables that are still to be written.
    shared: FxHashMap<Id, (Id, Option<Id>)>,
}

impl<'a> Builder<'a> {
    /// Reserves room for so many words of code and so many global variables.
    pub fn new(version: Version, code_words: usize, globals: usize) -> Self {
        Self {
            version,
            needs: Requirements::new(version),
            interface: Vec::with_capacity(globals),
            global_marks: Vec::new(),
            imports: Section::with_capacity(8),
            entry_point: Section::with_capacity(32 + globals),
            sources: Section::with_capacity(64),
            names: Section::with_capacity(256),
            decorations: Section::with_capacity(256),
            globals: Section::with_capacity(512),
            prototypes: Code::default(),
            functions: Code::with_capacity(code_words),
            bound: 1,
            imported_sets: Vec::new(),
            named_extensions: Vec::new(),
            pointers: Table::default(),
            interned: Unique::default(),
            decorated: Table::default(),
            shared: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn id(&mut self) -> Id {
        self.bound += 1;
        Id(self.bound - 1)
    }

    /// An id that nothing defines, for a case that the checker rules out. Should it ever be used,
    /// validation refuses the module, where any real value would make it wrong.
    #[cold]
    pub fn dangling_id(&mut self) -> Id {
        self.id()
    }

    /// Whether the module has already passed its limit, so that work which can multiply should
    /// stop.
    pub fn is_too_large(&self) -> bool {
        self.bound > MAX_ID_BOUND
    }

    /// The id of a set of extended instructions.
    pub fn import(&mut self, name: &'a str) -> Id {
        if let Some(&(_, id)) = self.imported_sets.iter().find(|&&(known, _)| known == name) {
            return id;
        }

        let id = self.id();
        self.imports.ext_inst_import(id, name);
        self.imported_sets.push((name, id));
        if name.starts_with("NonSemantic.") && self.version < Version::V1_6 {
            self.needs.extension("SPV_KHR_non_semantic_info");
        }
        id
    }

    /// Declares an extension that the grammar may not know.
    pub fn name_extension(&mut self, name: &'a str) {
        if !self.named_extensions.contains(&name) {
            self.named_extensions.push(name);
        }
    }

    /// A type or, with a result type, a constant that is written once.
    pub fn intern(&mut self, op: Op, ty: Option<Id>, operands: impl Encode) -> Id {
        let start = self.globals.len();
        self.globals.begin(op).put(ty).id(Id(self.bound)).put(operands);
        self.keep_if_new(op, start, 1 + usize::from(ty.is_some()))
    }

    #[inline(never)]
    fn keep_if_new(&mut self, op: Op, start: usize, result: usize) -> Id {
        self.interned.merge_last(&mut self.globals, start, result).unwrap_or_else(|| {
            self.needs.op(op);
            self.id()
        })
    }

    pub fn has_interned(&self, op: Op) -> bool {
        self.interned.has(op)
    }

    #[inline]
    pub fn pointer(&mut self, storage: StorageClass, pointee: Id) -> Id {
        self.pointers.get((storage.0, pointee.0.into())).map(Id).unwrap_or_else(|| {
            let id = self.id();
            self.define_pointer(id, storage, pointee);
            id
        })
    }

    #[inline(never)]
    fn define_pointer(&mut self, id: Id, storage: StorageClass, pointee: Id) {
        self.globals.type_pointer(id, storage, pointee);
        self.pointers.set((storage.0, pointee.0.into()), id.0);
    }

    /// Defines a pointer to a buffer that `OpTypeForwardPointer` has announced.
    pub fn complete_forward_pointer(&mut self, pointer: Id, pointee: Id) {
        self.define_pointer(pointer, StorageClass::PhysicalStorageBuffer, pointee);
    }

    pub fn null(&mut self, ty: Id) -> Id {
        self.intern(Op::ConstantNull, Some(ty), None::<Id>)
    }

    pub fn undefined(&mut self, ty: Id) -> Id {
        self.intern(Op::Undef, Some(ty), None::<Id>)
    }

    /// A global variable. A shared one is written later, by
    /// [`declare_shared`](Self::declare_shared).
    pub fn add_global(
        &mut self,
        storage: StorageClass,
        pointee: Id,
        initializer: Option<Id>,
    ) -> Id {
        let pointer = self.pointer(storage, pointee);
        let id = self.id();
        if storage == StorageClass::Workgroup {
            self.shared.insert(id, (pointer, initializer));
        } else {
            self.globals.variable(pointer, id, storage, initializer);
        }

        // `OpEntryPoint` lists the inputs and outputs, and from SPIR-V 1.4 on all globals.
        if self.version >= Version::V1_4
            || matches!(storage, StorageClass::Input | StorageClass::Output)
        {
            self.interface.push(id);
        }
        id
    }

    pub fn declare_shared(&mut self, id: Id) {
        if let Some((pointer, initializer)) = self.shared.remove(&id) {
            self.globals.variable(pointer, id, StorageClass::Workgroup, initializer);
        }
    }

    pub fn decorate(&mut self, target: Target, decoration: Decoration, value: Option<u32>) {
        // The commonest decorations need no capability but `Shader`, which saves looking them up.
        let is_basic = decoration <= Decoration::Offset
            && !matches!(decoration, Decoration::Sample | Decoration::Stream);
        if !is_basic {
            self.needs.enumerant(decoration);
        }

        let op = if target.member.is_some() { Op::MemberDecorate } else { Op::Decorate };
        let instruction = self.decorations.begin(op).id(target.id).put(target.member.map(Literal));
        instruction.enumerant(decoration).put(value.map(Literal));
    }

    #[inline(never)]
    pub fn mark_relaxed(&mut self, id: Id) {
        self.decorations.decorate(id, Decoration::RelaxedPrecision);
    }

    pub fn decorate_once(&mut self, id: Id, decoration: Decoration) {
        if self.decorated.set((id.0, decoration.0.into()), 0).is_none() {
            self.decorations.decorate(id, decoration);
        }
    }

    #[inline(never)]
    pub fn mark_nonuniform(&mut self, id: Id) {
        self.needs.capability(Capability::ShaderNonUniform);
        self.decorate_once(id, Decoration::NonUniform);
    }

    pub fn finish(self) -> Result<(Vec<u32>, Marks), Misfit> {
        let is_too_large = self.is_too_large();
        let Declarations { capabilities, extensions, shortfall } = self.needs.declarations();
        if let Some((needed, cause)) = shortfall {
            return Err(Misfit::Version { needed, cause, target: self.version });
        }
        if is_too_large {
            return Err(Misfit::TooManyIds);
        }

        let mut head = Section::with_capacity(32);
        for capability in capabilities {
            head.capability(capability);
        }
        let others = self.named_extensions.iter().filter(|name| !extensions.contains(name));
        for name in extensions.iter().chain(others) {
            head.extension(name);
        }

        let sections: [&Section; 9] = [
            &head,
            &self.imports,
            &self.entry_point,
            &self.sources,
            &self.names,
            &self.decorations,
            &self.globals,
            &self.prototypes,
            &self.functions,
        ];
        let words = module_words(self.version, self.bound, &sections)
            .map_err(Misfit::InstructionTooLong)?;
        let marks = Marks::new(self.global_marks, self.functions, words.len());
        Ok((words, marks))
    }
}
