//! No text panics the `$readmem` parser, types agree on what it says, and what was read can be written and read again.

#![no_main]

use deltacycle::value::readmem::{Radix, parse};
use deltacycle::value::{Bits, Logic, LogicVec, Value};

const DEPTH: u64 = 300;

#[derive(Clone, Value)]
enum Command {
    Idle = 1,
    Read = 4,
}

fn read<T: Value>(text: &str, radix: Radix, depth: u64) -> Option<Vec<(u64, T)>> {
    match parse::<T>(text, radix, depth) {
        Ok(words) => {
            assert!(words.iter().all(|(address, _)| *address < depth));
            Some(words)
        }
        Err(error) => {
            assert!((1..=text.matches(['\n', '\r']).count() + 1).contains(&error.line()));
            assert!(!error.to_string().contains(char::is_control));
            None
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for radix in [Radix::Binary, Radix::Hex] {
        read::<(Logic, Option<Command>, [LogicVec<33>; 3], u64)>(&text, radix, u64::MAX);
        let two_state = read::<Bits<70>>(&text, radix, DEPTH);
        let Some(words) = read::<LogicVec<70>>(&text, radix, DEPTH) else {
            assert_eq!(two_state, None);
            continue;
        };
        let known = words.iter().map(|(address, word)| Some((*address, word.to_bits()?)));
        assert_eq!(two_state, known.collect());

        // One word is enough for the round trip, and keeps runs short.
        if let Some(&(address, word)) = words.last() {
            let written = format!("@{address:x} {word}");
            assert_eq!(read(&written, Radix::Binary, DEPTH), Some(vec![(address, word)]));
        }
    }
});
