//! `spirant manual`: the man page and the shell completions, from the tables of commands and flags.

use std::process::ExitCode;

use crate::dispatch::{Body, Command};
use crate::error::Result;
use crate::files;
use crate::flags::{FlagHelp, Help, Syntax};

pub static SYNTAX: Syntax<()> = Syntax {
    usage: "manual FORMAT",
    example: "manual man > spirant.1",
    about: "Prints the man page for the FORMAT `man`, and completions for `bash`, `zsh` or `fish`.",
    flags: &[],
};

pub fn run(arguments: lexopt::Parser, commands: &[Command]) -> Result<ExitCode> {
    let formats = SYNTAX.parse(arguments, &mut ())?;
    let text = match &formats[..] {
        [format] if format == "man" => man_page(commands),
        [format] if format == "bash" => bash(commands),
        [format] if format == "zsh" => zsh(commands),
        [format] if format == "fish" => fish(commands),
        _ => return Err(SYNTAX.error("expected one of `man`, `bash`, `zsh` and `fish`")),
    };
    files::print(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Each command that has flags, after its full name such as `grammar diff`.
fn tools(commands: &[Command]) -> Vec<(String, Help)> {
    let mut found = Vec::new();
    for command in commands {
        match command.body {
            Body::Tool { help, .. } => found.push((command.name.into(), help())),
            Body::Group(members) => {
                for (name, help) in tools(members) {
                    found.push((format!("{} {name}", command.name), help));
                }
            }
        }
    }
    found
}

/// Text as one line of roff. `\&` keeps a dot or a quote at its start from being a request.
fn roff(text: &str) -> String {
    format!("\\&{}", text.replace('\\', "\\e").replace('-', "\\-").replace('\n', " "))
}

fn man_page(commands: &[Command]) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let mut page = format!(
        ".TH SPIRANT 1 \"\" \"spirant {version}\"\n\
         .SH NAME\nspirant \\- GLSL compiler and SPIR\\-V tools\n\
         .SH SYNOPSIS\n.B spirant\n.I COMMAND\n[OPTIONS] [FILE...]\n"
    );
    for (name, help) in tools(commands) {
        page += &format!(".SH \"SPIRANT {}\"\n", name.to_uppercase());
        page += &format!("\\fBspirant {}\\fR\n.PP\n{}\n", roff(help.usage), roff(help.about));
        page += &format!(".PP\nExample:\n.br\n\\fBspirant {}\\fR\n", roff(help.example));
        for flag in &help.flags {
            page += &format!(".TP\n\\fB{}\\fR\n{}\n", roff(flag.usage), roff(flag.help));
        }
    }
    page
}

/// A `case` of bash and zsh that sets `choices` to what may follow the words in `typed`.
fn choose_words(commands: &[Command]) -> String {
    let names = |commands: &[Command]| {
        commands.iter().map(|command| command.name).collect::<Vec<_>>().join(" ")
    };
    let mut arms = String::new();
    for (name, help) in tools(commands) {
        let flags: Vec<&str> = help.flags.iter().flat_map(FlagHelp::names).collect();
        arms += &format!("        '{name} '*) choices='{}' ;;\n", flags.join(" "));
    }

    // The first arm that matches counts, so a group comes after its members.
    for command in commands {
        if let Body::Group(members) = command.body {
            arms += &format!("        '{} ') choices='{}' ;;\n", command.name, names(members));
        }
    }
    format!(
        "    case \"$typed \" in\n{arms}        ' ') choices='{}' ;;\n    esac",
        names(commands)
    )
}

/// Before a dash is typed, files are offered in place of flags. No space follows a final `=`.
fn bash(commands: &[Command]) -> String {
    let choose = choose_words(commands);
    format!(
        r#"_spirant() {{
    local typed="${{COMP_WORDS[*]:1:COMP_CWORD-1}}" choices=
{choose}
    [[ -z $2 && $choices == -* ]] || COMPREPLY=($(compgen -W "$choices" -- "$2"))
    # The bash of macOS has no compopt.
    [[ ${{COMPREPLY[0]}} != *= ]] || compopt -o nospace 2>/dev/null
}}
complete -o default -F _spirant spirant
"#
    )
}

fn zsh(commands: &[Command]) -> String {
    let choose = choose_words(commands);
    format!(
        r#"#compdef spirant
local typed="${{words[2,CURRENT-1]}}" choices=
{choose}
[[ $choices != -* ]] || _files
compadd -- ${{=choices}}
"#
    )
}

fn fish(commands: &[Command]) -> String {
    let line = |condition: &str, word: &str, about: &str| {
        let about = about.replace('\\', "\\\\").replace('\'', "\\'");
        format!("complete -c spirant {condition} -a '{word}' -d '{about}'\n")
    };
    let mut script = String::new();
    for command in commands {
        script += &line("-f -n __fish_use_subcommand", command.name, command.about);
        if let Body::Group(members) = command.body {
            let condition = format!("-n '__fish_seen_subcommand_from {}'", command.name);
            for member in members {
                script += &line(&condition, member.name, member.about);
            }
        }
    }

    for (name, help) in tools(commands) {
        let last_word = name.rsplit(' ').next().unwrap_or_default();
        let condition = format!("-n '__fish_seen_subcommand_from {last_word}'");
        for flag in &help.flags {
            for flag_name in flag.names() {
                script += &line(&condition, flag_name, flag.help);
            }
        }
    }
    script
}
