//! The tools for SPIR-V.

use spirant::asm::{self, AssembleOptions, DisassembleOptions};
use spirant::opt::{self, KeepDebug, Level, LinkOptions, OptimizeOptions, Pass};
use spirant::spirv::{Grammar, Module, ParseError, words_from_bytes};
use spirant::val;

use crate::{Failure, Result, options};

const LEVELS: &[(&str, Level)] = &[("performance", Level::Performance), ("size", Level::Size)];

const NAMES: &[(&str, KeepDebug)] =
    &[("all", KeepDebug::All), ("interface", KeepDebug::InterfaceNames), ("none", KeepDebug::None)];

fn parse(module: &[u8]) -> std::result::Result<Module<'static>, ParseError> {
    Module::parse(words_from_bytes(module)?, Grammar::builtin())
}

/// The module of an assembly text.
pub fn assemble(text: &str, options: &str) -> Result<Vec<u32>> {
    let mut name = "assembly".to_owned();
    let mut settings = AssembleOptions::default();
    for option in options::read(options)? {
        match &*option.key() {
            "name" => name = option.text()?.into(),
            "target" => settings.version = Some(option.target()?.version),
            "preserve_numeric_ids" => settings.preserve_numeric_ids = option.switch()?,
            _ => return Err(option.unknown()),
        }
    }
    asm::assemble_decoded(text.as_bytes(), Grammar::builtin(), &settings)
        .map_err(|error| Failure::in_assembly(&name, &error))
}

/// The assembly text of a module, which need not be valid.
pub fn disassemble(module: &[u8], options: &str) -> Result<String> {
    let mut settings = DisassembleOptions::default();
    for option in options::read(options)? {
        let switch = match &*option.key() {
            "comments" => &mut settings.comments,
            "nested_indent" => &mut settings.nested_indent,
            "no_header" => &mut settings.no_header,
            "no_indent" => &mut settings.no_indent,
            "offsets" => &mut settings.offsets,
            "raw_ids" => &mut settings.raw_ids,
            _ => return Err(option.unknown()),
        };
        *switch = option.switch()?;
    }
    let text = asm::disassemble(&parse(module)?, &settings)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Checks a module. The error is the first rule that it breaks.
pub fn validate(module: &[u8], options: &str) -> Result<()> {
    let mut rules = val::Options::default();
    for option in options::read(options)? {
        let switch = match &*option.key() {
            "target" => {
                rules.target_env = option.target()?;
                continue;
            }
            "allow_local_size_id" => &mut rules.allow_local_size_id,
            "relax_block_layout" => &mut rules.relax_block_layout,
            "scalar_block_layout" => &mut rules.scalar_block_layout,
            "uniform_buffer_standard_layout" => &mut rules.uniform_buffer_standard_layout,
            "workgroup_scalar_block_layout" => &mut rules.workgroup_scalar_block_layout,
            _ => return Err(option.unknown()),
        };
        *switch = option.switch()?;
    }
    Ok(val::validate_bytes(module, &rules)?)
}

/// Optimizes a module. It and the result are validated for a device with every optional feature.
pub fn optimize(module: &[u8], options: &str) -> Result<Vec<u32>> {
    let mut settings = OptimizeOptions::default();
    let mut rules = val::Options::default();
    let mut keep = KeepDebug::All;
    let mut level = None;
    let mut passes = None;

    for option in options::read(options)? {
        match &*option.key() {
            "level" => level = Some(option.choice(LEVELS)?),
            "passes" => passes = Some(option.items()?),
            "names" => keep = option.choice(NAMES)?,
            "target" => rules.target_env = option.target()?,
            "preserve_bindings" => settings.preserve.bindings = option.switch()?,
            "preserve_interface" => settings.preserve.interface = option.switch()?,
            "preserve_spec_constants" => settings.preserve.spec_constants = option.switch()?,
            _ => return Err(option.unknown()),
        }
    }

    // Passes come before the level, and alone they replace the default one.
    let level = level.or(passes.is_none().then_some(Level::Performance));
    settings.passes.push(Pass::StripDebug(keep));
    for flag in passes.unwrap_or_default() {
        let named = opt::passes_of_flag(flag.text()?);
        settings.passes.extend(named.map_err(|error| Failure::Option(error.to_string()))?);
    }
    settings.passes.extend(level.map(Pass::Optimize));

    let module = parse(module)?;
    let rules = rules.with_optional_features();
    val::validate_module(&module, &rules)?;
    Ok(opt::optimize_module(&module, &settings.validation(Some(rules)))?)
}

/// Joins modules into one, and validates it.
pub fn link(modules: &[&[u8]], options: &str) -> Result<Vec<u32>> {
    let mut settings = LinkOptions::default();
    for option in options::read(options)? {
        match &*option.key() {
            "target" => {
                let rules = val::Options::new(option.target()?);
                settings.validation = Some(rules.with_optional_features());
            }
            "allow_partial_linkage" => settings.allow_partial_linkage = option.switch()?,
            "create_library" => settings.create_library = option.switch()?,
            "use_highest_version" => settings.use_highest_version = option.switch()?,
            _ => return Err(option.unknown()),
        }
    }

    let mut parsed = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let blame = |error: ParseError| opt::OptimizeError::Input(index, Box::new(error.into()));
        parsed.push(parse(module).map_err(blame)?);
    }
    Ok(opt::link(&parsed, &settings)?)
}

/// The report of `spirant reflect --json`.
pub fn reflect(module: &[u8]) -> Result<String> {
    Ok(spirant::reflect::reflect_module(&parse(module)?)?.to_json())
}
