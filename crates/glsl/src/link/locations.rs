//! The locations that variables take (GLSL §4.4.1): two may share one only in different components.

use std::ops::Range;

use spirant_fold::ScalarType;
use spirant_syntax::{Client, Code, Diagnostic, Span, Stage};

use crate::Options;
use crate::builtins::Limit;
use crate::ir::*;

#[derive(Clone)]
struct Claim {
    storage: Storage,
    locations: Range<u32>,
    components: Range<u32>,
    index: u32,
    /// What the variables that share a location must agree on.
    scalar: ScalarType,
    interpolation: Flags,
}

/// The locations that are taken so far.
#[derive(Default)]
pub struct Locations {
    claims: Vec<Claim>,
}

pub fn overlap<T: Ord + Copy>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

impl Locations {
    /// Takes the locations of a variable, or of the members of a block.
    pub fn claim(
        &mut self,
        program: &Program,
        options: &Options,
        variable: &Variable,
    ) -> Result<(), Box<Diagnostic>> {
        let types = &program.types;
        // An array with an element for each view takes the locations of one.
        let is_per_view = |qualifiers: &Qualifiers| qualifiers.flags.has(Flags::PER_VIEW);

        let block = program.block_of(variable).filter(|_| variable.qualifiers.storage.is_varying());
        let members = block.map_or(&[][..], |block| &types[block].members);
        if members.iter().any(|member| is_per_view(&member.qualifiers)) {
            return Ok(());
        }

        let ty = program.type_per_vertex(variable);
        let is_repeated = is_per_view(&variable.qualifiers) && ty.is_array();
        let ty = if is_repeated { types.element(ty) } else { ty };
        self.claim_one(program, options, &variable.qualifiers, ty, variable.span)?;
        for member in members {
            self.claim_one(program, options, &member.qualifiers, member.ty, member.span)?;
        }
        Ok(())
    }

    fn claim_one(
        &mut self,
        program: &Program,
        options: &Options,
        qualifiers: &Qualifiers,
        ty: Type,
        span: Span,
    ) -> Result<(), Box<Diagnostic>> {
        let Some(location) = qualifiers.layout.get(Key::Location).filter(|_| !ty.is_error()) else {
            return Ok(());
        };
        let types = &program.types;
        let base = types.base(ty);
        let storage = qualifiers.storage.outgoing();
        let is_opengl_attribute = storage == Storage::In
            && program.stage == Stage::Vertex
            && options.client != Client::Vulkan;

        let count = match storage {
            Storage::In | Storage::Out => {
                program.measures.locations(types, ty, is_opengl_attribute)
            }
            Storage::Uniform | Storage::TileImage => types.elements(ty),
            _ => 1,
        };
        let first = qualifiers.layout.get(Key::Component).unwrap_or(0);
        let is_vector = storage.is_varying() && base.is_numeric() && !base.is_matrix();
        let width = if is_vector { base.rows() * base.scalar().bits().div_ceil(32) } else { 4 };

        // Signed and unsigned integers may share a location.
        let signed =
            ScalarType::integer(base.scalar().bits(), true).filter(|_| base.scalar().is_integer());
        let claim = Claim {
            storage,
            locations: location..location.saturating_add(count),
            components: first..first + width,
            index: qualifiers.layout.get(Key::Index).unwrap_or(0),
            scalar: signed.unwrap_or(base.scalar()),
            interpolation: qualifiers
                .flags
                .only(Flags::INTERPOLATION.with(Flags::AUXILIARY))
                .without(Flags::SMOOTH),
        };

        let draw_buffers = options.limit(Limit::MaxDrawBuffers);
        let is_color = storage == Storage::Out && program.stage == Stage::Fragment;
        if is_color && i64::from(claim.locations.end) > draw_buffers.into() {
            let message = format!(
                "a fragment output must lie below gl_MaxDrawBuffers, which is {draw_buffers}"
            );
            return Err(Diagnostic::error(Code::Limit, span, message).into());
        }

        // Desktop OpenGL lets vertex inputs alias.
        if is_opengl_attribute && !program.version.is_es() {
            return Ok(());
        }

        // The three or four doubles of one vector leave the end of their second location free.
        let taken = if is_vector && width > 4 && ty == base && count == 2 {
            let first = Claim { locations: location..location + 1, ..claim.clone() };
            let second =
                Claim { locations: location + 1..location + 2, components: 0..width - 4, ..claim };
            self.take(first).and_then(|()| self.take(second))
        } else {
            self.take(claim)
        };
        taken.map_err(|message| Diagnostic::error(Code::Overlap, span, message).into())
    }

    fn take(&mut self, claim: Claim) -> Result<(), String> {
        for other in self.claims.iter().filter(|other| overlap(&other.locations, &claim.locations))
        {
            let location = other.locations.start.max(claim.locations.start);
            // GL_EXT_shader_tile_image: an attachment reads the color output at its location.
            let is_paired = matches!(
                (other.storage, claim.storage),
                (Storage::Out, Storage::TileImage) | (Storage::TileImage, Storage::Out)
            );
            if is_paired && other.scalar != claim.scalar {
                return Err(
                    "an attachment must have the kind of number of the output at its location"
                        .into(),
                );
            }

            if other.storage != claim.storage || other.index != claim.index {
                continue;
            }
            if overlap(&other.components, &claim.components) {
                return Err(format!("location {location} is already used"));
            }
            if other.scalar != claim.scalar || other.interpolation != claim.interpolation {
                return Err(format!(
                    "variables that share location {location} must have the same kind of number \
                     and interpolation"
                ));
            }
        }
        self.claims.push(claim);
        Ok(())
    }
}
