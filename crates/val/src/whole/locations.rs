//! The locations and components of inputs and outputs (Vulkan, Location and Component Assignment).

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spirant_spirv::{Decoration as D, StorageClass as Class};

use crate::prelude::*;

/// Locations from here on are beyond every device, and are not compared.
const LOCATIONS: u64 = 4096;

/// A set of locations, within which no component may be taken twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    class: Class,
    is_patch: bool,
    /// The `Index` of a fragment output, or the `Stream` of a geometry output.
    index: u32,
}

struct Checker<'a> {
    cx: &'a Context<'a>,
    /// The locations that each of [`Context::types`] takes, if it can have any.
    sizes: Vec<Option<u64>>,
    /// A bit for each component that is taken, in runs of 16 locations.
    taken: FxHashMap<(Space, u64), u64>,
}

pub fn check(cx: &Context<'_>) -> Check {
    let mut checker = Checker { cx, sizes: Vec::new(), taken: FxHashMap::default() };
    let graphics = Stages::VERTEX | Stages::TESSELLATION | Stages::GEOMETRY | Stages::FRAGMENT;
    for entry in cx.entry_points.iter().filter(|entry| entry.stage.any(graphics)) {
        if entry.interface().len() != 0 && checker.sizes.is_empty() {
            checker.measure();
        }

        checker.taken = FxHashMap::default();
        // Before SPIR-V 1.4, an interface may list a variable twice.
        let mut seen = FxHashSet::with_capacity_and_hasher(entry.interface().len(), FxBuildHasher);
        for id in entry.interface().filter(|&id| seen.insert(id)) {
            checker.variable(entry.stage, id).at(id)?;
        }
    }
    Ok(())
}

impl Checker<'_> {
    /// Works out how many locations each type takes. A type comes after its parts.
    fn measure(&mut self) {
        let cx = self.cx;
        self.sizes.reserve(cx.types.len());
        for ty in &cx.types {
            let of = |part: &Type| self.size(part);
            let size = match ty.op {
                Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT => {
                    Some(if ty.width == 64 && ty.count > 2 { 2 } else { 1 })
                }
                Op::TypeMatrix | Op::TypeArray => {
                    of(cx.element(ty)).map(|size| size * u64::from(ty.count.max(1)))
                }
                Op::TypeStruct => cx.members(ty).map(of).sum(),
                Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
                    cx.has(Capability::BindlessTextureNV).then_some(1)
                }
                _ => None,
            };
            self.sizes.push(size.map(|size| size.min(LOCATIONS)));
        }
    }

    fn size(&self, ty: &Type) -> Option<u64> {
        *self.sizes.get(self.cx.defs[ty.id].ty as usize)?
    }

    fn variable(&mut self, stage: Stages, id: Id) -> Check {
        let cx = self.cx;
        let class = cx.type_of(id).class;
        let mut data = cx.data_type(id);
        let location = cx.decorations.value(id, D::Location);
        if class == Class::TileImageEXT {
            numbered!("TileImageEXT-08723", location.is_some(), "a tile image needs a Location");
            let space = Space { class, is_patch: false, index: 0 };
            return self.take(space, location.unwrap_or(0), data.count.max(1).into(), 0..1);
        }

        if !is!(class, Class: Input | Output) || cx.decorations.built_in(id).is_some() {
            return Ok(());
        }
        let is_patch = cx.decorations.has(id, D::Patch);
        let index = cx.decorations.value(id, D::Index);
        ensure!(
            index.is_none() || stage == Stages::FRAGMENT,
            "the decoration Index is only for the output of a fragment shader"
        );

        // The array that has an element for each vertex takes no locations.
        let is_per_vertex = match stage {
            Stages::TESS_CONTROL => !is_patch,
            Stages::TESS_EVALUATION | Stages::GEOMETRY => class == Class::Input && !is_patch,
            _ => cx.decorations.has(id, D::PerVertexKHR),
        };
        if is_per_vertex {
            data = cx.unarrayed(data);
        }
        if data.op == Op::TypeStruct && data.holds.any(Holds::BUILT_INS) {
            return Ok(());
        }

        let index =
            if index == Some(1) { 1 } else { cx.decorations.value(id, D::Stream).unwrap_or(0) };
        let space = Space { class, is_patch, index };
        match location {
            Some(location) => {
                self.place(space, data, location, cx.decorations.value(id, D::Component))
            }
            None => self.members(space, data),
        }
    }

    /// A variable without a location must be a block whose members each have one.
    fn members(&mut self, space: Space, data: &Type) -> Check {
        let cx = self.cx;
        let vuid = if data.op == Op::TypeStruct { "Location-04917" } else { "Location-04916" };
        numbered!(
            vuid,
            cx.decorations.has(data.id, D::Block),
            "an input or an output needs a Location"
        );

        for (index, member) in (0..).zip(cx.members(data)) {
            let value = |kind| cx.decorations.member_value(data.id, index, kind);
            let location = value(D::Location);
            numbered!(
                "Location-04919",
                location.is_some(),
                "the block has no Location, so its member {index} needs one"
            );
            let space = Space { index: value(D::Stream).unwrap_or(space.index), ..space };
            self.place(space, member, location.unwrap_or(0), value(D::Component))?;
        }
        Ok(())
    }

    fn place(&mut self, space: Space, ty: &Type, location: u32, component: Option<u32>) -> Check {
        numbered!(
            "Location-04918",
            !ty.holds.any(Holds::LOCATION),
            "the members of something that has a Location must have none"
        );
        let Some(size) = self.size(ty) else {
            return broken!("a value of the type {} cannot have a location", ty.id);
        };

        // Anything but scalars and vectors, and arrays of them, takes whole locations.
        let leaf = self.cx.innermost(ty);
        if !NUMBERS.admits(leaf) {
            return self.take(space, location, size, 0..4);
        }

        let first = u64::from(component.unwrap_or(0));
        let per_scalar = if leaf.width == 64 { 2 } else { 1 };
        let components = first..first + u64::from(leaf.count.min(4) * per_scalar);
        self.take(space, location, size, components)
    }

    /// Takes the same components in each of a run of locations. More than four take two locations
    /// at a time.
    fn take(&mut self, space: Space, first: u32, count: u64, components: Range<u64>) -> Check {
        let vuid = match space.class {
            Class::Input => "OpEntryPoint-08721",
            Class::Output => "OpEntryPoint-08722",
            _ => "TileImageEXT-08723",
        };
        let locations = first.into()..LOCATIONS.min(u64::from(first) + count);
        self.cx.spend(8 + 8 * locations.clone().count())?;

        for location in locations.step_by(if components.end > 4 { 2 } else { 1 }) {
            for slot in components.clone().map(|component| location * 4 + component) {
                let taken = self.taken.entry((space, slot / 64)).or_default();
                let bit = 1 << (slot % 64);
                numbered!(
                    vuid,
                    *taken & bit == 0,
                    "component {} of location {} is already taken",
                    slot % 4,
                    slot / 4
                );
                *taken |= bit;
            }
        }
        Ok(())
    }
}
