//! Holds each built-in to its row: its type, its storage class, and the stages that use it (Vulkan,
//! Built-In Variables).

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration as D, StorageClass as Class};

use super::built_in_row::{Mesh, Row};
use super::built_in_table::row;
use crate::instructions::Use;
use crate::prelude::*;

/// A built-in as one variable or constant declares it.
struct Declared<'a> {
    cx: &'a Context<'a>,
    built_in: BuiltIn,
    row: Row,
    applied: &'a Applied<'a>,
    /// The variable or the constant.
    holder: Id,
}

/// The stages that use each variable or constant.
type Users = FxHashMap<Id, Stages>;

pub fn check(cx: &Context<'_>, uses: &[Use]) -> Check {
    let built_ins = cx.decorations.all().iter().filter(|applied| applied.kind == D::BuiltIn);
    if built_ins.clone().next().is_none() {
        return Ok(());
    }

    let mut users = Users::default();
    for usage in uses {
        *users.entry(usage.id).or_default() |= cx.functions[usage.function as usize].stages;
    }
    let meshes = mesh_interfaces(cx, &users)?;
    for applied in built_ins.clone().filter(|applied| applied.member.is_some()) {
        member(cx, applied).at(applied.target)?;
    }

    // Besides global variables, constants and local variables can be decorated.
    let globals = cx.globals.iter().map(|variable| variable.id(2));
    let is_other = |&id: &Id| cx.is_constant(id) || cx.defs[id].block != 0;
    let others = built_ins.map(|applied| applied.target).filter(is_other);
    for holder in globals.chain(others) {
        for applied in built_ins_of(cx, holder)? {
            let built_in = BuiltIn(applied.value());
            ensure_at!(holder, built_in != BuiltIn::VertexId, "Vulkan has no built-in VertexId");
            let Some(row) = row(built_in) else { continue };
            let stages = users.get(&holder).copied().unwrap_or_default();
            let meshes = meshes.get(&holder).map_or(&[][..], Vec::as_slice);
            Declared { cx, built_in, row, applied, holder }.check(stages, meshes).at(holder)?;
        }
    }
    Ok(())
}

/// Checks the interface of each `MeshEXT` entry point, and gives those that list each variable.
fn mesh_interfaces(cx: &Context<'_>, users: &Users) -> Check<FxHashMap<Id, Vec<Id>>> {
    let mut meshes = FxHashMap::<Id, Vec<Id>>::default();
    for entry in cx.entry_points.iter().filter(|entry| entry.stage == Stages::MESH_EXT) {
        let is_cull = |applied: &&Applied<'_>| applied.value() == BuiltIn::CullPrimitiveEXT.0;
        let mut culls = 0;
        for id in entry.interface() {
            meshes.entry(id).or_default().push(entry.function);
            culls += built_ins_of(cx, id)?.filter(is_cull).count();
        }

        let is_used = |id| users.contains_key(&id);
        numbered!(
            "CullPrimitiveEXT-CullPrimitiveEXT-10591",
            culls <= 1 || !entry.interface().any(is_used),
            "an interface has no more than one CullPrimitiveEXT"
        );
    }
    Ok(meshes)
}

/// Checks a member that is a built-in, whether or not a variable holds its structure.
fn member(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let built_in = BuiltIn(applied.value());
    let Some(row) = row(built_in) else { return Ok(()) };
    ensure!(row.may_be_member, "the built-in {built_in} must not be a member");
    if row.may_be_arrayed {
        return Ok(());
    }
    Declared { cx, built_in, row, applied, holder: applied.target }.has_type(false, row.vuids.ty)
}

/// The `BuiltIn` decorations of an id, or of the members of the structure that it holds.
fn built_ins_of<'a>(cx: &'a Context<'a>, id: Id) -> Check<impl Iterator<Item = &'a Applied<'a>>> {
    let data = cx.innermost(cx.data_type(id));
    let own = cx.decorations.of(id);
    let members = if data.holds.any(Holds::BUILT_INS) { cx.decorations.of(data.id) } else { &[] };
    cx.spend(8 * (own.len() + members.len()))?;
    Ok(own.iter().chain(members).filter(|applied| applied.kind == D::BuiltIn))
}

impl Declared<'_> {
    /// Fails with the VUID of this number, unless a rule holds.
    fn require(&self, holds: bool, number: u16, rule: impl FnOnce() -> String) -> Check {
        let name = self.built_in;
        let vuid =
            || if number == 0 { String::new() } else { format!("{name}-{name}-{number:05}") };
        numbered!(&vuid(), holds, "the built-in {name} {}", rule());
        Ok(())
    }

    fn ty(&self) -> &Type {
        match self.applied.member {
            Some(index) => self.cx.member(self.cx.ty(self.applied.target), index as usize),
            None if self.cx.is_variable(self.holder) => self.cx.data_type(self.holder),
            None => self.cx.type_of(self.holder),
        }
    }

    /// Whether the variable, or the member that is the built-in, has a decoration.
    fn has(&self, kind: D) -> bool {
        self.cx.decorations.has(self.holder, kind)
            || self.cx.decorations.find(self.applied.target, self.applied.member, kind).is_some()
    }

    fn has_type(&self, may_be_arrayed: bool, number: u16) -> Check {
        let cx = self.cx;
        let want = self.row.want;
        let ty = self.ty();
        let fits = want.accepts(cx, ty) || (may_be_arrayed && want.accepts(cx, cx.unarrayed(ty)));
        self.require(fits, number, || format!("must be {want}"))
    }

    /// `stages` are those that use it, and `meshes` the mesh entry points that list it.
    fn check(&self, stages: Stages, meshes: &[Id]) -> Check {
        let cx = self.cx;
        let row = &self.row;
        let vuids = self.row.vuids;
        let is_member = self.applied.member.is_some();

        let class = cx.type_of(self.holder).class;
        if is!(self.built_in, BuiltIn: SamplerHeapEXT | ResourceHeapEXT) {
            return self.require(class == Class::UniformConstant, vuids.class, || {
                "must be in UniformConstant storage".into()
            });
        }

        // Only in a mesh shader do the rules for primitives apply. A variable that has a value for
        // each vertex or primitive is an array.
        let mesh = if meshes.is_empty() { None } else { row.mesh };
        let per_vertex = Stages::TESSELLATION | Stages::GEOMETRY | Stages::MESH;
        let may_be_arrayed =
            row.may_be_arrayed && !is_member && (row.mesh.is_some() || !stages.outside(per_vertex));

        // Compilers declare all of `gl_PerVertex`, so its members count only when they are used.
        let is_idle = row.may_be_arrayed && row.mesh.is_none() && stages == Stages::NONE;
        if !is_idle {
            self.has_type(may_be_arrayed, mesh.map_or(vuids.ty, |mesh| mesh.ty))?;
        }
        if let Some(mesh) = mesh
            && stages.any(Stages::MESH_EXT)
        {
            for &function in meshes {
                self.per_primitive(mesh, function)?;
            }
        }

        // A constant such as `WorkgroupSize` counts as an input.
        let (allowed, number) = match class {
            Class::Output => (row.outputs, vuids.output),
            _ if class == Class::Input || cx.is_constant(self.holder) => (row.inputs, vuids.input),
            _ => (Stages::NONE, 0),
        };
        self.require(allowed != Stages::NONE, vuids.class, || {
            format!("must not be in {class} storage")
        })?;

        let either = row.inputs | row.outputs;
        self.require(!stages.outside(either), vuids.stage, || format!("is only for {either}"))?;
        self.require(!stages.outside(allowed), number, || {
            format!("is in {class} storage only for {allowed}")
        })?;
        self.further_needs(stages)
    }

    /// Checks an output that the mesh shader `function` has for each primitive.
    fn per_primitive(&self, mesh: Mesh, function: Id) -> Check {
        let cx = self.cx;
        let is_member = self.applied.member.is_some();
        let data = cx.data_type(self.holder);

        // Indices need the mode of their topology. Anything else needs a value for each primitive.
        match mesh.topology {
            Some(mode) => self.require(cx.has_mode(function, mode), mesh.declared, || {
                format!("needs the mode {mode}")
            })?,
            None => {
                let is_listed =
                    if is_member { cx.is_block(cx.innermost(data)) } else { data.is_array() };
                self.require(is_listed, mesh.ty, || {
                    "must be an array, or in a block, in a mesh shader".into()
                })?;
                self.require(self.has(D::PerPrimitiveEXT), mesh.declared, || {
                    "must be PerPrimitiveEXT in a mesh shader".into()
                })?;
            }
        }

        let primitives =
            cx.mode(function, ExecutionMode::OutputPrimitivesEXT).map_or(0, |mode| mode.word(3));
        let has_length = !data.is_array() || data.may_count(primitives as usize);
        self.require(has_length, mesh.lengths[usize::from(is_member)], || {
            format!("must have an element for each of the {primitives} primitives")
        })
    }

    /// The few rules that a row cannot say.
    fn further_needs(&self, stages: Stages) -> Check {
        use Capability as C;
        let cx = self.cx;
        let is_early = stages.any(Stages::VERTEX | Stages::TESS_EVALUATION);
        let needs = |capabilities: &[C], number| {
            self.require(cx.has_any(capabilities), number, || {
                format!("needs the capability {} here", one_of(capabilities))
            })
        };

        match self.built_in {
            BuiltIn::FragDepth => {
                self.require(!stages.any(Stages::LACKS_DEPTH_REPLACING), 4216, || {
                    "needs the mode DepthReplacing".into()
                })
            }
            // In core Vulkan 1.0, only a geometry shader can write these two.
            BuiltIn::Layer if is_early => {
                needs(&[C::ShaderViewportIndexLayerEXT, C::ShaderLayer], 4273)
            }
            BuiltIn::ViewportIndex if is_early => {
                needs(&[C::ShaderViewportIndexLayerEXT, C::ShaderViewportIndex], 4405)
            }
            BuiltIn::PrimitiveId if stages.any(Stages::FRAGMENT) => {
                let has_primitives = cx.has_any(&[
                    C::Geometry,
                    C::Tessellation,
                    C::MeshShadingEXT,
                    C::MeshShadingNV,
                ]);
                numbered!(
                    "PrimitiveId-Fragment-04333",
                    has_primitives,
                    "in a fragment shader, PrimitiveId needs a geometry, tessellation or mesh \
                     capability"
                );
                Ok(())
            }
            BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter => {
                numbered!(
                    "TessLevelInner-10880",
                    self.has(D::Patch),
                    "the built-in {} needs the decoration Patch",
                    self.built_in
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
