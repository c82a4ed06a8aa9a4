//! Calls built-in functions with control flow inside each argument.

use std::fmt::Write;
use std::sync::LazyLock;

use spirant::Stage;
use spirant_glsl::samples::{self, Argument, Call, Origin, Overloads};
use spirant_syntax::Client;

use super::types::Type;
use super::{Writer, float, in_turn};
use crate::case::Case;
use crate::random::Random;

/// The rows that can give a module.
static ROWS: LazyLock<Vec<Overloads>> = LazyLock::new(|| {
    let mut rows = samples::overloads();
    rows.retain(|row| {
        row.setting.client != Client::None
            && row.calls.as_ref().is_none_or(|calls| !calls.is_empty())
    });
    rows
});

pub fn generate(seed: u64) -> Case {
    let row = in_turn(&ROWS, seed);
    let mut random = Random::new(seed);
    let any_stage = random.pick(&row.stages);
    let stage = if row.calls.is_none() {
        Stage::Compute
    } else {
        random.pick(&[row.setting.stage, any_stage])
    };

    let mut writer = Writer::for_setting(&row.setting, stage, random);
    let body = match &row.calls {
        Some(calls) => writer.calls(row, calls),
        None => writer.written_out(row.function),
    };
    writer.finish(&body)
}

impl Writer {
    fn calls(&mut self, row: &Overloads, calls: &[Call]) -> String {
        if row.is_interlock {
            let block = self.expand("$control", &float()).unwrap_or_default();
            return format!(
                "beginInvocationInterlockARB();\n{block}\nendInvocationInterlockARB();\n"
            );
        }
        self.globals += &row.globals;

        let mut body = String::new();
        for _ in 0..=self.random.below(3) {
            let call = &calls[self.random.below(calls.len())];
            let outer = self.places.len();
            let statements = self.one_call(row.function, call).unwrap_or_default();
            self.places.truncate(outer);
            body += &statements;
        }
        body
    }

    /// The declarations of the arguments, the call, and a use of its result.
    fn one_call(&mut self, function: &str, call: &Call) -> Option<String> {
        let mut body = String::new();
        let mut arguments = Vec::new();
        // With constant arguments, the compiler or the pipeline evaluates the call.
        let is_constant = self.random.one_in(6);
        for argument in &call.arguments {
            if argument.is_optional && self.random.one_in(2) {
                break;
            }
            arguments.push(self.argument(argument, is_constant, &mut body)?);
        }

        let result = call.result.as_deref().and_then(Type::parse);
        let statement = match &result {
            Some(ty) => self.table("call_with_result", ty)?,
            None => self.table("call_without_result", &float())?,
        };
        let text = format!("{function}({})", arguments.join(", "));
        _ = writeln!(body, "{}", statement.replace("CALL", &text));

        if let Some(ty) = result {
            // With only the result in scope, the use cannot be of anything else.
            let outer: Vec<_> = self.places.drain(..self.places.len() - 1).collect();
            self.add_line(&mut body, "use_of_place", &ty);
            self.places.splice(..0, outer);
        }
        Some(body)
    }

    fn argument(
        &mut self,
        argument: &Argument,
        is_constant: bool,
        body: &mut String,
    ) -> Option<String> {
        match (&argument.origin, Type::parse(&argument.ty)) {
            (Origin::Constant(text), _) => {
                let constant = match text.as_str() {
                    "gl_ScopeSubgroup" => self.table("scope", &float())?,
                    // These are the storage classes and the semantics of an atomic function.
                    "0" => self.table("order", &float())?,
                    _ => text.clone(),
                };
                Some(self.table("constant_argument", &float())?.replace("CONSTANT", &constant))
            }
            (Origin::Value, Some(ty)) if is_constant => self.fill("constant", &ty),
            (Origin::Variable | Origin::Buffer, Some(ty)) if self.random.one_in(2) => {
                // A part of anything, anywhere.
                let whole = self.new_type_around(&ty);
                self.declare("global", &whole);
                self.add_line(body, "local", &whole);
                self.fill(if argument.origin == Origin::Buffer { "memory" } else { "write" }, &ty)
            }
            (Origin::Value, Some(ty)) => {
                self.add_line(body, "argument_variable", &ty);
                // Some stay plain, so that each argument also branches alone.
                let hole = if self.random.one_in(4) { "value" } else { "branching" };
                self.fill(hole, &ty)
            }
            _ => self.element(argument, body),
        }
    }

    /// An element of a new array, since what is passed by reference can have control flow only in
    /// an index.
    fn element(&mut self, argument: &Argument, body: &mut String) -> Option<String> {
        let name = self.new_name("a");
        let is_array = argument.origin != Origin::TileImage && !self.random.one_in(4);
        let lengths = if is_array { "[2]" } else { "" };
        let index =
            if is_array { self.expand("[$branching_index]", &float())? } else { String::new() };

        let is_separate = argument.ty.contains("sampler")
            && self.case.target.is_vulkan()
            && self.random.one_in(2);
        if !is_separate {
            argument.declare(&name, lengths, &mut self.globals, body);
            return Some(name + &index);
        }

        let texture = argument.ty.replace("sampler", "texture").replace("Shadow", "");
        let _ = writeln!(self.globals, "uniform {texture} {name}{lengths};");
        let sampler = self.expand("`one_sampler|two_samplers[$branching_index]`", &float())?;
        Some(format!("{}({name}{index}, {sampler})", argument.ty))
    }

    /// Takes over the shader that calls the function, with control flow in some arguments of each
    /// call.
    fn written_out(&mut self, function: &str) -> String {
        let shader = samples::WRITTEN_OUT
            .into_iter()
            .find(|shader| shader.contains(&format!("{function}(")));
        let (globals, body) =
            shader.and_then(|shader| shader.split_once("void main() {\n")).expect("a shader");
        for line in globals.lines() {
            if let Some(extension) = line.strip_prefix("#extension ") {
                self.extensions.extend(extension.split(' ').next());
            } else if !["//", "#version", "layout(local_size"]
                .iter()
                .any(|start| line.starts_with(start))
            {
                let line = self
                    .with_branches(line)
                    .replace("layout(binding = ", "layout(set = 2, binding = ");
                let _ = writeln!(self.globals, "{line}");
            }
        }

        body.trim_end()
            .trim_end_matches('}')
            .lines()
            .map(|line| self.with_branches(line) + "\n")
            .collect()
    }

    /// Wraps an argument of a statement that is a single word or number.
    fn with_branches(&mut self, line: &str) -> String {
        let mut pieces: Vec<String> =
            line.split_inclusive(['(', ',', ')']).map(String::from).collect();
        let is_argument = |index: &usize| {
            let word = pieces[*index].strip_suffix([',', ')']).unwrap_or_default().trim();
            let is_word = !word.is_empty()
                && word.chars().all(|letter| letter.is_alphanumeric() || letter == '.');
            is_word
                && line.starts_with(' ')
                && pieces[..*index].iter().any(|piece| piece.ends_with('('))
        };

        let chosen = self
            .random
            .choose((0..pieces.len()).filter(is_argument))
            .filter(|_| self.random.one_in(3));
        if let Some(index) = chosen {
            let (word, end) = pieces[index].split_at(pieces[index].len() - 1);
            pieces[index] =
                self.table("any_argument", &float()).unwrap_or_default().replace("ARGUMENT", word)
                    + end;
        }
        pieces.concat()
    }
}
