//! Outputs that the next stage does not declare.

use spirant_syntax::Stage;

use crate::ir::*;

/// Makes each a private variable, whose stores the optimizer can then remove. `programs` are in
/// pipeline order.
#[cold]
pub fn hide_unread_outputs(programs: &mut [&mut Program]) {
    for index in 1..programs.len() {
        let Ok([producer, consumer]) = programs.get_disjoint_mut([index - 1, index]) else {
            continue;
        };
        // The invocations of a patch read each other's outputs.
        if producer.stage == Stage::TessControl || consumer.stage > Stage::Fragment {
            continue;
        }

        let locations = |program: &Program, variable: &Variable| {
            let first = variable.qualifiers.layout.get(Key::Location)?;
            let count = program.measures.locations(&program.types, variable.ty, false);
            Some(first..first.saturating_add(count))
        };

        let is_own = |program: &Program, variable: &Variable| {
            let members = program.members_of(variable);
            variable.built_in.is_none() && members.iter().all(|member| member.built_in.is_none())
        };

        let inputs = consumer.globals.iter().map(|&id| &consumer[id]);
        let inputs: Vec<_> = inputs
            .filter(|input| input.qualifiers.storage == Storage::In && is_own(consumer, input))
            .map(|input| locations(consumer, input))
            .collect();
        for id in producer.globals.clone() {
            let output = &producer[id];
            let is_plain = output.qualifiers.storage == Storage::Out
                && producer.block_of(output).is_none()
                && !output.qualifiers.layout.has(Key::XfbOffset);
            let Some(own) = locations(producer, output).filter(|_| is_plain) else { continue };
            // An input that has no location may read any output.
            if inputs.iter().all(|read| {
                read.as_ref().is_some_and(|read| read.end <= own.start || own.end <= read.start)
            }) {
                producer[id].qualifiers =
                    Qualifiers { precision: output.qualifiers.precision, ..Qualifiers::default() };
            }
        }
    }
}
