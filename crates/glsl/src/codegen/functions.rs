//! The functions of a module, and their parameters.

use smallvec::SmallVec;
use spirant_spirv::{Capability, Decoration, Id, LinkageType, Op, StorageClass};

use super::decorations::Target;
use super::handles::{Handle, Root, Route};
use super::variables::Binding;
use super::{Generator, Ids};
use crate::ir::*;
use crate::{DebugInfo, debug, link};

/// How each opaque argument reaches a function.
pub type Handles = SmallVec<[Handle; 2]>;
pub type Instance = (FuncId, Handles);

/// A parameter of the source, and which parameters of the module's function stand for it.
struct Passed<'h> {
    parameter: VarId,
    handle: Option<&'h Handle>,
    positions: std::ops::Range<usize>,
}

impl Generator<'_> {
    /// Writes every function that is needed, and gives the entry point.
    pub(super) fn functions(&mut self) -> Option<Id> {
        let entry_point =
            self.program.entry_point.map(|function| self.function_id(function, Handles::new()));
        if self.options.library {
            self.needs.capability(Capability::Linkage);
            self.initializer_function();
        }
        if self.options.library || self.options.keep_uncalled {
            for function in
                link::reachable(self.program, self.options, |_| String::new()).unwrap_or_default()
            {
                self.function_id(function, self.declared_handles(function));
            }
        }

        let mut next = 0;
        while let Some((instance, id)) =
            self.queue.get(next).filter(|_| !self.is_too_large()).cloned()
        {
            self.function(&instance, id);
            next += 1;
        }
        entry_point
    }

    pub(super) fn is_handle(&self, ty: Type) -> bool {
        self.program.types.contents(ty).has(Contents::OPAQUE)
    }

    fn declared_handles(&self, function: FuncId) -> Handles {
        let uniform = Qualifiers { storage: Storage::Uniform, ..Qualifiers::default() };
        let types = self.program[function]
            .parameters()
            .map(|parameter| self.program[parameter].ty)
            .filter(|&ty| self.is_handle(ty) && !self.is_dropped(ty));
        let storage = |ty| {
            if self.is_stateful(ty) {
                StorageClass::Private
            } else {
                self.storage_class(&uniform, ty)
            }
        };
        types.map(|ty| Handle::whole(Root::Pointer(ty, storage(ty)))).collect()
    }

    pub(super) fn function_id(&mut self, function: FuncId, handles: Handles) -> Id {
        *self.instances.entry((function, handles)).or_insert_with_key(|instance| {
            self.bound += 1;
            self.queue.push((instance.clone(), Id(self.bound - 1)));
            Id(self.bound - 1)
        })
    }

    /// The types of the result and of each parameter in the module.
    fn signature<'h>(
        &mut self,
        function: &Function,
        handles: &'h Handles,
    ) -> (Ids, SmallVec<[Passed<'h>; 8]>) {
        let mut signature = Ids::from_elem(self.ty(function.result), 1);
        let mut parameters = SmallVec::new();
        let mut handles = handles.iter();
        self.note_arithmetic(function.result);

        for parameter in function.parameters() {
            let Variable { ty, ref qualifiers, .. } = self.program[parameter];
            if self.is_dropped(ty) {
                continue;
            }

            let start = signature.len() - 1;
            let handle = if self.is_handle(ty) { handles.next() } else { None };
            if let Some(handle) = handle {
                signature.extend(self.handle_parameters(handle));
            } else if qualifiers.storage.is_output_parameter() {
                let pointee = self.ty(ty);
                signature.push(self.pointer(StorageClass::Function, pointee));
            } else {
                signature.push(self.ty(ty));
            }
            self.note_arithmetic(ty);
            parameters.push(Passed { parameter, handle, positions: start..signature.len() - 1 });
        }
        (signature, parameters)
    }

    fn function(&mut self, (source, handles): &Instance, id: Id) {
        let function = &self.program[*source];
        let (signature, parameters) = self.signature(function, handles);
        let function_type = self.intern(Op::TypeFunction, None, &signature[..]);
        let first = self.bound;
        let label = Id(self.bound + signature.len() as u32 - 1);
        self.bound = label.0 + 1;
        let section = if function.body.is_some() {
            &mut self.out.functions
        } else {
            &mut self.out.prototypes
        };
        if self.options.debug_info != DebugInfo::None && function.body.is_some() {
            debug::mark_declaration(section, id, Some(function.name), function.span);
        }
        section.function(signature[0], id, function.control, function_type);
        for (&ty, parameter) in signature[1..].iter().zip(first..) {
            section.function_parameter(ty, Id(parameter));
        }
        self.describe_function(*source, id, handles);

        let Some(body) = function.body.clone() else { return self.out.prototypes.function_end() };

        self.block = Some(label);
        self.routes.clear();
        for Passed { parameter, handle, positions } in parameters {
            let values = positions.map(|position| Id(first + position as u32));
            self.bind_parameter(parameter, handle, values.collect());
            self.mark_local(parameter);
        }

        let statements = &self.program.statements[body.start as usize..body.end as usize];
        if !handles.is_empty() {
            self.forget_locals(statements);
        }
        self.is_entry_point = self.program.entry_point == Some(*source);
        if self.is_entry_point {
            self.start_invocation();
        }
        self.statements(statements);
        if self.block.is_some() && function.result == Type::VOID {
            self.statements(&[Statement::Return(None)]);
        } else if self.block.is_some() {
            let value = self.undefined(signature[0]);
            self.terminate(Op::ReturnValue, &[value]);
        }
        self.end_function(label);
    }

    /// Writes the variables and the code of a function, whose first block has this label.
    pub(super) fn end_function(&mut self, label: Id) {
        self.out.functions.label(label);
        for section in [Some(&mut self.locals), self.prologue.as_mut(), Some(&mut self.body)]
            .into_iter()
            .flatten()
        {
            self.out.functions.append(section);
            section.clear();
        }
        self.out.functions.function_end();
        self.prologue_values.clear();
        self.prologue_places.clear();
    }

    /// Each instance of a function has its own locals, apart from those that are private variables.
    fn forget_locals(&mut self, statements: &[Statement]) {
        for statement in statements {
            if let Statement::Declare(local, _) = *statement
                && !self.binding(local).is_global()
            {
                self.bindings[local.0 as usize] = Binding::Unset;
            }
        }
    }

    fn describe_function(&mut self, source: FuncId, id: Id, handles: &Handles) {
        let function = &self.program[source];
        let name = self.text(function.name);
        self.out.names.name(id, name);
        self.decorate_precision(Target(id, None), &function.qualifiers);
        if self.options.library
            && self.program.entry_point != Some(source)
            && *handles == self.declared_handles(source)
        {
            let linkage =
                if function.body.is_some() { LinkageType::Export } else { LinkageType::Import };
            self.out.decorations.decorate(
                id,
                Decoration::linkage_attributes(&self.exported_name(function), linkage),
            );
        } else if function.body.is_none() {
            self.fail(
                function.span,
                format!("`{name}` has no body here, so its opaque arguments must be plain variables without a format"),
            );
        }
    }

    fn bind_parameter(&mut self, parameter: VarId, handle: Option<&Handle>, values: Ids) {
        let variable = &self.program[parameter];
        if let Some(handle) = handle.filter(|handle| !handle.steps.is_empty() || values.is_empty())
        {
            self.bindings[parameter.0 as usize] = Binding::Routed(self.routes.len());
            return self.routes.push(Route { handle: handle.clone(), values });
        }

        let value = values[0];
        let target = Target(value, None);
        if let Some(name) = variable.name {
            self.out.names.name(value, self.text(name));
        }
        self.decorate_precision(target, &variable.qualifiers);
        self.decorate_intrinsics(target, &variable.qualifiers);
        if variable.qualifiers.flags.has(Flags::NONUNIFORM) {
            self.mark_nonuniform(value);
        }

        let pointer = match handle.map(|handle| handle.root) {
            Some(Root::Pointer(ty, storage)) => {
                // SPIR-V §3.20: these decorations are for an image or a tensor, or one array of
                // them.
                let element = self.program.types.as_array(ty).map_or(ty, |(element, _)| element);
                if self.program.types.has_texels(element) {
                    self.decorate_memory(target, variable.qualifiers.flags);
                }
                Some((ty, storage))
            }
            None if variable.qualifiers.storage.is_output_parameter() => {
                Some((variable.ty, StorageClass::Function))
            }
            _ => None,
        };
        if let Some((ty, storage)) = pointer {
            self.decorate_held_references(value, ty, variable.qualifiers.flags);
            self.bindings[parameter.0 as usize] =
                Binding::Pointer { id: value, storage, ty, is_live: true };
            return;
        }

        // An array of references is no pointer, so it cannot say how they alias.
        if variable.ty.is_reference() {
            let is_restricted = variable.qualifiers.flags.has(Flags::RESTRICT);
            self.decorate(
                target,
                if is_restricted { Decoration::Restrict } else { Decoration::Aliased },
                None,
            );
        }

        self.bindings[parameter.0 as usize] = Binding::Value(value);
        // What may be indexed with a variable needs an address.
        if variable.is_written
            || variable.is_used
                && self
                    .program
                    .types
                    .contents(variable.ty)
                    .has(Contents::ARRAY | Contents::MATRIX | Contents::COOPERATIVE)
        {
            let local = self.local(parameter);
            self.body.store(local, value, None);
        }
    }
}
