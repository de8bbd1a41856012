//! The `$readmemh` and `$readmemb` parser.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::fs;

use deltacycle::value::readmem::{Radix, parse};
use deltacycle::value::{Bits, Logic, LogicVec, Opaque, Value};
use expect_test::expect;

use super::icarus::data;

fn hex<T: Value>(text: &str) -> Vec<(u64, T)> {
    parse(text, Radix::Hex, u64::MAX).unwrap()
}

#[test]
fn files_load_as_in_icarus() {
    let mut table = String::new();
    for (name, radix) in [("hex", Radix::Hex), ("bin", Radix::Binary)] {
        let text = fs::read_to_string(data(&format!("words.{name}"))).unwrap();
        for (address, word) in BTreeMap::from_iter(parse::<LogicVec<70>>(&text, radix, 32).unwrap()) {
            writeln!(table, "{name} {address} {word}").unwrap();
        }
    }
    assert_eq!(table, fs::read_to_string(data("readmem.txt")).unwrap());
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let clean = "// boot\n@0000_0002\nAB cd\n";
    let marked = format!("\u{FEFF}{clean}");
    for text in [clean, clean.trim_end(), &marked, &clean.replace('\n', "\r\n"), &clean.replace('\n', "\r")] {
        assert_eq!(hex::<u8>(text), [(2, 0xAB), (3, 0xCD)], "{text:?}");
    }
    for empty in ["", "\u{FEFF}", " \n\t\u{A0}", "// nothing", "/**/ @4"] {
        assert_eq!(hex::<u8>(empty), [], "{empty:?}");
    }
}

#[test]
fn a_word_is_any_value() {
    assert_eq!(hex::<i8>("ff"), [(0, -1)]);
    assert_eq!(hex::<f32>("3f800000"), [(0, 1.0)]);
    assert_eq!(hex::<(LogicVec<4>, u8, Logic)>("112z"), [(0, (LogicVec::Z, 0x12, Logic::One))]);
    assert_eq!(hex::<[u128; 4]>(&format!("@ffffffff 7{:096x}", 5)), [(0xFFFF_FFFF, [5, 0, 0, 7])]);
}

#[test]
fn a_long_file_is_read_in_one_pass() {
    let words = hex::<u8>(&"/**/1@0".repeat(100_000));
    assert_eq!((words.len(), words[99_999]), (100_000, (0, 1)));
    assert_eq!(hex::<u8>(&"0".repeat(500_000)), [(0, 0)]);
}

#[test]
fn refusals_give_the_line_and_the_cause() {
    fn refusal<T: Value + Debug>(text: &str, radix: Radix) -> String {
        format!("{}\n", parse::<T>(text, radix, 4).unwrap_err())
    }
    let texts = [
        "1\r\n2\r3\n/* open\n",
        "/*\n*/ 1, 2",
        "# title",
        "1 / 2",
        "0x12",
        "@0x2",
        "@ 1",
        "@4",
        "@1_0000_0000_0000_0000",
        "@3 1\n2",
        "__",
        "20",
        "1x",
        "\u{FFFD}\u{FFFD}1\0",
        &"f".repeat(100),
    ];
    let mut messages: String = texts.map(|text| refusal::<Bits<5>>(text, Radix::Hex)).concat();
    messages += &refusal::<u8>("01 ab", Radix::Binary);
    messages += &refusal::<LogicVec<8>>("xxx", Radix::Hex);
    messages += &refusal::<Option<bool>>("11 10", Radix::Binary);
    messages += &refusal::<Opaque<u8>>("0", Radix::Hex);
    expect![[r#"
        line 4: the comment that `/*` opens here has no `*/`
        line 2: ',' in `1,` is not a hex digit: words are bare digits between spaces, and comments are `//` or `/* */`
        line 1: '#' in `#` is not a hex digit: words are bare digits between spaces, and comments are `//` or `/* */`
        line 1: '/' in `/` is not a hex digit: words are bare digits between spaces, and comments are `//` or `/* */`
        line 1: `0x12` starts with `0x`, which this format reads as a 0 and an unknown digit: drop the prefix
        line 1: `@0x2` starts with `0x`, which this format reads as a 0 and an unknown digit: drop the prefix
        line 1: `@` is not an address: write hex digits right after the `@`
        line 1: the address `@4` is past the end of a memory of 4 (0x4) words: addresses are hex, start at 0 and count words, not bytes
        line 1: the address `@1_0000_0000_0000_0000` is past the end of a memory of 4 (0x4) words: addresses are hex, start at 0 and count words, not bytes
        line 2: `2` falls past the end of a memory of 4 words: shorten the file or deepen the memory
        line 1: `__` has no digits
        line 1: `20` does not fit in a word of 5 bits
        line 1: `1x` has X or Z in two-state bits: use `LogicVec` words to hold them
        line 1: this is not ASCII or UTF-8 text: save the file as one of those, or convert a binary image to digits
        line 1: `ffffffffffffffffffffffffffffffffffffffffffffffff...` does not fit in a word of 5 bits
        line 1: 'a' in `ab` is not a binary digit: load a hex file as hex
        line 1: `xxx` does not fit in a word of 8 bits
        line 1: `10` is no value of the memory's type: no variant has these bits
        line 1: the memory's type has an `Opaque` part, which digits cannot give
    "#]].assert_eq(&messages);
}
