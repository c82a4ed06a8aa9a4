//! Adds and removes what a module declares: capabilities, extensions, imports, names and arrays.

use spirant_spirv::{Capability, Id, Op, encode_string};

use super::inst::{Arg, Args, NONE};
use super::operands::{OpCapability, OpExtInstImport, OpExtension};
use super::program::Program;

/// A string as operands.
fn string_args(text: &str) -> Args {
    let mut words = Vec::new();
    encode_string(text.as_bytes(), &mut words);
    words.into_iter().map(Arg::Word).collect()
}

impl Program {
    /// A new instruction of the preamble. Writing puts it in its place.
    pub fn add_to_preamble(&mut self, op: Op, args: &[Arg]) -> Id {
        let inst = self.add(op, NONE, args);
        self[inst].is_global = true;
        self.preamble.push(inst);
        inst
    }

    /// Declares a capability, unless the module does already.
    pub fn require_capability(&mut self, capability: Capability) {
        if !self.has_capability(capability) {
            self.add_to_preamble(Op::Capability, &[Arg::Word(capability.0)]);
        }
    }

    pub fn remove_capability(&mut self, capability: Capability) {
        self.retain_preamble(|program, inst| {
            program.find(inst, OpCapability::CAPABILITY) != Some(capability)
        });
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.declared(Op::Extension).any(|inst| self.text(inst, OpExtension::NAME) == name)
    }

    /// Declares an extension, unless the module does already.
    pub fn require_extension(&mut self, name: &str) {
        if !self.has_extension(name) {
            self.add_to_preamble(Op::Extension, &string_args(name));
        }
    }

    pub fn remove_extensions(&mut self, names: &[&str]) {
        self.retain_preamble(|program, inst| {
            program[inst].op != Op::Extension
                || !names.contains(&&*program.text(inst, OpExtension::NAME))
        });
    }

    /// The import of a set of extended instructions, which is added if need be.
    pub fn import(&mut self, name: &str) -> Id {
        let is_meant = |&inst: &Id| self.text(inst, OpExtInstImport::NAME) == name;
        if let Some(known) = self.declared(Op::ExtInstImport).find(is_meant) {
            return known;
        }
        let import = self.add_to_preamble(Op::ExtInstImport, &string_args(name));
        self.note_import(import, name);
        import
    }

    /// Gives an instruction this name, and no other.
    pub fn set_name(&mut self, inst: Id, name: &str) {
        let mut args = string_args(name);
        args.insert(0, Arg::Id(NONE));
        let note = self.add(Op::Name, NONE, &args);
        let names = self.add_notes(&[note]);
        self.set_names(inst, names);
    }

    /// An array without a stride. With no length, it is a runtime array.
    pub fn array_type(&mut self, element: Id, length: Option<Id>) -> Id {
        match length {
            Some(length) => self.intern(Op::TypeArray, NONE, &[element.into(), length.into()]),
            None => self.intern(Op::TypeRuntimeArray, NONE, &[element.into()]),
        }
    }
}
