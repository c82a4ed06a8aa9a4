//! Attributes in double brackets, on loops, selections and functions
//! (GL_EXT_control_flow_attributes).

use spirant_spirv::{FunctionControl, LoopControl, Version};
use spirant_syntax::Code;
use spirant_syntax::ast;

use super::Checker;
use crate::builtins::{AttributePlace, Feature, Meaning, Namespace};
use crate::ir::{Control, FuncId, Key, Size};
use crate::sort::sort_by_number;

/// The first pair has the bits of `Flatten` and `DontFlatten` too.
const CONTRADICTIONS: [[LoopControl; 2]; 4] = [
    [LoopControl::Unroll, LoopControl::DontUnroll],
    [LoopControl::DependencyInfinite, LoopControl::DependencyLength],
    [LoopControl::DontUnroll, LoopControl::PeelCount],
    [LoopControl::DontUnroll, LoopControl::PartialCount],
];

impl Checker<'_> {
    /// The bit or mode of an attribute, and its number. One that does not apply is ignored with a
    /// warning.
    fn attribute(
        &mut self,
        attribute: &ast::Attribute,
        places: &[AttributePlace],
    ) -> Option<(AttributePlace, u32, Option<u32>)> {
        let name = attribute.name;
        let span = attribute.name.span;
        if !self.require(Feature::Attributes, span) {
            return None;
        }

        let row = Namespace::Attributes.rows(self.text(name.symbol)).first();
        let Some((gate, Meaning::Attribute(place, value, takes_number))) =
            row.map(|row| (row.gate, row.meaning))
        else {
            self.warn(
                Code::Attribute,
                span,
                format!("unknown attribute `{}`", self.text(name.symbol)),
            );
            return None;
        };
        if !self.require_name(gate, name) {
            return None;
        }

        // `None` if the arguments do not fit, and `Some(None)` if there rightly is no number.
        let number = match (&self.ast[attribute.arguments], takes_number) {
            ([], false) => Some(None),
            ([], true) if value == LoopControl::MultipleWaitQueuesQCOM.0 => Some(Some(0)),
            (&[argument], true) => {
                let least = i128::from(
                    value == LoopControl::DependencyLength.0
                        || value == LoopControl::IterationMultiple.0,
                );
                let size = self.size(argument, "the argument of an attribute", least)?;
                if let Size::Literal(number) = size { Some(Some(number)) } else { None }
            }
            _ => None,
        };

        if number.is_none() || !places.contains(&place) {
            self.warn(
                Code::Attribute,
                span,
                format!(
                    "`{}` is ignored: it does not apply here, or not with these arguments",
                    self.text(name.symbol)
                ),
            );
            return None;
        }
        Some((place, value, number?))
    }

    /// The control mask of a loop or a selection. Of two hints that contradict each other, the
    /// first holds.
    pub(super) fn control(
        &mut self,
        attributes: ast::List<ast::Attribute>,
        place: AttributePlace,
    ) -> Control {
        if attributes.is_empty() {
            return Control::default();
        }

        let mut items: Vec<(u32, Option<u32>)> = Vec::new();
        for attribute in &self.ast[attributes] {
            let Some((_, bit, number)) = self.attribute(attribute, &[place]) else { continue };
            // A hint that the target's SPIR-V lacks is dropped, as it changes no result.
            let since = match LoopControl(bit) {
                LoopControl::Unroll
                | LoopControl::DontUnroll
                | LoopControl::MultipleWaitQueuesQCOM => Version::V1_0,
                LoopControl::DependencyInfinite | LoopControl::DependencyLength => Version::V1_1,
                _ => Version::V1_4,
            };
            let contradicts = |other: u32| {
                CONTRADICTIONS.iter().any(|pair| pair[0].0 | pair[1].0 == other | bit)
                    || other == bit
            };
            let is_contradicted = items.iter().any(|&(other, _)| contradicts(other));
            if self.options.spirv_version >= since && !is_contradicted {
                items.push((bit, number));
            }
        }

        // SPIR-V §3.2.22: the numbers follow in the order of their bits.
        sort_by_number(&mut items, |&(bit, _)| bit.into());
        let start = self.program.values.len() as u32;
        let mut mask = 0;
        for (bit, number) in items {
            mask |= bit;
            self.program.values.extend(number.map(u64::from));
        }
        Control { mask, parameters: (start, self.program.values.len() as u32) }
    }

    pub(super) fn function_attributes(
        &mut self,
        id: FuncId,
        attributes: ast::List<ast::Attribute>,
    ) {
        for attribute in &self.ast[attributes] {
            match self.attribute(attribute, &[AttributePlace::Function, AttributePlace::EntryPoint])
            {
                Some((AttributePlace::EntryPoint, mode, _)) => {
                    self.program.modes.set(Key::Mode, mode)
                }
                Some((_, bit, _)) if self.program[id].control.0 & !bit != 0 => {
                    error!(
                        self,
                        Attribute,
                        attribute.name.span,
                        "a function cannot be both `inline` and `noinline`"
                    );
                }
                Some((_, bit, _)) => self.program[id].control = FunctionControl(bit),
                None => {}
            }
        }
    }
}
