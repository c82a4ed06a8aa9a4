//! Calls every overload of every built-in function.

use std::fmt::Write;

use super::assert_no_faults;
use crate::builtins::samples::{Call, Origin, Overloads, WRITTEN_OUT, overloads};

/// Makes each call of a row in one shader.
fn call_all(row: &Overloads, calls: &[Call], signatures: &mut String) -> Result<(), String> {
    let function = row.function;
    let setting = row.setting.clone().with_helpers();
    if row.is_interlock {
        return setting.check("", "beginInvocationInterlockARB(); endInvocationInterlockARB();");
    }

    let mut globals = row.globals.clone();
    let mut body = String::new();
    for (number, call) in calls.iter().enumerate() {
        let mut arguments = Vec::new();
        let mut types = Vec::new();
        for (position, argument) in call.arguments.iter().enumerate() {
            let name = format!("a{number}_{position}");
            argument.declare(&name, "", &mut globals, &mut body);
            arguments.push(if let Origin::Constant(text) = &argument.origin {
                text.clone()
            } else {
                name
            });
            types.push(argument.ty.clone() + if argument.is_optional { "?" } else { "" });
        }

        let _ = writeln!(signatures, "{function}({})", types.join(", "));
        let _ = writeln!(body, "{function}({});", arguments.join(", "));
        if call.arguments.last().is_some_and(|last| last.is_optional) {
            let _ = writeln!(body, "{function}({});", arguments[..arguments.len() - 1].join(", "));
        }
    }
    setting.check(&globals, &body)
}

#[test]
fn every_overload_gives_a_valid_module() {
    let mut faults = Vec::new();
    let mut signatures = String::new();
    for row in overloads() {
        let is_written_out =
            || WRITTEN_OUT.iter().any(|shader| shader.contains(&format!("{}(", row.function)));
        let outcome = match &row.calls {
            Some(calls) => call_all(&row, calls, &mut signatures),
            None if is_written_out() => Ok(()),
            None => Err("no shader calls it".into()),
        };
        faults.extend(outcome.err().map(|fault| format!("{}: {fault}", row.function)));
    }

    if let Some(path) = std::env::var_os("SPIRANT_SIGNATURES") {
        std::fs::write(path, &signatures).expect("a file for the signatures");
    }
    assert_no_faults(&faults);
    assert!(signatures.lines().count() > 10_000);
}
