//! Functions and calls. Inputs are passed by value, and outputs through a variable that is copied back.

use smallvec::SmallVec;
use spirant_spirv::{Capability, Decoration, Encode, Id, LinkageType, Literal, Op, StorageClass};

use super::decorations::Target;
use super::places::Place;
use super::variables::Binding;
use super::{Generator, Ids};
use crate::gather::Gather;
use crate::ir::*;
use crate::{DebugInfo, debug, link};

/// The type and storage class of each opaque argument. A function is written once for each way that it is called,
/// because an image's format and storage class are part of its pointer's type.
pub type Handles = SmallVec<[(Type, StorageClass); 2]>;
pub type Instance = (FuncId, Handles);

impl Generator<'_> {
    /// Writes every function that is needed, and gives the entry point.
    pub(super) fn functions(&mut self) -> Option<Id> {
        let entry_point = self.program.entry_point.map(|function| self.function_id(function, Handles::new()));
        if self.options.library {
            self.needs.capability(Capability::Linkage);
        }
        if let Some(&(variable, _)) = self.program.global_initializers.first().filter(|_| entry_point.is_none()) {
            let message = "a file without the entry point can give a global only a constant initializer";
            self.fail(self.program[variable].span, message.into());
        }
        if self.options.library || self.options.keep_uncalled {
            for function in link::reachable(self.program, self.options, |_| String::new()).unwrap_or_default() {
                self.function_id(function, self.declared_handles(function));
            }
        }
        let mut next = 0;
        while let Some((instance, id)) = self.queue.get(next).filter(|_| !self.is_too_large()).cloned() {
            self.function(&instance, id);
            next += 1;
        }
        entry_point
    }

    fn is_handle(&self, ty: Type) -> bool {
        self.program.types.contents(ty).has(Contents::OPAQUE)
    }

    fn declared_handles(&self, function: FuncId) -> Handles {
        let uniform = Qualifiers { storage: Storage::Uniform, ..Qualifiers::default() };
        let types = self.program[function]
            .parameters()
            .map(|parameter| self.program[parameter].ty)
            .filter(|&ty| self.is_handle(ty) && !self.is_dropped(ty));
        types
            .map(|ty| (ty, if self.is_stateful(ty) { StorageClass::Private } else { self.storage_class(&uniform, ty) }))
            .collect()
    }

    pub(super) fn function_id(&mut self, function: FuncId, handles: Handles) -> Id {
        *self.instances.entry((function, handles)).or_insert_with_key(|instance| {
            self.bound += 1;
            self.queue.push((instance.clone(), Id(self.bound - 1)));
            Id(self.bound - 1)
        })
    }

    fn function(&mut self, (source, handles): &Instance, id: Id) {
        let function = &self.program[*source];
        let (mut signature, mut remaining) = (Ids::from_elem(self.ty(function.result), 1), handles.iter());
        self.note_arithmetic(function.result);
        let mut pointers = SmallVec::<[Option<(Type, StorageClass)>; 8]>::new();
        let parameters: SmallVec<[VarId; 8]> =
            function.parameters().filter(|&it| !self.is_dropped(self.program[it].ty)).gather();
        for Variable { ty, qualifiers, .. } in parameters.iter().copied().map(|parameter| &self.program[parameter]) {
            let is_output = matches!(qualifiers.storage, Storage::Out | Storage::InOut);
            let pointer = if self.is_handle(*ty) {
                remaining.next().copied()
            } else {
                is_output.then_some((*ty, StorageClass::Function))
            };
            let pointee = self.ty(pointer.map_or(*ty, |it| it.0));
            signature.push(pointer.map_or(pointee, |it| self.pointer(it.1, pointee)));
            pointers.push(pointer);
            self.note_arithmetic(*ty);
        }
        let function_type = self.intern(Op::TypeFunction, None, &signature[..]);
        let (first, label) = (self.bound, Id(self.bound + parameters.len() as u32));
        self.bound = label.0 + 1;
        let section = if function.body.is_some() { &mut self.out.functions } else { &mut self.out.prototypes };
        if self.options.debug_info != DebugInfo::None && function.body.is_some() {
            debug::mark_declaration(section, id, Some(function.name), function.span);
        }
        section.function(signature[0], id, function.control, function_type);
        signature[1..].iter().zip(first..).for_each(|(&ty, parameter)| section.function_parameter(ty, Id(parameter)));
        self.describe_function(*source, id, handles);
        let Some(body) = function.body.clone() else { return self.out.prototypes.function_end() };

        self.block = Some(label);
        for ((parameter, pointer), value) in parameters.into_iter().zip(pointers).zip((first..).map(Id)) {
            self.bind_parameter(parameter, value, pointer);
            self.mark_local(parameter);
        }
        let statements = &self.program.statements[body.start as usize..body.end as usize];
        if !handles.is_empty() {
            for statement in statements {
                if let Statement::Declare(local, _) = statement {
                    self.bindings[local.0 as usize] = Binding::Unset;
                }
            }
        }
        self.is_entry_point = self.program.entry_point == Some(*source);
        if self.is_entry_point {
            self.restate_initializers();
            self.program.global_initializers.iter().for_each(|&(variable, value)| self.initialize(variable, value));
        }
        self.statements(statements);
        if self.block.is_some() && function.result == Type::VOID {
            self.statements(&[Statement::Return(None)]);
        } else if self.block.is_some() {
            let value = self.undefined(signature[0]);
            self.terminate(Op::ReturnValue, &[value]);
        }
        self.out.functions.label(label);
        for section in [&mut self.locals, &mut self.body] {
            self.out.functions.append(section);
            section.clear();
        }
        self.out.functions.function_end();
    }

    fn describe_function(&mut self, source: FuncId, id: Id, handles: &Handles) {
        let function = &self.program[source];
        let name = self.text(function.name);
        self.out.names.name(id, name);
        self.decorate_precision(Target(id, None), &function.qualifiers);
        if self.options.library && self.program.entry_point != Some(source) && *handles == self.declared_handles(source)
        {
            let types: Vec<String> = function
                .parameters()
                .map(|it| self.program.types.name(self.program[it].ty, &self.session.names))
                .collect();
            let linkage = if function.body.is_some() { LinkageType::Export } else { LinkageType::Import };
            self.out
                .decorations
                .decorate(id, Decoration::linkage_attributes(&format!("{name}({})", types.join(",")), linkage));
        } else if function.body.is_none() {
            self.fail(
                function.span,
                format!("`{name}` has no body here, so it cannot be given an image that has a format"),
            );
        }
    }

    fn bind_parameter(&mut self, parameter: VarId, value: Id, pointer: Option<(Type, StorageClass)>) {
        let variable = &self.program[parameter];
        if let Some(name) = variable.name {
            self.out.names.name(value, self.text(name));
        }
        self.decorate_precision(Target(value, None), &variable.qualifiers);
        if variable.qualifiers.flags.has(Flags::NONUNIFORM) {
            self.mark_nonuniform(value);
        }
        if let Some((ty, storage)) = pointer {
            self.decorate_aliasing(value, variable, [Decoration::AliasedPointer, Decoration::RestrictPointer]);
            if self.is_handle(ty) {
                self.decorate_memory(Target(value, None), variable.qualifiers.flags);
            }
            self.bindings[parameter.0 as usize] = Binding::Pointer { id: value, storage, ty, is_live: true };
            return;
        }
        self.decorate_aliasing(value, variable, [Decoration::Aliased, Decoration::Restrict]);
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

    #[inline(never)]
    pub(super) fn call(&mut self, id: ExprId, function: FuncId, arguments: &[ExprId]) -> Id {
        if let Some(instruction) = self.program.instruction_of(function) {
            return self.intrinsic_call(id, function, instruction, arguments);
        }
        let (mut operands, mut handles, mut outputs) = (Ids::from_elem(Id(0), 1), Handles::new(), Vec::new());
        for (parameter, &argument) in self.program[function].parameters().zip(arguments) {
            let Variable { ty, ref qualifiers, .. } = self.program[parameter];
            if self.is_dropped(ty) {
                continue;
            }
            operands.push(match qualifiers.storage {
                _ if self.is_handle(ty) => self.handle_argument(argument, &mut handles),
                Storage::Out | Storage::InOut => {
                    self.output_argument(argument, ty, qualifiers.storage == Storage::InOut, &mut outputs)
                }
                _ => self.value(argument),
            });
        }
        operands[0] = self.function_id(function, handles);
        self.begin_operation(id);
        let result = self.typed(Op::FunctionCall, self.program[id].ty, &operands);
        self.style = super::Style::default();
        for (place, copy, ty) in &mut outputs {
            let value = self.load(copy);
            let value = self.convert(value, copy.ty, *ty);
            self.store(place, value);
        }
        result
    }

    #[inline(never)]
    fn handle_argument(&mut self, argument: ExprId, handles: &mut Handles) -> Id {
        let mut place = self.place(argument);
        if place.heap.is_some() {
            self.fail(self.span, "a descriptor in a heap cannot be passed to a function".into());
        }
        handles.push((place.ty, place.storage));
        self.address(&mut place)
    }

    #[inline(never)]
    fn output_argument(
        &mut self,
        argument: ExprId,
        ty: Type,
        is_read: bool,
        outputs: &mut Vec<(Place, Place, Type)>,
    ) -> Id {
        let (mut place, mut copy, own) = (self.place(argument), self.temporary(ty), self.program[argument].ty);
        if is_read {
            let value = self.load(&mut place);
            let value = self.convert(value, own, ty);
            self.store(&mut copy, value);
        }
        let pointer = copy.base;
        outputs.push((place, copy, own));
        pointer
    }

    #[inline(never)]
    fn intrinsic_call(&mut self, id: ExprId, function: FuncId, instruction: &IntrinsicUse, arguments: &[ExprId]) -> Id {
        let mut words = Vec::new();
        self.intrinsic_operands(instruction);
        for (parameter, &argument) in self.program[function].parameters().zip(arguments) {
            let flags = self.program[parameter].qualifiers.flags;
            if flags.has(Flags::LITERAL) {
                self.literal(argument).encode(&mut words);
            } else if flags.has(Flags::BY_REFERENCE) {
                let mut place = self.place(argument);
                words.push(self.address(&mut place).0);
            } else {
                words.push(self.value(argument).0);
            }
        }
        let words: Vec<Literal> = words.into_iter().map(Literal).collect();
        let (ty, op) = (self.program[id].ty, Op(instruction.number as u16));
        let type_id = self.ty(ty);
        self.begin_operation(id);
        if let Some(set) = instruction.set {
            let set = self.import(self.text(set));
            return self.emit_with(
                Op::ExtInst,
                type_id,
                &[set],
                &[&[Literal(instruction.number)], &words[..]].concat(),
            );
        } else if ty != Type::VOID {
            return self.emit_with(op, type_id, &[], &words);
        }
        self.body.begin(op).put(&words[..]);
        if matches!(
            op,
            Op::Kill
                | Op::Return
                | Op::Unreachable
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
        ) {
            let label = self.id();
            self.open(label);
        }
        Id(0)
    }
}
