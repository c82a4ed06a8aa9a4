//! What an earlier file of the same stage has declared: globals, blocks, structures and buffer
//! reference types.
//!
//! GLSL §4.2: globals of one name are one object in all the shaders of a stage, and must be
//! declared alike.

use spirant_syntax::Span;
use spirant_syntax::ast::Name;

use super::{Checker, Linkage};
use crate::ir::*;
use crate::link;

impl Linkage {
    /// Makes what earlier files declared findable by name.
    #[cold]
    pub(super) fn remember(&mut self, program: &Program) {
        for &id in &program.globals {
            if let Some(key) = global_key(program, &program[id]) {
                self.globals.insert(key, id);
            }
        }
        for (definition, index) in program.types.structs.iter().zip(0..) {
            let Some(name) = definition.name else { continue };
            match &definition.block {
                None => _ = self.structs.insert(name, StructId(index)),
                Some(block) if block.layout.has(Key::BufferReference) => {
                    self.references.entry(name).or_insert(StructId(index));
                }
                Some(_) => {}
            }
        }
    }
}

/// A block is found by its own name and storage, and any other global by its name.
fn global_key(
    program: &Program,
    variable: &Variable,
) -> Option<(spirant_syntax::Symbol, Option<u8>)> {
    match program.block_of(variable) {
        Some(block) => Some((program.types[block].name?, Some(variable.qualifiers.storage as u8))),
        None => Some((variable.name?, None)),
    }
}

impl Checker<'_> {
    /// The global that an earlier file declared alike. It takes on what only this declaration says.
    pub(super) fn earlier_global(&mut self, variable: &Variable) -> Option<VarId> {
        let (symbol, storage) = global_key(&self.program, variable)?;
        let id = *self.linkage.globals.get(&(symbol, storage))?;
        let name = Name { symbol, span: variable.span };
        if let Some(difference) = self.difference(&self.program[id], variable) {
            self.report_difference(name, difference, self.program[id].span);
            if let Some((a, b)) = self.program[id].initializer.zip(variable.initializer)
                && (self.program.is_computed(a) || self.program.is_computed(b))
            {
                self.help("only a constant initializer can be repeated, so keep one of the two");
            }
            // This file goes on with its own declaration, which nothing else will see.
            return Some(self.add_variable(variable.clone()));
        }

        let earlier = &self.program[id];
        let blocks = self.program.block_of(earlier).zip(self.program.block_of(variable));
        self.program[id].ty = self.merged_size(name, earlier.ty, earlier.extent, variable.ty);
        if let Some((earlier, later)) = blocks {
            self.merge_member_sizes(earlier, later);
        }
        self.program[id].value = self.program[id].value.or(variable.value);
        self.program[id].initializer = self.program[id].initializer.or(variable.initializer);
        let had_location = self.program[id].qualifiers.layout.has(Key::Location);
        for &item in variable.qualifiers.layout.items() {
            self.program[id].qualifiers.layout.put(item);
        }
        if !had_location && variable.qualifiers.layout.has(Key::Location) {
            // An overlap is reported where the location is written.
            self.program[id].span = variable.span;
            self.claim_slots(id);
        }
        Some(id)
    }

    fn difference(&self, earlier: &Variable, later: &Variable) -> Option<&'static str> {
        let side = link::Side { program: &self.program, names: self.names };
        link::difference((side, earlier), (side, later), true)
    }

    fn report_difference(&mut self, name: Name, difference: &str, earlier: Span) {
        error!(
            self,
            LinkMismatch,
            name.span,
            "`{}` has another {difference} in an earlier file",
            self.text(name.symbol)
        );
        self.label(earlier, "first declared here");
    }

    /// The earlier type, with the size of the later one if it had none.
    fn merged_size(&mut self, name: Name, earlier: Type, extent: u32, later: Type) -> Type {
        let types = &mut self.program.types;
        let (Some((element, Size::Unsized)), Some((_, size))) =
            (types.as_array(earlier), types.as_array(later))
        else {
            return earlier;
        };
        let later = types.array(element, size);
        self.resized(name, earlier, extent, later)
    }

    fn merge_member_sizes(&mut self, earlier: StructId, later: StructId) {
        for index in 0..self.program.types[earlier].members.len() {
            let Member { ty: old, extent, .. } = self.program.types[earlier].members[index];
            let Member { ty: new, name, span, .. } = self.program.types[later].members[index];
            let merged = self.merged_size(Name { symbol: name, span }, old, extent, new);
            if merged != old {
                self.program.types[earlier].members[index].ty = merged;
                // The sizes that were measured no longer hold.
                self.program.measures = Measures::default();
            }
        }
        self.program.types.summarize(earlier);
    }

    /// The same structure, as an earlier file declared it.
    pub(super) fn earlier_struct(&self, id: StructId) -> Option<StructId> {
        let types = &self.program.types;
        let earlier = *self.linkage.structs.get(&types[id].name?)?;
        let members =
            |id: StructId| types[id].members.iter().map(|member| (member.name, member.ty));
        members(id).eq(members(earlier)).then_some(earlier)
    }

    /// Compares this file's definition of a buffer reference type with the one that is in force.
    #[cold]
    pub(super) fn check_same_reference(&mut self, name: Name, earlier: StructId, later: StructId) {
        let types = &self.program.types;
        let variable = |id: StructId| {
            let qualifiers = types[id].block.clone().unwrap_or_default();
            Variable::new(None, Type::structure(id), qualifiers, Scope::Global, name.span)
        };
        let first_member = types[earlier].members.first().map_or(Span::NONE, |member| member.span);
        match self.difference(&variable(earlier), &variable(later)) {
            Some(difference) => self.report_difference(name, difference, first_member),
            None => self.merge_member_sizes(earlier, later),
        }
    }
}
