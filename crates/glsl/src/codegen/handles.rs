//! Opaque values as arguments: images, samplers, acceleration structures, ray queries and their
//! like.
//!
//! SPIR-V lets few of them be copied or pointed to freely, so a function is written once for each
//! way in which its opaque arguments reach it.

use super::declared::Binding;
use super::place::{Place, Subscript};
use super::routes::{Handle, Root, Route, Step};
use smallvec::SmallVec;
use spirant_spirv::{Id, Op, StorageClass};

use super::{Generator, Ids};
use crate::gather::Gather;
use crate::ir::*;

/// The places of the images and samplers that an argument of a built-in function is made of.
pub type Sources = SmallVec<[Place; 2]>;

impl Generator<'_> {
    /// The types of the parameters that stand for one opaque argument.
    pub(super) fn handle_parameters(&mut self, handle: &Handle) -> Ids {
        let mut types = Ids::new();
        match handle.root {
            Root::Pointer(ty, storage) => {
                self.module.needs.enumerant(storage);
                let pointee = self.ty(ty);
                types.push(self.module.pointer(storage, pointee));
            }
            Root::Value(ty) => types.push(self.ty(ty)),
            Root::Global(_) => {}
        }

        for step in &handle.steps {
            if let Step::Index { ty, .. } = *step {
                self.note_arithmetic(ty);
                types.push(self.ty(ty));
            }
        }
        types
    }

    /// Evaluates an opaque argument of a shader's own function.
    #[inline(never)]
    pub(super) fn handle_argument(&mut self, argument: ExprId) -> Route {
        let passed =
            |root, value| Route { handle: Handle::whole(root), values: Ids::from_elem(value, 1) };
        let mut path: SmallVec<[ExprId; 4]> =
            std::iter::successors(Some(argument), |&id| self.program.whole_or_marked(id)).gather();
        path.reverse();

        let variable = match self.program[path[0]].kind {
            ExprKind::Variable(variable)
                if !matches!(self.binding(variable), Binding::Value(_)) =>
            {
                variable
            }
            _ => return passed(Root::Value(self.program[argument].ty), self.value(argument)),
        };
        let Some(mut route) = self.start_route(variable) else {
            let mut place = self.place(argument);
            return passed(Root::Pointer(place.ty, place.storage), self.address(&mut place));
        };

        for &part in &path[1..] {
            match self.program[part].kind {
                ExprKind::Member(_, member) => route.handle.steps.push(Step::Member(member)),
                ExprKind::Index(_, index) => {
                    let is_nonuniform = self.program[argument].is_nonuniform;
                    let ty = self.program[index].ty;
                    route.handle.steps.push(Step::Index { ty, is_nonuniform });
                    route.values.push(self.value(index));
                }
                _ => {}
            }
        }
        route
    }

    /// The route to a variable, unless a pointer to any part of it can be passed.
    ///
    /// SPIR-V §2.16.1: a pointer argument is a whole variable or parameter, or an element in
    /// `UniformConstant`.
    fn start_route(&mut self, source: VarId) -> Option<Route> {
        let global = Route { handle: Handle::whole(Root::Global(source)), values: Ids::new() };
        let variable = &self.program[source];
        if let Binding::Routed(route) = self.binding(source) {
            return Some(self.function.routes[route].clone());
        }
        if variable.is_in_heap() || self.is_flattened(variable) {
            return Some(global);
        }

        let Place { base, ty, storage, .. } = self.variable_place(source);
        match storage {
            StorageClass::UniformConstant => None,
            StorageClass::Private | StorageClass::AtomicCounter => Some(Route {
                handle: Handle::whole(Root::Pointer(ty, storage)),
                values: Ids::from_elem(base, 1),
            }),
            _ => Some(global),
        }
    }

    /// The place that a parameter's route leads to.
    #[cold]
    pub(super) fn routed_place(&mut self, parameter: &Variable, route: usize) -> Place {
        let Route { handle, values } = self.function.routes[route].clone();
        let (mut place, passed) = match handle.root {
            Root::Global(global) => (self.variable_place(global), 0),
            Root::Pointer(ty, storage) => (Place::new(values[0], storage, ty), 1),
            Root::Value(ty) => (self.spill(values[0], ty), 1),
        };

        let mut next = passed;
        for step in handle.steps {
            match step {
                Step::Member(member) => self.step_to_member(&mut place, member),
                Step::Index { ty, is_nonuniform } => {
                    let index =
                        Subscript { value: values[next], ty, position: None, is_nonuniform };
                    self.step_to_index(&mut place, index);
                    next += 1;
                }
            }
        }
        place.flags = place.flags.with(parameter.qualifiers.flags);
        place
    }

    /// Evaluates the indices in an image or sampler that a built-in function is given, and loads
    /// nothing yet.
    ///
    /// SPIR-V §2.16.1: these are loaded and combined in the block that uses them, and a later
    /// argument may branch.
    pub(super) fn find_sources(&mut self, id: ExprId, sources: &mut Sources) {
        match self.program[id].kind {
            ExprKind::Copy(inner) => self.find_sources(inner, sources),
            ExprKind::Construct(parts) => {
                for &part in self.kept_parts(parts) {
                    self.find_sources(part, sources);
                }
            }
            _ => sources.push(self.place(id)),
        }
    }

    /// Loads and combines what [`Self::find_sources`] found.
    pub(super) fn load_sources<'p>(
        &mut self,
        id: ExprId,
        sources: &mut impl Iterator<Item = &'p mut Place>,
    ) -> Id {
        let Expr { kind, ty, .. } = self.program[id];
        let (op, parts) = match &kind {
            ExprKind::Copy(inner) => (Op::CopyObject, std::slice::from_ref(inner)),
            ExprKind::Construct(parts) => (Op::SampledImage, self.kept_parts(*parts)),
            _ => {
                let Some(place) = sources.next() else { return self.module.dangling_id() };
                return self.load(place);
            }
        };
        let values: Ids = parts.iter().map(|&part| self.load_sources(part, sources)).gather();

        // Where the sampler is removed, or the image is a buffer, the texture stands for the pair.
        let is_pair =
            values.len() == 2 && ty.as_image().is_some_and(|image| self.is_combined(image));
        if op == Op::SampledImage && !is_pair {
            return values[0];
        }
        self.plain(|this| {
            this.begin_operation(id);
            this.typed(op, ty, &values)
        })
    }
}

impl<'a> Generator<'a> {
    /// The texture and the sampler of a constructor, without a sampler that the options remove.
    fn kept_parts(&self, parts: List) -> &'a [ExprId] {
        let parts = &self.program[parts];
        if self.options.combine_samplers { &parts[..1] } else { parts }
    }
}
