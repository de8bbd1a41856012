//! `Logic` and `LogicVec`.

use deltacycle::value::__private::Resolver;
use deltacycle::value::{Bits, Logic, LogicVec, Value, bits, cat};

use super::derive::check_packing;

const DIGITS: [Logic; 4] = [Logic::Zero, Logic::One, Logic::Z, Logic::X];

fn pairs() -> impl Iterator<Item = (Logic, Logic)> {
    DIGITS.into_iter().flat_map(|high| DIGITS.map(|low| (high, low)))
}

fn binary_row(a: LogicVec<2>, b: LogicVec<2>) -> String {
    let join = |vectors: &[LogicVec<2>]| vectors.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    let operators = join(&[a & b, a | b, a ^ b, a + b, a - b, a * b, a / b, a % b, a << b, a >> b]);
    let net = Resolver::default().resolve(&a, &b).unwrap();
    let choices = join(&[LogicVec::mux(Logic::X, a, b), LogicVec::mux(a.bit(0), a, b), net]);
    format!("binary {a} {b}: {operators} {} {} {} {choices}", a.logic_eq(b), u8::from(a == b), a.logic_lt(b))
}

#[test]
fn operators_give_the_tables_of_icarus() {
    let mut rows: Vec<_> =
        pairs().map(|(p, q)| format!("digits {p} {q}: {} {} {} {}", p & q, p | q, p ^ q, !p)).collect();
    let vectors = || pairs().map(|(high, low)| cat!(high, low));
    for a in vectors() {
        let reductions = format!("{} {} {}", a.all(), a.any(), a.parity());
        let wider = format!("{:x} {:o} {:b}", cat!(a, a, true, false, a), cat!(a, a, a), a.sext::<4>());
        rows.push(format!("unary {a}: {} {} {reductions} {wider}", !a, -a));
        rows.extend(vectors().map(|b| binary_row(a, b)));
    }
    let table: Vec<_> = include_str!("../data/values/four_state.txt").lines().collect();
    assert_eq!(rows.len(), table.len());
    for (row, expected) in rows.iter().zip(table) {
        assert_eq!(row, expected);
    }
}

#[test]
fn values_pack_below_unknown_flags_and_start_as_x() {
    assert_eq!(DIGITS.map(|digit| check_packing(&digit)[0]), [0b00, 0b01, 0b10, 0b11]);
    assert_eq!(check_packing(&"10xz".parse::<LogicVec<4>>().unwrap()), [0b0011_1010]);
    assert_eq!(check_packing(&LogicVec::<32>::Z), [0xFFFF_FFFF << 32]);
    assert_eq!(check_packing(&LogicVec::<128>::ZERO.with_bit(127, Logic::Z)), [0, 0, 0, 1 << 63]);
    assert_eq!((Logic::initial(), LogicVec::<9>::initial()), (Some(Logic::X), Some(LogicVec::X)));
}

#[test]
fn vectors_mix_with_two_state_values() {
    let mut bus = cat!(bits!(0b10, 2), LogicVec::<2>::Z).zext::<6>();
    assert_eq!(format!("{bus:?}"), "6'b0010zz");
    // Icarus prints `Zz`: it pads the top digit with zeros, although every bit is Z.
    assert_eq!(format!("{:x}", LogicVec::<6>::Z), "zz");
    assert!(bus != 0b1000 && bus.to_bits().is_none());
    assert_eq!(bus.trunc::<3>().to_string(), "0zz");
    bus = bus.with_slice(0, LogicVec::<2>::new(1));
    bus += 1;
    bus <<= 1;
    bus |= Bits::new(1);
    assert_eq!(bus, bits!(0b10101, 6));
    assert!(Logic::One == true && Logic::X != true && Logic::X != false);
}
