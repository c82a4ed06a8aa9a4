//! The man page and the shell completions, from the executable's own help.

use crate::Result;

struct Command {
    name: String,
    about: String,
    help: String,
}

pub struct Manual(Vec<Command>);

/// The first column of each row of a help text, and the second if it is on the same line.
fn rows(help: &str) -> impl Iterator<Item = (&str, &str)> {
    let rows =
        help.lines().filter_map(|line| line.strip_prefix("  ")).filter(|row| !row.starts_with(' '));
    rows.map(|row| row.split_once("  ").map_or((row, ""), |(name, about)| (name, about.trim())))
}

impl Command {
    /// Its flags, or the commands under it.
    fn words(&self) -> String {
        let words = rows(&self.help).flat_map(|row| row.0.split([' ', ',']));
        let words =
            words.filter(|word| word.starts_with(|c: char| c == '-' || c.is_ascii_lowercase()));
        words.filter_map(|word| word.split_inclusive('=').next()).collect::<Vec<_>>().join(" ")
    }
}

impl Manual {
    pub fn read(run: impl Fn(&[&str]) -> Result<String>) -> Result<Self> {
        let command = |(name, about): (&str, &str)| {
            Ok(Command { name: name.into(), about: about.into(), help: run(&[name, "--help"])? })
        };
        rows(&run(&["--help"])?).map(command).collect::<Result<_>>().map(Self)
    }

    fn each(&self, text: impl Fn(&Command) -> String) -> String {
        self.0.iter().map(text).collect()
    }

    pub fn man_page(&self) -> String {
        let sections = self.each(|command| {
            let help = command.help.replace('\\', "\\e").replace('-', "\\-");
            let lines: String = help.lines().map(|line| format!("\\&{line}\n")).collect();
            format!(".SH \"SPIRANT {}\"\n.nf\n{lines}.fi\n", command.name.to_uppercase())
        });
        let version = env!("CARGO_PKG_VERSION");
        format!(
            ".TH SPIRANT 1 \"\" \"spirant {version}\"\n.SH NAME\nspirant \\- GLSL compiler and SPIR\\-V tools\n\
            .SH SYNOPSIS\n.B spirant\n.I COMMAND\n[OPTIONS] [FILE...]\n{sections}"
        )
    }

    fn cases(&self) -> String {
        self.each(|command| format!("        {}) choices='{}' ;;\n", command.name, command.words()))
    }

    pub fn bash(&self) -> String {
        let names = self.each(|command| format!("{} ", command.name));
        let cases = self.cases();
        format!(
            "_spirant() {{\n    local choices='{names}'\n    ((COMP_CWORD > 1)) && case ${{COMP_WORDS[1]}} in\n{cases}    esac\n    \
            [[ -z $2 && $choices == -* ]] || COMPREPLY=($(compgen -W \"$choices\" -- \"$2\"))\n    \
            [[ ${{COMPREPLY[0]}} != *= ]] || compopt -o nospace\n}}\ncomplete -o default -F _spirant spirant\n"
        )
    }

    pub fn zsh(&self) -> String {
        let names = self.each(|command| format!("{} ", command.name));
        let cases = self.cases();
        format!(
            "#compdef spirant\nlocal choices='{names}'\nif ((CURRENT > 2)); then\n    case $words[2] in\n{cases}    esac\n    \
            _files\nfi\ncompadd -- ${{=choices}}\n"
        )
    }

    pub fn fish(&self) -> String {
        self.each(|command @ Command { name, about, .. }| {
            format!(
                "complete -c spirant -f -n __fish_use_subcommand -a {name} -d '{}'\n\
                complete -c spirant -n '__fish_seen_subcommand_from {name}' -a '{}'\n",
                about.replace('\'', "\\'"),
                command.words()
            )
        })
    }
}

#[test]
fn commands_and_flags_come_from_the_help() {
    let help = |arguments: &[&str]| {
        let flags = "Options:\n  -o FILE  Write here\n  -j, --jobs=N\n           Many at once\n";
        Ok(if arguments == ["--help"] { "Commands:\n  as  Assemble\n" } else { flags }.to_owned())
    };
    let manual = Manual::read(help).unwrap();
    assert!(manual.bash().contains("as) choices='-o -j --jobs=' ;;"));
    assert!(manual.fish().contains("-a as -d 'Assemble'"));
    assert!(manual.man_page().contains(".SH \"SPIRANT AS\"\n.nf\n\\&Options:\n\\&  \\-o FILE"));
}
