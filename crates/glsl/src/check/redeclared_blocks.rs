//! Redeclaring built-in blocks (GLSL §7.5).

use super::Checker;
use crate::builtins::{At, BlockRow, Feature, VariableRow};
use crate::ir::*;
use rustc_hash::FxHashSet;
use spirant_syntax::ast::Name;
use spirant_syntax::{Span, Stage};

impl Checker<'_> {
    /// Says whether the block is a built-in one, whose members are then replaced by those of
    /// `written`.
    pub(super) fn redeclare_block(
        &mut self,
        name: Name,
        instance: Option<Name>,
        written: StructId,
        new: &Variable,
    ) -> bool {
        let named =
            |row: &At<BlockRow>| row.name.get() == self.text(name.symbol) && self.allows(row.gate);
        let Some(row) =
            At::<BlockRow>::all().filter(named).find(|row| row.storage == new.qualifiers.storage)
        else {
            // No module has the compatibility profile's block of fragment inputs.
            return self.stage() == Stage::Fragment
                && self.text(name.symbol) == "gl_PerFragment"
                && !self.generates_code()
                && self.dialect.version.profile == spirant_syntax::Profile::Compatibility;
        };
        self.require(Feature::RedeclareBlock, name.span);

        let id = self.built_in_block(row);
        let old = self.program[id].clone();
        let Some(block) = self.program.block_of(&old) else { return true };
        let dimensions = |ty: Type| self.program.types.dimensions(ty).count();
        let is_passed_through = new.qualifiers.layout.has(Key::Passthrough) && instance.is_none();
        if (instance.map(|instance| instance.symbol) != old.name
            || dimensions(old.ty) != dimensions(new.ty))
            && !is_passed_through
        {
            let wanted = if old.name.is_some() {
                format!("as the array `{}[]`", row.instance.get())
            } else {
                "without an instance name".into()
            };
            error!(
                self,
                Redeclaration,
                new.span,
                "`{}` must be redeclared {wanted}",
                row.name.get()
            );
            return true;
        }

        if self.block_names.insert((name.symbol, row.storage as u8), name.span).is_some()
            || old.is_used && self.linkage.unit == 1
        {
            error!(
                self,
                Redeclaration,
                name.span,
                "`{}` can be redeclared only once, and before it is used",
                row.name.get()
            );
            return true;
        }

        if new.qualifiers.layout.has(Key::Location) {
            error!(self, Redeclaration, new.span, "`{}` cannot have a location", row.name.get());
        }
        if new.qualifiers.flags.has(Flags::PER_PRIMITIVE)
            && !old.qualifiers.flags.has(Flags::PER_PRIMITIVE)
        {
            error!(self, Redeclaration, new.span, "`{}` is not for each primitive", row.name.get());
        }

        let mut declared = self.program.types[written].take_members();
        let names: FxHashSet<_> = declared.iter().map(|member| member.name).collect();
        if *self.linkage.redeclared_members.entry(id).or_insert_with(|| names.clone()) != names {
            error!(
                self,
                Redeclaration,
                name.span,
                "`{}` is redeclared with other members in an earlier file",
                row.name.get()
            );
            return true;
        }

        for mut member in self.program.types[block].take_members() {
            match declared.iter().position(|new| new.name == member.name) {
                Some(position) => {
                    let earlier = member.ty;
                    self.redeclare_block_member(&mut member, declared.remove(position));
                    if old.is_redeclared {
                        self.check_same_sizes(earlier, &member);
                    }
                }
                // Code that an earlier file has already checked refers to the members by position.
                None if old.is_used => {}
                None => continue,
            }
            self.program.types[block].push(member);
        }

        for extra in declared {
            self.not_a_built_in_member(row, extra.name, name.span);
        }
        self.program.types.summarize(block);
        let ty = self.program.types.with_base(new.ty, Type::structure(block));
        let variable = &mut self.program[id];
        variable.ty = ty;
        variable.span = name.span;
        variable.is_redeclared = true;
        variable.qualifiers.layout = new.qualifiers.layout.clone();
        self.fit_to_stage(id, new.span);
        true
    }

    /// GLSL §4.3.9: a member keeps each size that an earlier file gave it.
    fn check_same_sizes(&mut self, earlier: Type, member: &Member) {
        let types = &self.program.types;
        let is_changed = |(old, new): (Size, Size)| old != Size::Unsized && old != new;
        if types.dimensions(earlier).zip(types.dimensions(member.ty)).any(is_changed) {
            let name = self.text(member.name);
            error!(self, LinkMismatch, member.span, "`{name}` has another size in an earlier file");
        }
    }

    pub(super) fn redeclare_block_member(&mut self, member: &mut Member, new: Member) {
        if let Some(row) = member.built_in {
            let name = Name { symbol: new.name, span: new.span };
            let shape =
                |ty: Type| (self.program.types.base(ty), self.program.types.summary(ty).depth);
            member.ty = if member.qualifiers.flags.has(Flags::PER_VIEW)
                && shape(new.ty) == shape(member.ty)
            {
                self.sized_like(new.ty, member.ty)
            } else {
                self.redeclared_type(name, &row, member.ty, member.extent, new.ty)
            };
        }

        let is_placed = new.qualifiers.layout.has_any(&[Key::Location, Key::Component]);
        if is_placed || new.qualifiers.flags.has(Flags::PATCH) {
            error!(
                self,
                Redeclaration, new.span, "a built-in member cannot have a location or be `patch`"
            );
        }
        member.qualifiers.flags = member.qualifiers.flags.with(new.qualifiers.flags);
        member.qualifiers.layout = new.qualifiers.layout;
        member.span = new.span;
    }

    /// Reports a name that a built-in block lacks, unless it is a member that an extension would
    /// add.
    pub(super) fn not_a_built_in_member(
        &mut self,
        block: At<BlockRow>,
        name: spirant_syntax::Symbol,
        span: Span,
    ) {
        let row = At::<VariableRow>::all()
            .find(|row| row.group == block.group && row.name.get() == self.text(name));
        if row.is_none_or(|row| row.gate.get().extensions.get().is_empty()) {
            error!(
                self,
                NoMember,
                span,
                "`{}` has no member `{}`",
                block.name.get(),
                self.text(name)
            );
        }
    }
}
