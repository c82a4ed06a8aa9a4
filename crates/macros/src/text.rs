//! A string that is known at compile time. A macro gets `concat!` and `env!` unexpanded, so it
//! works them out itself.

use proc_macro2::Span;
use syn::parse::ParseStream;
use syn::{Error, Ident, Lit, LitStr, Token, parenthesized};

pub struct Text {
    pub value: String,
    pub span: Span,
}

impl Text {
    /// `variables` gains the name of each environment variable that is read.
    pub fn parse(input: ParseStream<'_>, variables: &mut Vec<String>) -> syn::Result<Text> {
        let span = input.span();
        let value = if input.peek(Lit) {
            input.parse::<LitStr>()?.value()
        } else {
            macro_call(input, variables)?
        };
        Ok(Text { value, span })
    }

    pub fn expected(&self, what: &str) -> Error {
        Error::new(self.span, format!("expected {what}"))
    }

    /// What stands beside the text among the choices.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> syn::Result<T> {
        let found = choices.iter().find(|(word, _)| *word == self.value);
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let words: Vec<String> = choices.iter().map(|(word, _)| format!("{word:?}")).collect();
            self.expected(&format!("one of {}", words.join(", ")))
        })
    }
}

fn macro_call(input: ParseStream<'_>, variables: &mut Vec<String>) -> syn::Result<String> {
    let span = input.span();
    let unknown = || Error::new(span, "expected a string, `concat!` or `env!`");

    // The name may end a path, as in `::core::concat!`.
    input.parse::<Option<Token![::]>>()?;
    let mut name: Ident = input.parse().map_err(|_| unknown())?;
    while input.parse::<Option<Token![::]>>()?.is_some() {
        name = input.parse()?;
    }
    input.parse::<Token![!]>().map_err(|_| unknown())?;
    let arguments;
    parenthesized!(arguments in input);

    let mut parts = Vec::new();
    while !arguments.is_empty() {
        parts.push(match arguments.parse::<Option<Lit>>()? {
            None => macro_call(&arguments, variables)?,
            Some(Lit::Str(text)) => text.value(),
            Some(Lit::Char(letter)) => letter.value().into(),
            Some(Lit::Int(number)) => number.base10_digits().into(),
            Some(Lit::Float(number)) => number.base10_digits().into(),
            Some(Lit::Bool(truth)) => truth.value.to_string(),
            Some(other) => return Err(Error::new(other.span(), "this literal is not text")),
        });
        if !arguments.is_empty() {
            arguments.parse::<Token![,]>()?;
        }
    }

    match (name.to_string().as_str(), &parts[..]) {
        ("concat", _) => Ok(parts.concat()),
        ("env", [variable] | [variable, _]) => {
            variables.push(variable.clone());
            std::env::var(variable)
                .map_err(|error| Error::new(span, format!("{variable}: {error}")))
        }
        _ => Err(unknown()),
    }
}
