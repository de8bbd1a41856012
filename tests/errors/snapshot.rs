//! Runs a faulty design, and compares the message.

use std::path::Path;

use deltacycle::prelude::*;
use deltacycle::{ErrorKind, Module};
use expect_test::Expect;

/// Elaborates `M` as `top`, and runs `testbench` on it.
#[track_caller]
pub fn check<M: Module + Default>(kind: ErrorKind, testbench: impl AsyncFnOnce(&M) + 'static, message: Expect) {
    let (kernel, dut) = (Kernel::new(), Instance::<M>::default());
    kernel.set_spin_limit(1000);
    let result = kernel.elaborate("top", &dut).and_then(|()| {
        kernel.spawn_main(async move { testbench(&dut).await }.named("main"));
        kernel.run_to(Limit::until(100))
    });
    let error = result.unwrap_err();
    message.assert_eq(&quote_lines(&error.to_string()));
    assert_eq!(error.kind(), kind);
}

/// Runs a `#[deltacycle::test]`, and compares its report as far as the fix.
#[track_caller]
pub fn check_test(test: fn(), message: Expect) {
    let report = *std::panic::catch_unwind(test).unwrap_err().downcast::<String>().unwrap();
    let (problem, rest) = report.split_once("fix: ").expect("a report suggests a fix");
    message.assert_eq(&quote_lines(&format!("{problem}fix: {}", rest.lines().next().unwrap())));
}

/// Replaces each `file:line:column` by the text of that line, which survives edits and shows where a message points.
pub fn quote_lines(message: &str) -> String {
    let folder = Path::new(file!()).with_file_name("");
    let mut parts = message.split(folder.to_str().unwrap());
    let mut quoted = parts.next().unwrap().to_owned();
    for part in parts {
        let [file, line, rest] = part.splitn(3, ':').collect::<Vec<_>>()[..] else { panic!("no position: {part}") };
        let source = match file {
            "drivers.rs" => include_str!("drivers.rs"),
            "progress.rs" => include_str!("progress.rs"),
            "wiring.rs" => include_str!("wiring.rs"),
            _ => panic!("a message points into {file}"),
        };
        let line = source.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap();
        quoted += &format!("«{}»{}", line.trim(), rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    }
    quoted
}
