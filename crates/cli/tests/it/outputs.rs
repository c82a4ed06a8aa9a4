//! No output harms an input or an older output, whatever goes wrong.

use std::fs;
use std::time::SystemTime;

use crate::sandbox::Sandbox;
use crate::shaders::{EMPTY, sandbox};

fn temporary_files(sandbox: &Sandbox) -> usize {
    let names = fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with(".tmp")).count()
}

#[test]
fn no_job_replaces_what_another_reads() {
    // Each row is a jobs file, and the input that one of its jobs would replace.
    let uses = "src/uses.frag -Iinc -o uses.spv";

    for (jobs, victim) in [
        ("a.vert -o b.frag\nb.frag -o b.spv", "b.frag"),
        ("b.frag -o b.spv\na.vert -o src/../b.frag", "b.frag"),
        ("a.vert -MD -MF b.frag\nb.frag -o b.spv", "b.frag"),
        ("a.vert -E -o b.frag\nb.frag -o b.spv", "b.frag"),
        ("a.vert -o hard\nb.frag -o b.spv", "hard"),
        ("a.vert -o jobs", "jobs"),
        ("a.vert -MD -MF jobs", "jobs"),
        ("a.vert -M -o jobs", "jobs"),
        ("a.vert -flimit-file limits -o limits", "limits"),
        ("a.vert -o limits\nb.frag -flimit-file limits", "limits"),
        (&format!("a.vert -o inc/far.h\n{uses}"), "inc/far.h"),
        (&format!("{uses}\na.vert -mfmt=num -o src/near.h"), "src/near.h"),
        (&format!("a.vert -MD -MF src/near.h\n{uses}"), "src/near.h"),
    ] {
        for threads in [1, 4] {
            let sandbox = sandbox();
            sandbox.write("jobs", jobs).write("limits", "MaxLights 3");
            fs::hard_link(sandbox.path("b.frag"), sandbox.path("hard")).unwrap();
            // Elsewhere, the identity of a file does not see through hard links.
            if victim == "hard" && cfg!(not(unix)) {
                continue;
            }

            let before = sandbox.read(victim);
            let message = sandbox.fails(&format!("compile -j{threads} --jobs-file jobs"));
            assert!(message.contains("it is also an input"), "{jobs}: {message}");
            assert_eq!(sandbox.read(victim), before, "{jobs}");
        }
    }
}

#[test]
fn a_batch_leaves_each_output_right_and_new_whatever_it_held() {
    let sandbox = sandbox();
    sandbox.succeeds("compile a.vert");
    let module = sandbox.read("a.spv");
    let longer = [&module[..], b"more"].concat();
    let mut other = module.clone();
    other[module.len() - 1] ^= 1;
    let olds = [&module[..], &longer, &module[..module.len() - 4], &other, b""];

    let mut jobs = String::new();
    for (index, old) in olds.iter().enumerate() {
        let name = format!("{index}.spv");
        let path = sandbox.write(&name, old).path(&name);
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        jobs += &format!("a.vert -o {name}\n");
    }
    sandbox.write("jobs", jobs).succeeds("compile --jobs-file jobs");

    let modified = |name: &str| sandbox.path(name).metadata().unwrap().modified().unwrap();
    for index in 0..olds.len() {
        let name = format!("{index}.spv");
        assert_eq!(sandbox.read(&name), module, "{name}");
        assert!(modified(&name) >= modified("a.vert"), "{name}");
    }
}

#[test]
fn a_source_that_a_job_would_make_is_refused() {
    let sandbox = sandbox();
    sandbox.write("jobs", "a.vert -S -o new.spvasm\nnew.spvasm -o new.spv");
    assert!(sandbox.fails("compile --jobs-file jobs").contains("new.spvasm: it is also an input"));
    assert!(!sandbox.has("new.spvasm"));
}

#[test]
fn limits_and_standard_input_are_inputs_too() {
    let sandbox = sandbox();
    sandbox.write("a.conf", "MaxLights 3").assert_refusals(&[
        ("glslang -V a.conf a.vert -o a.conf", "it is also an input"),
        ("glslang -V a.conf a.vert --depfile a.conf", "it is also an input"),
    ]);
    // Only there does a path lead to the file behind standard input.
    if cfg!(target_os = "linux") {
        let source = fs::File::open(sandbox.path("a.vert")).unwrap();
        let output = sandbox
            .command("compile -fshader-stage=vert - -o a.vert")
            .stdin(source)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), sandbox.text("a.vert").as_str()), (Some(1), EMPTY));
    }
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let sandbox = sandbox();
    sandbox
        .write("spellings", "a.vert -o out\nb.frag -o src/../out")
        .write("depfiles", "a.vert -MD -MF d -o a\nb.frag -MD -MF d -o b")
        .write("mixed", "a.vert -E -o out\nb.frag -o out")
        .assert_refusals(&[
            ("compile --jobs-file spellings", "both a.vert and b.frag"),
            ("compile --jobs-file depfiles", "both a.vert and b.frag"),
            ("compile --jobs-file mixed", "both a.vert and b.frag"),
            ("compile -MD -MF ./out a.vert -o out", "it is also another output"),
            ("glslang -V a.vert --depfile vert.spv", "it is also another output"),
        ]);
    assert!(!sandbox.has("out") && !sandbox.has("vert.spv"));
}

#[test]
fn names_that_differ_in_case_are_one_file_where_the_system_says_so() {
    let sandbox = sandbox();
    sandbox.write("jobs", "a.vert -o é.spv\nb.frag -o É.SPV");
    if spirant::glsl::NAMES_IGNORE_CASE {
        sandbox.assert_refusals(&[
            ("compile --jobs-file jobs", "both a.vert and b.frag"),
            ("compile -MD -MF OUT a.vert -o out", "it is also another output"),
            ("compile a.vert -o A.VERT", "it is also an input"),
            ("compile -Iinc src/uses.frag -o SRC/Near.h", "it is also an input"),
        ]);
    } else {
        sandbox.succeeds("compile --jobs-file jobs");
        assert_ne!(sandbox.read("é.spv"), sandbox.read("É.SPV"));
    }
}

#[test]
fn any_number_of_outputs_may_be_thrown_away() {
    let sandbox = sandbox();
    let before = fs::read_dir(sandbox.path("")).unwrap().count();
    let devices = if cfg!(windows) { &["NUL", "nul", r"\\.\NUL"][..] } else { &["/dev/null"] };
    for null in devices {
        sandbox.write("jobs", format!("a.vert -o {null}\nb.frag -o {null}"));
        sandbox.succeeds("compile --jobs-file jobs");
        sandbox.succeeds(&format!("compile -E a.vert b.frag -o {null}"));
        sandbox.succeeds(&format!("glslang -V a.vert -o {null} --depfile {null}"));
        assert!(sandbox.fails(&format!("as {null}")).contains("the file is empty"));
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), before + 1);
}

#[test]
fn a_module_and_its_depfile_are_replaced_together() {
    let sandbox = sandbox();
    sandbox
        .write("old", "old")
        .write("vert.spv", "old")
        .write("frag.spv/in-the-way", "")
        .assert_refusals(&[
            ("compile -MD -MF none/d a.vert -o old", "cannot write none/d"),
            ("compile -MD -MF src a.vert -o old", "cannot write src"),
            ("compile -MD -MF a.vert a.vert -o old", "it is also an input"),
            ("compile -MD -MF old a.vert -o none/a", "cannot write none/a"),
            ("glslang -V a.vert -o old --depfile none/d", "cannot write none/d"),
            ("glslang -V a.vert b.frag", "cannot write frag.spv"),
        ]);
    assert_eq!([sandbox.text("old"), sandbox.text("vert.spv")], ["old", "old"]);
    assert_eq!(temporary_files(&sandbox), 0);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Output};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;

    /// Runs a line of the shell, in which `$0` is the executable.
    fn shell(sandbox: &Sandbox, line: &[u8]) -> Output {
        let mut command = Command::new("sh");
        command.arg("-c").arg(OsStr::from_bytes(line)).arg(env!("CARGO_BIN_EXE_spirant"));
        command.current_dir(sandbox.path("")).output().unwrap()
    }

    fn batch(count: usize) -> Sandbox {
        let sandbox = sandbox();
        sandbox.write(
            "jobs",
            (0..count).map(|index| format!("warns.vert -o {index}.spv\n")).collect::<String>(),
        );
        sandbox
    }

    #[test]
    fn no_message_lands_in_a_module_when_streams_are_closed() {
        let sandbox = batch(100);
        sandbox.succeeds("compile warns.vert");
        for closed in ["2>&-", ">&- 2>&-", "<&- >&- 2>&-"] {
            let succeeds = |line: &str| {
                shell(&sandbox, format!("$0 {line} {closed}").as_bytes()).status.success()
            };
            assert!(succeeds("compile -j4 --jobs-file jobs"));
            for index in 0..100 {
                assert_eq!(sandbox.read(&format!("{index}.spv")), sandbox.read("a.spv"));
            }
            assert!(succeeds("glslang warns.vert"));
        }
    }

    #[cfg(target_env = "gnu")]
    #[test]
    fn a_closed_stream_is_no_input_or_output() {
        let sandbox = sandbox();
        sandbox.succeeds("compile a.vert");
        for (line, expected) in [
            ("$0 compile a.vert -o - >&-", "cannot write to standard output"),
            ("$0 compile a.vert -o /dev/stdout >&-", "cannot write /dev/stdout"),
            ("$0 dis a.spv >&-", "cannot write to standard output"),
            ("$0 compile -E - <&-", "cannot read <stdin>"),
        ] {
            let output = shell(&sandbox, line.as_bytes());
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(1) && message.contains(expected),
                "{line}: {message}"
            );
        }
    }

    #[test]
    fn an_interrupt_leaves_no_temporary_file() {
        let sandbox = Sandbox::new();
        // A header and a million `OpNop`, whose text takes a while to write.
        let words = [0x0723_0203_u32, 0x1_0000, 0, 1, 0]
            .into_iter()
            .chain(std::iter::repeat_n(1 << 16, 1 << 20));
        sandbox.write("long.spv", words.flat_map(u32::to_le_bytes).collect::<Vec<_>>());

        let mut child = sandbox.command("dis long.spv -o long.txt").spawn().unwrap();
        while temporary_files(&sandbox) == 0 && !sandbox.has("long.txt") {
            assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        }
        // It may have ended by itself.
        let _ = kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM);
        child.wait().unwrap();
        assert_eq!(temporary_files(&sandbox), 0);
    }

    #[test]
    fn a_limit_on_the_size_of_files_leaves_the_old_output() {
        let sandbox = sandbox();
        let output = shell(
            sandbox.write("old", "old"),
            b"ulimit -c 0; ulimit -f 0; exec $0 compile a.vert -o old",
        );
        assert_eq!(output.status.signal(), Some(Signal::SIGXFSZ as i32));
        assert_eq!((sandbox.text("old").as_str(), temporary_files(&sandbox)), ("old", 0));
    }

    #[test]
    fn a_batch_runs_when_no_thread_can_start() {
        let sandbox = batch(3);
        let mut command = sandbox.command("compile -w -j4 --jobs-file jobs");
        // No system has room for such a stack.
        assert!(
            command.env("RUST_MIN_STACK", (usize::MAX / 4).to_string()).status().unwrap().success()
        );
        assert!(sandbox.has("0.spv") && sandbox.has("2.spv"));
    }

    #[test]
    fn paths_need_not_be_utf_8() {
        let sandbox = sandbox();
        let run = |line: &[u8]| {
            let output = shell(&sandbox, line);
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            output.stdout
        };
        run(b"mv src s\xe9 && mv inc i\xe9 && echo MaxLights 3 >l\xe9");

        let rule = b"o\xe9: s\xe9/uses.frag s\xe9/near.h i\xe9/far.h\n";
        let line = b"$0 compile -Ii\xe9 s\xe9/uses.frag -o o\xe9 -MD -flimit-file=l\xe9";
        assert_eq!(run(&[line, &b" && cat o\xe9.d"[..]].concat()), rule);
        assert_eq!(run(b"$0 compile -I i\xe9 s\xe9/uses.frag -M -MT o\xe9"), rule);
        assert_eq!(
            run(b"$0 glslang -V -Ii\xe9 s\xe9/uses.frag -o o\xe9 --depfile d\xe9 && cat d\xe9"),
            rule
        );
        sandbox.write("jobs", b"-I i\xe9 s\xe9/uses.frag -o o\xe9 -MD -MF j\xe9");
        assert_eq!(run(b"$0 compile --jobs-file jobs && cat j\xe9"), rule);

        let message = shell(&sandbox, b"$0 compile --diagnostics=short s\xe9/uses.frag").stderr;
        assert!(String::from_utf8(message).unwrap().starts_with("s\u{fffd}/uses.frag:4: error: "));
    }
}
