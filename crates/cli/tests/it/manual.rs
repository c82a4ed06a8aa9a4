//! The man page and the completions, which come from the tables of flags.

use std::process::Command;

use spirant_testing::skip;

use crate::sandbox::Sandbox;

#[test]
fn the_man_page_has_a_section_for_each_command_and_a_paragraph_for_each_flag() {
    let sandbox = Sandbox::new();
    let page = sandbox.succeeds("manual man");
    assert!(page.contains(".SH \"SPIRANT COMPILE\"\n\\fBspirant \\&compile [OPTIONS] FILE...\\fR"));
    assert!(
        page.contains(".TP\n\\fB\\&\\-\\-exit\\-code\\fR\n\\&Exit with 1 if anything changed\n")
    );
    assert!(!page.contains("fuav"), "a flag that the help leaves out is listed");

    let mut groff = Command::new("groff");
    groff.args(["-man", "-ww", "-z"]).arg(sandbox.write("spirant.1", page).path("spirant.1"));
    let Ok(output) = groff.output() else { return skip("there is no `groff`") };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("spirant.bash", sandbox.succeeds("manual bash"));

    for (typed, expected) in [
        ("ref", "reflect"),
        ("grammar ''", "check diff show"),
        ("grammar diff --e", "--exit-code"),
        ("compile a.vert -gV", "-gV -gVS"),
        ("compile -st", "-std="),
        ("glslang --auto-map-l", "--auto-map-locations"),
        // Without a dash, the shell is left to offer files.
        ("compile ''", ""),
    ] {
        let script = format!(
            r#"source spirant.bash; COMP_WORDS=(spirant {typed})
            COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _spirant spirant "${{COMP_WORDS[COMP_CWORD]}}"; echo "${{COMPREPLY[*]}}""#
        );
        let run = Command::new("bash").args(["-c", &script]).current_dir(sandbox.path("")).output();
        let Ok(output) = run else { return skip("there is no `bash`") };
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), expected, "{typed}");
    }
}

#[test]
fn zsh_and_fish_get_the_same_flags() {
    let sandbox = Sandbox::new();
    let zsh = sandbox.succeeds("manual zsh");
    assert!(zsh.contains("'grammar diff '*) choices='--json --exit-code --help' ;;"));
    let fish = sandbox.succeeds("manual fish");
    assert!(fish.contains("from compile' -a '-O' -d 'Optimize for speed'\n"));
    assert!(sandbox.fails("manual tcsh").contains("expected one of `man`"));
}

#[test]
fn each_command_has_an_example_of_its_own_flags_in_its_help_and_in_the_man_page() {
    let sandbox = Sandbox::new();
    let page = sandbox.succeeds("manual man");
    let sections: Vec<&str> = page.split(".SH \"SPIRANT ").skip(1).collect();
    assert!(sections.len() > 20);

    for section in sections {
        let command = section.split('"').next().unwrap().to_lowercase();
        let help = sandbox.succeeds(&format!("{command} --help"));
        let (_, rest) = help.split_once("Example:\n  spirant ").expect(&command);
        let (example, options) = rest.split_once('\n').unwrap();
        assert!(example.starts_with(&command), "{example}");
        assert!(section.contains(&example.replace('-', "\\-")), "{example}");

        // A flag of one letter may have its value right after it.
        let words = example.split(' ').take_while(|word| !["|", ">", "--"].contains(word));
        for word in words.filter(|word| word.starts_with('-')) {
            let flag =
                if word.starts_with("--") { word.split('=').next().unwrap() } else { &word[..2] };
            assert!(options.contains(&format!(" {flag}")), "`{command}` has no `{flag}`");
        }
    }
}
