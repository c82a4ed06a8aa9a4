//! What GLSL lets a stage declare, and no module for the target can say. The options have been
//! applied by now, since they add and change declarations.

use spirant_syntax::{Client, Code, Session, Span, Stage};

use super::imports::check_imports;
use super::{is_flattened, report};
use crate::Options;
use crate::ir::*;

pub fn check_target(session: &mut Session, program: &Program, options: &Options, end: Span) {
    // Vulkan, VUID-StandaloneSpirv-PixelCenterInteger-04654.
    if options.client == Client::Vulkan && program.modes.has(Key::PixelCenterInteger) {
        report(
            session,
            Code::Unavailable,
            end,
            "`pixel_center_integer` is not available for Vulkan".into(),
        );
    }

    for variable in program.globals.iter().map(|&id| &program[id]) {
        if variable.span == Span::NONE || variable.is_redeclared {
            check_built_in(session, program, options, variable, end);
        }

        // The sizes are multiplied into one, and give the stride of each index.
        let is_specialized = |size| matches!(size, Size::Specialized(..));
        if is_flattened(program, options, variable)
            && program.types.dimensions(variable.ty).any(is_specialized)
        {
            report(
                session,
                Code::NotInTarget,
                variable.span,
                "an array of arrays of resources cannot have a specialized size: Vulkan takes one \
                 dimension"
                    .into(),
            );
        }
    }

    if options.library {
        check_imports(session, program, options);
    }
}

fn check_built_in(
    session: &mut Session,
    program: &Program,
    options: &Options,
    variable: &Variable,
    end: Span,
) {
    // `gl_FragColor` and its like become plain outputs.
    if (program.stage, variable.qualifiers.storage) == (Stage::Fragment, Storage::Out) {
        return;
    }

    let is_in_module = variable.is_used || variable.is_redeclared || options.library;
    let members = if is_in_module { program.members_of(variable) } else { &[] };
    let mut rows = members.iter().filter_map(|member| member.built_in).chain(variable.built_in);
    if let Some(row) = rows.find(|row| row.built_in.is_none()) {
        report(
            session,
            Code::NotInTarget,
            end,
            format!("`{}` does not exist in SPIR-V", row.name.get()),
        );
    }
}
