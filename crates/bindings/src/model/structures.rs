//! Lays out the host's structures so that each member has the shader's offset.
//!
//! SPIR-V gives offsets and strides, but no size of a structure. So a type is given the room up to
//! whatever follows it, and takes its usual size only if that fits.

use rustc_hash::FxHashMap;
use spirant_reflect::{self as reflect, Base, Member, Pipeline};
use spirant_spirv::Id;

use super::shape::{self, Cause, Extent, Leaf, Level, Shape};
use super::{Element, Field, HostType, Name, Structure};

/// C promises no deeper nesting, and rustc gives up at twice as much.
const MAX_DEPTH: usize = 63;
const MAX_STEPS: usize = 1 << 20;
const OVERLAP: Cause = "overlaps what follows it";

/// Something of the module at this position in the pipeline.
pub type InModule<T> = (usize, T);

pub struct Builder<'a> {
    pipeline: &'a Pipeline,
    pub structures: Vec<Structure>,
    /// Equal structures are one, even if they come from several modules.
    positions: FxHashMap<Structure, usize>,
    /// The host's type for a structure of a module at a size.
    built: FxHashMap<(InModule<Id>, u64), HostType>,
    extents: FxHashMap<InModule<Id>, Extent>,
    /// The least stride of the arrays of each structure.
    strides: FxHashMap<InModule<Id>, u64>,
    /// The structures that the buffer references so far point to.
    pub referenced: Vec<InModule<Id>>,
    /// The members that lead to the one at hand. After an error they say where it is.
    pub path: Vec<String>,
    steps: usize,
}

impl<'a> Builder<'a> {
    pub fn new(pipeline: &'a Pipeline) -> Self {
        let mut strides = FxHashMap::default();
        for (position, module) in pipeline.modules.iter().enumerate() {
            let members = module.reflection.structures.values().flat_map(|own| &own.members);
            for member in members.filter(|member| !member.ty.is_pointer) {
                if let (Base::Structure(id), Some(&stride @ 1..)) =
                    (member.ty.base, member.array_strides.last())
                {
                    let least = strides.entry((position, id)).or_insert(u64::MAX);
                    *least = u64::from(stride).min(*least);
                }
            }
        }
        Builder {
            pipeline,
            structures: Vec::new(),
            positions: FxHashMap::default(),
            built: FxHashMap::default(),
            extents: FxHashMap::default(),
            strides,
            referenced: Vec::new(),
            path: Vec::new(),
            steps: 0,
        }
    }

    pub fn declared(&self, (module, id): InModule<Id>) -> Result<&'a reflect::Structure, Cause> {
        self.pipeline.modules[module].reflection.structures.get(&id).ok_or("is not defined")
    }

    fn step(&mut self, depth: usize) -> Result<(), Cause> {
        self.steps += 1;
        if depth > MAX_DEPTH {
            Err("nests arrays and structures deeper than the limit of 63")
        } else if self.steps > MAX_STEPS {
            Err("brings the members and arrays of all blocks past the limit of 1048576")
        } else {
            Ok(())
        }
    }

    pub fn extent(&mut self, key: InModule<Id>, depth: usize) -> Result<Extent, Cause> {
        if let Some(&known) = self.extents.get(&key) {
            return Ok(known);
        }

        let mut all = Extent { tight: 0, full: 0, alignment: 1 };
        for (index, member) in self.declared(key)?.members.iter().enumerate() {
            self.path.push(member_name(index, member).text);
            self.step(depth)?;
            let offset = u64::from(member.offset.ok_or("has no offset")?);
            let shape = Shape::of(member)?;
            let leaf = match shape.leaf {
                Leaf::Numbers(ty) => Extent::of(&ty),
                Leaf::Line(number, count) => Extent::of(&number.array(count)),
                Leaf::Structure(id) => self.extent((key.0, id), depth + 1)?,
            };
            let own = shape.levels.iter().rfold(leaf, Extent::repeated);

            all.tight = all.tight.max(offset.saturating_add(own.tight));
            all.full = all.full.max(offset.saturating_add(own.full));
            all.alignment = all.alignment.max(own.alignment);
            if all.tight.max(all.full) > u32::MAX.into() {
                return Err("ends 4 GiB or more into its block");
            }
            self.path.pop();
        }
        all.full = all.full.next_multiple_of(all.alignment);
        self.extents.insert(key, all);
        Ok(all)
    }

    /// A structure of these members, with `size` bytes or else up to its runtime array.
    pub fn structure(
        &mut self,
        name: Name,
        members: &[InModule<(usize, &Member)>],
        mut size: u64,
        depth: usize,
    ) -> Result<HostType, Cause> {
        let offset_of = |member: &Member| u64::from(member.offset.unwrap_or(0));
        let mut fields = Vec::new();
        let mut tail = None;

        for (position, &(module, (index, member))) in members.iter().enumerate() {
            let name = member_name(index, member);
            self.path.push(name.text.clone());
            if let (true, Base::Structure(id)) = (member.ty.is_pointer, member.ty.base) {
                self.referenced.push((module, id));
            }

            let shape = Shape::of(member)?;
            let what = Contents { module, member, leaf: &shape.leaf };
            let offset = offset_of(member);
            let next = members.get(position + 1).map(|(_, (_, next))| offset_of(next));
            let field = |ty| Field { name, ty, offset, note: shape::note(member) };
            if !shape::is_runtime_array(member) {
                let room = next.unwrap_or(size).checked_sub(offset).ok_or(OVERLAP)?;
                fields.push(field(self.within(what, &shape.levels, room, depth)?));
            } else if depth == 0 && next.is_none() {
                let stride = shape.levels[0].stride;
                tail = Some(field(self.exactly(what, &shape.levels[1..], stride, 1)?));
                size = offset;
            } else {
                return Err("is a runtime array that does not end its block");
            }
            self.path.pop();
        }
        Ok(self.add(name, fields, tail, size, false))
    }

    /// The host's type for nested arrays of a leaf, in at most `room` bytes.
    fn within(
        &mut self,
        what: Contents<'_>,
        levels: &[Level],
        room: u64,
        depth: usize,
    ) -> Result<HostType, Cause> {
        self.step(depth)?;
        let Some((&Level { length, stride }, inner)) = levels.split_first() else {
            let ty = self.leaf(what, room, depth)?;
            return if ty.size <= room { Ok(ty) } else { Err(OVERLAP) };
        };

        let element = self.exactly(what, inner, stride, depth + 1)?;
        if length * stride <= room {
            return Ok(element.array(length));
        }

        // The next member starts in the padding of the last element, which therefore stands apart.
        let offset = (length - 1) * stride;
        let last = self.within(what, inner, room.checked_sub(offset).ok_or(OVERLAP)?, depth + 1)?;
        let size = offset + last.size;
        let fields = vec![
            Field::part("first", element.array(length - 1), 0),
            Field::part("last", last, offset),
        ];
        Ok(self.add(self.helper_name("Split", what), fields, None, size, false))
    }

    /// Like [`within`](Self::within), for the element of an array, which fills its stride.
    fn exactly(
        &mut self,
        what: Contents<'_>,
        levels: &[Level],
        size: u64,
        depth: usize,
    ) -> Result<HostType, Cause> {
        match (levels, what.leaf) {
            ([], &Leaf::Structure(id)) => return self.nested((what.module, id), size, depth),
            // As in libraries of vectors, a padded column is a longer one.
            ([], Leaf::Line(number, count))
                if size == 4 * number.size && size >= count * number.size =>
            {
                return Ok(number.clone().array(4));
            }
            _ => {}
        }

        let value = self.within(what, levels, size, depth)?;
        if value.size == size {
            return Ok(value);
        }
        let fields = vec![Field::part("value", value, 0)];
        Ok(self.add(self.helper_name("Padded", what), fields, None, size, true))
    }

    fn leaf(&mut self, what: Contents<'_>, room: u64, depth: usize) -> Result<HostType, Cause> {
        let key = match what.leaf {
            Leaf::Numbers(ty) => return Ok(ty.clone()),
            Leaf::Line(number, count) => return Ok(number.clone().array(*count)),
            Leaf::Structure(id) => (what.module, *id),
        };
        // With the size that it has in arrays, a structure is one type wherever it is used.
        let extent = self.extent(key, depth + 1)?;
        let mut sizes = self.strides.get(&key).copied().into_iter().chain([extent.full]);
        let size = sizes.find(|size| (extent.tight..=room).contains(size));
        self.nested(key, size.unwrap_or(extent.tight), depth)
    }

    fn nested(&mut self, key: InModule<Id>, size: u64, depth: usize) -> Result<HostType, Cause> {
        if let Some(known) = self.built.get(&(key, size)) {
            return Ok(known.clone());
        }
        let name = self.structure_name(key)?;
        let ty = self.structure(name, &self.members(key)?, size, depth + 1)?;
        self.built.insert((key, size), ty.clone());
        Ok(ty)
    }

    /// In order of offset, each with its index.
    pub fn members(&self, key: InModule<Id>) -> Result<Vec<InModule<(usize, &'a Member)>>, Cause> {
        let members = self.declared(key)?.members.iter().enumerate();
        let mut members: Vec<_> = members.map(|member| (key.0, member)).collect();
        members.sort_by_key(|(_, (_, member))| member.offset);
        Ok(members)
    }

    pub fn structure_name(&self, key: InModule<Id>) -> Result<Name, Cause> {
        Ok(Name::or_else(&self.declared(key)?.name, || format!("Struct{}", key.1.0)))
    }

    /// Such as `PaddedVec3`.
    fn helper_name(&self, prefix: &str, what: Contents<'_>) -> Name {
        let mut held = match what.member.ty.base {
            _ if what.member.ty.is_pointer => "Address".into(),
            Base::Structure(id) => {
                self.structure_name((what.module, id)).map_or(String::new(), |name| name.text)
            }
            base => base.to_string().replace("_t", ""),
        };
        if let Some(first) = held.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Name::invented(format!("{prefix}{held}"))
    }

    fn add(
        &mut self,
        name: Name,
        fields: Vec<Field>,
        tail: Option<Field>,
        size: u64,
        is_wrapper: bool,
    ) -> HostType {
        let structure = Structure { is_wrapper, ..Structure::padded(name, fields, tail, size) };
        let alignment = structure.alignment;
        let position = *self.positions.entry(structure).or_insert_with_key(|structure| {
            self.structures.push(structure.clone());
            self.structures.len() - 1
        });
        HostType { element: Element::Structure(position), lengths: Vec::new(), size, alignment }
    }
}

/// What the arrays of a member hold.
#[derive(Clone, Copy)]
struct Contents<'a> {
    module: usize,
    member: &'a Member,
    leaf: &'a Leaf,
}

fn member_name(index: usize, member: &Member) -> Name {
    Name::or_else(&member.name, || format!("member{index}"))
}
