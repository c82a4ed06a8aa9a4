//! The parameters of the call that is being typed.

use std::ops::Range;
use std::path::Path;

use spirant::glsl::{DefinitionKind, Overload};

use crate::Workspace;
use crate::tokens::Tokens;
use crate::view::View;

/// One way to make a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// Its prototype.
    pub label: String,
    /// The bytes of each parameter in that.
    pub parameters: Vec<Range<usize>>,
}

/// The ways to make the call around a place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureHelp {
    /// There is at least one.
    pub signatures: Vec<Signature>,
    /// The position of the likeliest.
    pub likeliest: usize,
    /// The position of the argument that the place is in.
    pub argument: usize,
}

impl Signature {
    fn new(head: &str, parameters: &[impl AsRef<str>]) -> Signature {
        let mut signature = Signature { label: format!("{head}("), parameters: Vec::new() };
        for (position, parameter) in parameters.iter().enumerate() {
            signature.label += if position > 0 { ", " } else { "" };
            let start = signature.label.len();
            signature.label += parameter.as_ref();
            signature.parameters.push(start..signature.label.len());
        }
        signature.label += ")";
        signature
    }
}

impl Workspace {
    /// The signatures of the innermost call around an offset.
    pub fn signature_help(&mut self, path: &Path, offset: usize) -> Option<SignatureHelp> {
        let text = self.text(path)?;
        let tokens = Tokens::new(&text);
        let before = tokens.count_before(offset).checked_sub(1)?;
        let open = tokens.open_after(before)?;
        let view = self.view(path);

        let brackets = [open].into_iter().chain(tokens.brackets_around(open));
        let (opener, signatures) = brackets
            .take_while(|&bracket| !tokens.opens_statements(bracket))
            .filter(|&bracket| tokens.is(bracket, "(") && bracket > 0)
            .map(|opener| (opener, signatures(&view, &tokens, opener - 1)))
            .find(|(_, signatures)| !signatures.is_empty())?;

        let is_comma =
            |&index: &usize| tokens.is(index, ",") && tokens.around(index) == Some(opener);
        let argument = (opener..=before).filter(is_comma).count();
        let has_room = |signature: &Signature| argument < signature.parameters.len();
        let likeliest = signatures.iter().position(has_room).unwrap_or(0);
        Some(SignatureHelp { signatures, likeliest, argument })
    }
}

fn signatures(view: &View, tokens: &Tokens<'_>, callee: usize) -> Vec<Signature> {
    let name = tokens.spelling(callee);
    if let Some(signature) = macro_signature(view, name) {
        return vec![signature];
    }
    let available =
        fitting_overloads(view, tokens, callee).into_iter().filter(|one| one.is_available);
    available
        .map(|one| Signature::new(&format!("{} {name}", one.result), &one.parameters))
        .collect()
}

fn macro_signature(view: &View, name: &str) -> Option<Signature> {
    let mut definitions = view.tables().definitions().iter();
    let definition =
        definitions.rfind(|one| one.kind == DefinitionKind::Macro && one.name == name)?;
    let location = definition.location.as_ref()?;
    let tokens = Tokens::new(view.text(location.file));
    let directive = tokens.directive_of(tokens.name_at(location.bytes.start)?)?;
    let parameters = tokens.macro_parameters(&directive)?;
    let names: Vec<&str> = parameters.into_iter().map(|index| tokens.spelling(index)).collect();
    Some(Signature::new(name, &names))
}

/// The overloads of the name at a token. If its first argument is an image, they are those for
/// that.
pub fn fitting_overloads(view: &View, tokens: &Tokens<'_>, callee: usize) -> Vec<Overload> {
    let mut overloads = view.analysis.overloads(tokens.spelling(callee));

    // A call that is being typed has no types yet, so its argument goes by its name.
    let mut definitions = view.tables().definitions().iter();
    let argument = definitions.rfind(|definition| tokens.is(callee + 2, &definition.name));
    let ty = argument.and_then(|argument| argument.ty.as_deref()).unwrap_or_default();
    let element = ty.split('[').next().unwrap_or_default();

    let takes_it = |overload: &Overload| {
        let wanted = overload.parameters.first().map_or("", |first| first.trim_start_matches('g'));
        let is_image = ["sampler", "image"].iter().any(|start| wanted.starts_with(start));
        // The prefix of the argument says what its texels are, which is the same to all.
        is_image && element.strip_suffix(wanted).is_some_and(|prefix| prefix.len() <= 3)
    };
    if overloads.iter().any(takes_it) {
        overloads.retain(takes_it);
    }
    overloads
}
