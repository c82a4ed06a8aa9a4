//! What a shader probably meant by a name that stands for nothing here.

use spirant_spirv::grammar::nearest;
use spirant_syntax::ast::{DeclId, DeclKind, Name, TypeKind};
use spirant_syntax::{Fix, Span, Stage, Symbol};

use super::Checker;
use super::foreign_names::{advice_on, counterpart};
use super::scope::Binding;
use crate::builtins::{Feature, Meaning, Namespace};
use crate::ir::*;

/// How many mistakes a file may have and still have each looked into.
const MAX_SUGGESTIONS: usize = 20;

/// What the place of a name calls for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Value,
    Type,
    /// A function, or the type of a constructor.
    Callee,
}

impl Wanted {
    fn takes_declared(self, binding: Binding) -> bool {
        match binding {
            Binding::Variable(_) | Binding::Member(..) => self == Self::Value,
            Binding::Function | Binding::SubroutineUniform(..) => self == Self::Callee,
            Binding::Type(_) => self != Self::Value,
            Binding::BlockName | Binding::SubroutineType(_) | Binding::Poison => false,
        }
    }

    fn takes_predefined(self, meaning: Meaning) -> bool {
        match meaning {
            Meaning::Function(_) => self == Self::Callee,
            Meaning::Type(_) | Meaning::Struct(_) | Meaning::Template(..) => self != Self::Value,
            // A misspelled qualifier is read as a type.
            Meaning::Qualifier(_) => self == Self::Type,
            Meaning::Reserved => false,
            _ => self == Self::Value,
        }
    }
}

impl Checker<'_> {
    pub(super) fn has_time_to_suggest(&self) -> bool {
        self.diagnostics.len() <= MAX_SUGGESTIONS
    }

    /// Reports a name that stands for nothing, once in a scope, with what may have been meant.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, wanted: Wanted) {
        let what = match wanted {
            Wanted::Value => "identifier",
            Wanted::Type => "type",
            Wanted::Callee => "function",
        };
        error!(self, UndeclaredName, name.span, "undeclared {what} `{}`", self.text(name.symbol));

        if self.has_time_to_suggest() {
            let is_explained = wanted == Wanted::Value
                && (self.suggest_block(name.symbol) || self.point_to_ended_scope(name.symbol))
                || self.point_further_down(name)
                || self.advise_on_name(name.symbol, wanted);
            if !is_explained {
                self.suggest(self.nearest_name(self.text(name.symbol), wanted));
            }
        }
        self.scopes.bind(name.symbol, Binding::Poison);
    }

    fn nearest_name(&self, text: &str, wanted: Wanted) -> Option<String> {
        let declared = self.scopes.visible().filter(|&(_, binding)| wanted.takes_declared(binding));
        let predefined = Namespace::Names.entries().filter(|entry| {
            let mut rows = entry.rows.get().iter();
            rows.any(|row| wanted.takes_predefined(row.meaning) && self.allows(row.gate))
        });
        let names = declared
            .map(|(symbol, _)| self.text(symbol))
            .chain(predefined.map(|entry| entry.name.get()));

        // Any name of one letter is as near as any other.
        let is_comparable = |name: &&str| text.len() > 1 || name.eq_ignore_ascii_case(text);
        nearest(text, names.filter(|&name| name != text).filter(is_comparable)).map(String::from)
    }

    /// The instances in scope, each with its block.
    fn block_instances(&self) -> impl Iterator<Item = (Symbol, Type, StructId)> {
        self.scopes.visible().filter_map(|(symbol, binding)| {
            let Binding::Variable(id) = binding else { return None };
            Some((symbol, self.program[id].ty, self.program.block_of(&self.program[id])?))
        })
    }

    /// `light` for `u.light`.
    fn suggest_block(&mut self, member: Symbol) -> bool {
        let owners = self
            .block_instances()
            .filter(|&(_, _, block)| self.program.types[block].position(member).is_some());
        let spell = |(instance, ty, _): (Symbol, Type, StructId)| {
            let index = if ty.is_array() { "[…]" } else { "" };
            format!("{}{index}.{}", self.text(instance), self.text(member))
        };
        let paths: Vec<String> = owners.take(4).map(spell).collect();
        if paths.is_empty() {
            return false;
        }

        self.help(format!("it is a member of a block; write `{}`", paths.join("` or `")));
        for path in paths.into_iter().filter(|path| !path.contains('…')) {
            self.offer(path);
        }
        true
    }

    /// `Scene.light` for `u.light`.
    #[cold]
    pub(super) fn suggest_instance(&mut self, block_name: Symbol) {
        if !self.has_time_to_suggest() || self.scopes.get(block_name) != Some(Binding::BlockName) {
            return;
        }
        let instance = self
            .block_instances()
            .find(|&(_, _, block)| self.program.types[block].name == Some(block_name));
        match instance.map(|(instance, ..)| self.text(instance).to_string()) {
            Some(instance) => {
                self.help(format!("that is the name of the block; its instance is `{instance}`"));
                self.offer(instance);
            }
            None => self.help("this block has no instance name, so name its members by themselves"),
        }
    }

    fn point_to_ended_scope(&mut self, symbol: Symbol) -> bool {
        let Some(function) = self.body.function else { return false };
        let locals = &self.program.variables[self.program[function].parameters.start as usize..];
        let is_same = |local: &&Variable| local.scope == Scope::Local && local.name == Some(symbol);
        let Some(span) = locals.iter().rfind(is_same).map(|local| local.span) else { return false };
        self.label(span, "this one ends with its block or loop");
        self.help("declare it before the block or loop, to use it afterwards");
        true
    }

    /// GLSL §4.2: a name is in scope only after its declaration.
    fn point_further_down(&mut self, name: Name) -> bool {
        let is_later = |declared: &Name| {
            declared.symbol == name.symbol && declared.span.start > name.span.start
        };
        let later = self.ast[self.declarations].iter().find_map(|&id| {
            let declared = self.names_declared_by(id).into_iter().find(is_later)?;
            Some((declared.span, matches!(self.ast[id].kind, DeclKind::Function(_))))
        });
        let Some((span, is_function)) = later else { return false };

        let place = self.place_in_words(span, name.span);
        let prototype = if is_function { ", or put its prototype before this" } else { "" };
        self.label(span, "declared here");
        self.help(format!("it is declared further down{place}; move it up{prototype}"));
        true
    }

    fn names_declared_by(&self, id: DeclId) -> Vec<Name> {
        match self.ast[id].kind {
            DeclKind::Function(function) => vec![function.name],
            DeclKind::Block(block) => Vec::from_iter(block.instance.map(|instance| instance.name)),
            DeclKind::Variables(variables) => {
                let structure = match self.ast[variables.ty].kind {
                    TypeKind::Struct { name, .. } => name,
                    _ => None,
                };
                let declarators = self.ast[variables.declarators].iter();
                declarators.map(|declarator| declarator.name).chain(structure).collect()
            }
            _ => Vec::new(),
        }
    }

    fn place_in_words(&self, span: Span, seen_from: Span) -> String {
        match (self.sources.position(span), self.sources.position(seen_from)) {
            (Some(place), Some(here)) if place.file == here.file => {
                format!(", on line {}", place.line)
            }
            (Some(place), _) => format!(", on line {} of {}", place.line, place.name),
            (None, _) => String::new(),
        }
    }

    /// Helps with the last error, if the name that it marks is one of another language, version or
    /// target.
    #[cold]
    pub(super) fn advise_on_name(&mut self, symbol: Symbol, wanted: Wanted) -> bool {
        let text = self.text(symbol);
        let rows = Namespace::Names.rows(text);
        let is_vertex_member = rows
            .iter()
            .any(|row| matches!(row.meaning, Meaning::Member(_)) && self.allows(row.gate));

        if let Some(replacement) = self.replacement_for(text, wanted) {
            self.replace_with(&replacement);
        } else if is_vertex_member && self.stage() == Stage::TessControl {
            self.help(format!("here it is `gl_in[…].{text}` or `gl_out[gl_InvocationID].{text}`"));
        } else if let Some(advice) = advice_on(text, wanted, &self.dialect) {
            self.help(advice);
        } else {
            return false;
        }
        true
    }

    /// What does the same as a name, and is available here.
    fn replacement_for(&self, text: &str, wanted: Wanted) -> Option<String> {
        let replacement = match (text, self.stage()) {
            ("attribute" | "varying", _) if !self.has(Feature::StageInOut) => return None,
            ("attribute", Stage::Vertex) | ("varying", Stage::Fragment) => "in".into(),
            ("varying", Stage::Vertex) => "out".into(),
            _ => counterpart(text)?,
        };
        let name = replacement.split('.').next().unwrap_or_default();
        let is_available = Namespace::Names
            .rows(name)
            .iter()
            .any(|row| wanted.takes_predefined(row.meaning) && self.allows(row.gate));
        let is_hidden = self.scopes.visible().any(|(symbol, binding)| {
            self.text(symbol) == name && !matches!(binding, Binding::Function | Binding::Poison)
        });
        (is_available && !is_hidden).then_some(replacement)
    }

    /// Says what to write in place of the text that the last error marks.
    #[cold]
    pub(super) fn replace_with(&mut self, text: &str) {
        self.help(format!("write `{text}`"));
        self.offer(text.into());
    }

    #[cold]
    pub(super) fn suggest(&mut self, nearest: Option<String>) {
        if let Some(nearest) = nearest {
            self.help(format!("did you mean `{nearest}`?"));
            self.offer(nearest);
        }
    }

    fn offer(&mut self, replacement: String) {
        if let Some(last) = self.diagnostics.last_mut() {
            last.fixes.push(Fix::Replace(replacement));
        }
    }

    #[cold]
    pub(super) fn unknown(&mut self, span: Span, what: &str, name: Symbol, namespace: Namespace) {
        error!(self, Layout, span, "unknown {what} `{}`", self.text(name));
        let known = namespace.entries().map(|entry| entry.name.get());
        self.suggest(nearest(self.text(name), known).map(String::from));
    }
}
