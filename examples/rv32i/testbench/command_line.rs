//! Programs in files, as a user gives them.

use std::fs;

use crate::asm::assemble;
use crate::rtl::memory::TEXT;

/// Ends with the third word of the data RAM.
const EXIT_WITH_DATA: &str = "li s0, 0x80000000\nlw a0, 8(s0)\nsw a0, -16(zero)\n.word 0";

fn exit_status(source: &str, data: Option<&str>, options: &[&str]) -> u8 {
    let folder = tempfile::tempdir().unwrap();
    let text: String = assemble(TEXT.start, source).iter().map(|word| format!("{word:08x}\n")).collect();
    let mut arguments: Vec<_> = options.iter().map(Into::into).collect();
    for (option, contents) in [("--text", Some(text.as_str())), ("--data", data)] {
        if let Some(contents) = contents {
            let path = folder.path().join(option);
            fs::write(&path, contents).unwrap();
            arguments.extend([option.into(), path.into_os_string()]);
        }
    }
    crate::command(lexopt::Parser::from_args(arguments))
}

#[test]
fn only_a_stored_one_is_success() {
    assert_eq!(exit_status(EXIT_WITH_DATA, Some("@2 00000001"), &[]), 0);
    assert_eq!(exit_status(EXIT_WITH_DATA, Some("1 1 101"), &[]), 1);
}

#[test]
fn a_missing_or_empty_file_leaves_zeros() {
    assert_eq!(exit_status(EXIT_WITH_DATA, None, &[]), 1);
    assert_eq!(exit_status(EXIT_WITH_DATA, Some(""), &[]), 1);
    assert_eq!(exit_status("", None, &[]), 3);
}

#[test]
fn bad_files_and_options_are_refused() {
    assert_eq!(exit_status(EXIT_WITH_DATA, Some("@8000 1"), &[]), 2);
    assert_eq!(exit_status(EXIT_WITH_DATA, None, &["--max-cycles", "many"]), 2);
}

#[test]
fn the_cycle_limit_is_exact() {
    // Four instructions, one stall, and three cycles for the last to reach MEM.
    assert_eq!(exit_status(EXIT_WITH_DATA, Some("@2 1"), &["--max-cycles", "8"]), 0);
    assert_eq!(exit_status(EXIT_WITH_DATA, Some("@2 1"), &["--max-cycles", "7"]), 4);
}
