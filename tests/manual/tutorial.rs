//! Follows the tutorial in a crate of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{first_block, root};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

#[test]
#[ignore = "builds a crate"]
fn the_planted_bug_gives_the_report_shown() {
    let dimmer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dimmer");
    fs::create_dir_all(dimmer.join("src")).unwrap();
    let package = "[workspace]\n[package]\nname = 'dimmer'\nedition = '2024'";
    let dependency = format!("[dependencies]\ndeltacycle.path = '{}'", root().join("deltacycle").display());
    fs::write(dimmer.join("Cargo.toml"), format!("{package}\n{dependency}\n")).unwrap();
    fs::copy(root().join("Cargo.lock"), dimmer.join("Cargo.lock")).unwrap();
    fs::write(dimmer.join("src/lib.rs"), first_block(TUTORIAL, "rust,test_harness").replace(" < ", " <= ")).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["test", "--offline", "--lib"]).current_dir(dimmer).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(printed.contains(first_block(TUTORIAL, "text")), "{printed}");
}
