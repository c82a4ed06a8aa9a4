//! The functions of a module, and their parameters.

use std::hash::BuildHasher;

use super::declared::{Binding, Declared};
use super::routes::{Handle, Handles, Instance, Root, Route};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spirant_spirv::{Capability, Decoration, Id, LinkageType, Op, StorageClass};

use super::builder::Target;
use super::{Generator, Ids};
use crate::debug::Mark;
use crate::gather::Gather;
use crate::ir::*;
use crate::{DebugInfo, link};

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
            self.module.needs.capability(Capability::Linkage);
            self.initializer_function();
        }
        if self.options.library || self.options.keep_uncalled {
            for function in link::held_functions(self.program, self.options) {
                self.function_id(function, self.declared_handles(function));
            }
        }

        // Writing a function queues those that it calls.
        let mut next = 0;
        while next < self.declared.queue.len() && !self.module.is_too_large() {
            let (instance, id) = self.declared.queue[next].clone();
            self.write_function(&instance, id);
            next += 1;
        }
        entry_point
    }

    pub(super) fn is_handle(&self, ty: Type) -> bool {
        self.program.types.holds(ty, Contents::OPAQUE)
    }

    /// The handles of a function that gets a plain variable for each opaque parameter.
    fn declared_handles(&self, function: FuncId) -> Handles {
        let uniform = Qualifiers::of(Storage::Uniform);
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

    /// The id of an instance, which is queued to be written if it is new.
    pub(super) fn function_id(&mut self, function: FuncId, handles: Handles) -> Id {
        let Declared { instances, queue, .. } = &mut self.declared;
        let key = (function.0, FxBuildHasher.hash_one(&handles[..]));
        if let Some(position) =
            instances.find(key, |position| queue[position as usize].0.1 == handles)
        {
            return queue[position as usize].1;
        }

        let id = self.module.id();
        instances.add(key, queue.len() as u32);
        queue.push(((function, handles), id));
        id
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
                signature.push(self.module.pointer(StorageClass::Function, pointee));
            } else {
                signature.push(self.ty(ty));
            }
            self.note_arithmetic(ty);
            parameters.push(Passed { parameter, handle, positions: start..signature.len() - 1 });
        }
        (signature, parameters)
    }

    fn write_function(&mut self, (source, handles): &Instance, id: Id) {
        let function = &self.program[*source];
        let (signature, parameters) = self.signature(function, handles);
        let function_type = self.module.intern(Op::TypeFunction, None, &signature[..]);
        let values: Ids = signature[1..].iter().map(|_| self.module.id()).gather();
        let label = self.module.id();

        // SPIR-V §2.4: the functions that have no body come first.
        let section = if function.body.is_some() {
            &mut self.module.functions
        } else {
            &mut self.module.prototypes
        };
        if self.options.debug_info != DebugInfo::None && function.body.is_some() {
            section.mark(Mark::declaration(id, Some(function.name), function.span));
        }
        section.function(signature[0], id, function.control, function_type);
        for (&ty, &value) in signature[1..].iter().zip(&values) {
            section.function_parameter(ty, value);
        }
        self.describe_function(*source, id, handles);

        let Some(body) = function.body.clone() else {
            return self.module.prototypes.function_end();
        };

        self.function.start(label, self.program.entry_point == Some(*source));
        for Passed { parameter, handle, positions } in parameters {
            self.bind_parameter(parameter, handle, Ids::from_slice(&values[positions]));
            self.mark_local(parameter);
        }

        let statements = &self.program.statements[body.start as usize..body.end as usize];
        if !handles.is_empty() {
            self.forget_locals(statements);
        }
        if self.function.is_entry_point {
            self.start_invocation();
        }
        self.statements(statements);

        if self.function.block.is_some() && function.result == Type::VOID {
            self.statements(&[Statement::Return(None)]);
        } else if self.function.block.is_some() {
            // GLSL leaves the result undefined on a path that has no `return`.
            let value = self.module.undefined(signature[0]);
            self.function.terminate(Op::ReturnValue, &[value]);
        }
        self.function.finish(label, &mut self.module.functions);
    }

    /// Each instance of a function has its own locals, apart from those that are private variables.
    fn forget_locals(&mut self, statements: &[Statement]) {
        for statement in statements {
            if let Statement::Declare(local, _) = *statement
                && !self.binding(local).is_global()
            {
                self.declared.bindings[local.0 as usize] = Binding::Unset;
            }
        }
    }

    fn describe_function(&mut self, source: FuncId, id: Id, handles: &Handles) {
        let function = &self.program[source];
        let name = self.text(function.name);
        self.module.names.name(id, name);
        self.decorate_precision(Target::whole(id), &function.qualifiers);
        if self.options.library
            && self.program.entry_point != Some(source)
            && *handles == self.declared_handles(source)
        {
            let linkage =
                if function.body.is_some() { LinkageType::Export } else { LinkageType::Import };
            self.module.decorations.decorate(
                id,
                Decoration::linkage_attributes(&self.exported_name(function), linkage),
            );
        }
    }

    fn bind_parameter(&mut self, parameter: VarId, handle: Option<&Handle>, values: Ids) {
        let variable = &self.program[parameter];
        if let Some(handle) = handle.filter(|handle| !handle.steps.is_empty() || values.is_empty())
        {
            self.declared.bindings[parameter.0 as usize] =
                Binding::Routed(self.function.routes.len());
            return self.function.routes.push(Route { handle: handle.clone(), values });
        }

        let value = values[0];
        let target = Target::whole(value);
        if let Some(name) = variable.name {
            self.module.names.name(value, self.text(name));
        }
        self.decorate_precision(target, &variable.qualifiers);
        self.decorate_intrinsics(target, &variable.qualifiers);
        if variable.qualifiers.flags.has(Flags::NONUNIFORM) {
            // GL_EXT_nonuniform_qualifier: the qualifier holds for every use of the parameter.
            self.module.mark_nonuniform(value);
        }

        let pointer = match handle.map(|handle| handle.root) {
            Some(Root::Pointer(ty, storage)) => {
                // SPIR-V §3.2.19: these decorations are for an image or a tensor, or one array of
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
            self.declared.bindings[parameter.0 as usize] =
                Binding::Pointer { id: value, storage, ty, is_live: true };
            return;
        }

        // An array of references is no pointer, so it cannot say how they alias.
        if variable.ty.is_reference() {
            let is_restricted = variable.qualifiers.flags.has(Flags::RESTRICT);
            let aliasing = if is_restricted { Decoration::Restrict } else { Decoration::Aliased };
            self.module.decorate(target, aliasing, None);
        }

        self.declared.bindings[parameter.0 as usize] = Binding::Value(value);

        // What is written, or may be indexed with a variable, needs an address.
        let indexable = Contents::ARRAY | Contents::MATRIX | Contents::COOPERATIVE;
        let is_indexable = self.program.types.holds(variable.ty, indexable);
        if variable.is_written || variable.is_used && is_indexable {
            let local = self.local(parameter);
            self.function.body.store(local, value, None);
        }
    }
}
