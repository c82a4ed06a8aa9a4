//! Lists the variables inside a structure or an array.

use super::{ActiveResource, Lists, MAX_VISITS, ResourceList, codes};
use crate::ir::*;
use crate::link::Side;

/// The part of a global that is being listed.
pub struct Part<'a> {
    pub side: Side<'a>,
    pub list: ResourceList,
    pub entry: ActiveResource,
    pub ty: Type,
    pub arrangement: Option<Arrangement>,
    /// The members and elements that an access goes on to pick. `None` is an index that is not
    /// constant.
    pub path: &'a [Option<u32>],
    /// Whether the next index of the path is left out of the name.
    pub drops_indices: bool,
    /// Whether an array that is this part, or a direct member of it, lists only its first element.
    pub is_first_only: bool,
}

impl<'a> Part<'a> {
    pub fn new(side: Side<'a>, list: ResourceList, entry: ActiveResource, ty: Type) -> Self {
        Self {
            side,
            list,
            entry,
            ty,
            arrangement: None,
            path: &[],
            drops_indices: false,
            is_first_only: false,
        }
    }

    /// The member or element that the path picks next.
    fn picked(&self) -> Option<u32> {
        self.path.first().copied().flatten()
    }

    fn inner(&self, name: String, offset: u64, ty: Type) -> Self {
        let offset = self.entry.offset.map(|start| start.saturating_add(offset));
        Self {
            entry: ActiveResource { name, offset, ..self.entry.clone() },
            ty,
            path: self.path.get(1..).unwrap_or_default(),
            is_first_only: false,
            ..*self
        }
    }
}

/// The variables that a value counts as, where an array of numbers is one.
pub fn count_variables(types: &Types, ty: Type, visits: &mut usize) -> u64 {
    *visits += 1;
    let Some(id) = types.base(ty).as_struct().filter(|_| *visits <= MAX_VISITS) else { return 1 };
    let counts = types[id].members.iter().map(|member| count_variables(types, member.ty, visits));
    counts.fold(0, u64::saturating_add).saturating_mul(types.elements(ty).into())
}

impl Lists {
    /// Lists the variables in a part: the one that its path picks, or else all of them.
    pub(super) fn expand(&mut self, mut part: Part<'_>) {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return;
        }
        if let Some(id) = part.ty.as_struct() {
            return self.expand_members(&part, id);
        }

        let Program { types, measures, .. } = part.side.program;
        part.entry.size = 1;
        if let Some((element, size)) = types.as_array(part.ty) {
            let plain = Arrangement { packing: Packing::Std430, ..FEEDBACK };
            let stride = if types.holds(part.ty, Contents::OPAQUE) {
                4
            } else {
                measures.extent(types, part.ty, part.arrangement.unwrap_or(plain)).stride
            };
            if part.entry.top_stride == 0 {
                part.entry.top_stride = stride;
            }

            // An array of numbers is one variable, but each element of any other array is listed.
            if element.is_aggregate() {
                return self.expand_elements(&part, element, size.default_value(), stride);
            }
            part.entry.name += if self.options.array_suffix { "[0]" } else { "" };
            let used = part.picked().map_or(size.default_value(), |index| index.saturating_add(1));
            part.entry.size = used.into();
            part.entry.stride = stride;
            part.ty = element;
        }
        part.entry.gl_type = codes::of(&types.name(part.ty, part.side.names));
        self.add(part.list, part.entry);
    }

    fn expand_members(&mut self, part: &Part<'_>, id: StructId) {
        let Program { types, measures, .. } = part.side.program;
        let members = &types[id].members;
        let indices =
            part.picked().map_or(0..members.len() as u32, |index| index..index.saturating_add(1));

        for index in indices {
            let Some(member) = members.get(index as usize) else { break };
            let dot = if part.entry.name.is_empty() { "" } else { "." };
            let name = [&part.entry.name, dot, part.side.names.text(member.name)].concat();

            let offset = |arrangement| measures.offset(types, id, arrangement, index);
            let mut inner = part.inner(name, part.arrangement.map_or(0, offset), member.ty);
            inner.arrangement = part.arrangement.map(|arrangement| arrangement.of_member(member));
            inner.is_first_only = part.is_first_only && member.ty.is_array();
            inner.entry.location = member.qualifiers.layout.get(Key::Location);
            if part.arrangement.is_some() && part.entry.top_size.is_none() {
                let size = types.dimensions(member.ty).next();
                inner.entry.top_size = Some(size.map_or(1, Size::default_value));
            }
            self.expand(inner);
        }
    }

    fn expand_elements(&mut self, part: &Part<'_>, element: Type, count: u32, stride: u64) {
        if part.drops_indices && !part.path.is_empty() {
            let inner = part.inner(part.entry.name.clone(), 0, element);
            // As in glslang, the indices after one that is not constant stay.
            return self.expand(Part { drops_indices: part.picked().is_some(), ..inner });
        }

        let indices = match part.picked() {
            // OpenGL 4.6 §7.3.1.1: a top-level array of a storage block is its first element.
            _ if part.is_first_only => 0..1,
            Some(index) => index..index.saturating_add(1),
            None => 0..count.max(1),
        };
        for index in indices {
            if self.visits > MAX_VISITS {
                break;
            }
            let name = format!("{}[{index}]", part.entry.name);
            self.expand(part.inner(name, stride.saturating_mul(index.into()), element));
        }
    }
}
