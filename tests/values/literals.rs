//! Parsing vectors.

use std::fmt::{Debug, Write};
use std::str::FromStr;

use deltacycle::value::{Bits, Logic, LogicVec, ParseValueError, SignedBits};
use expect_test::expect;

fn table<T: FromStr<Err = ParseValueError> + Debug>(texts: &[&str]) -> String {
    let mut table = String::new();
    for text in texts {
        match text.parse::<T>() {
            Ok(value) => writeln!(table, "{text} is {value:?}").unwrap(),
            Err(error) => writeln!(table, "{error}").unwrap(),
        }
    }
    table
}

#[test]
fn rust_and_verilog_spell_one_number() {
    for text in ["42", " +042\r\n", "0x2A", "0X2a", "0o52", "0b10_1010", "6'h2a", "6 'D 42", "'sb101010", "6'o0052"] {
        assert_eq!(text.parse(), Ok(Bits::<6>::new(42)), "{text}");
    }
}

#[test]
fn unsigned_refusals_name_the_cause() {
    let texts = ["", "0x_", "64", "0x40", "-1", "2A", "0b12", "8'h2a", "6'q1", "6'b1x", "1\n2", &"9".repeat(60)];
    expect![[r#"
        cannot read `` as `Bits<6>`: it has no digits
        cannot read `0x_` as `Bits<6>`: it has no digits
        cannot read `64` as `Bits<6>`: the value does not fit
        cannot read `0x40` as `Bits<6>`: the value does not fit
        cannot read `-1` as `Bits<6>`: it is negative, and the type is unsigned
        cannot read `2A` as `Bits<6>`: 'A' is not a digit in base 10
        cannot read `0b12` as `Bits<6>`: '2' is not a digit in base 2
        cannot read `8'h2a` as `Bits<6>`: the size before the apostrophe is not that width
        cannot read `6'q1` as `Bits<6>`: `b`, `o`, `d` or `h` must follow the apostrophe
        cannot read `6'b1x` as `Bits<6>`: only `Logic` and `LogicVec` hold X and Z
        cannot read `1\n2` as `Bits<6>`: '\n' is not a digit in base 10
        cannot read `999999999999999999999999999999999999999999999999...` as `Bits<6>`: the value does not fit
    "#]]
    .assert_eq(&table::<Bits<6>>(&texts));
}

#[test]
fn signed_decimals_are_numbers_and_other_bases_are_bits() {
    expect![[r#"
        -128 is -128
        cannot read `-129` as `SignedBits<8>`: the value does not fit
        127 is 127
        cannot read `128` as `SignedBits<8>`: the value does not fit
        0xFF is -1
        -0x80 is -128
        cannot read `-0x81` as `SignedBits<8>`: the value does not fit
        -8'sd3 is -3
    "#]]
    .assert_eq(&table::<SignedBits<8>>(&["-128", "-129", "127", "128", "0xFF", "-0x80", "-0x81", "-8'sd3"]));
}

#[test]
fn a_leading_unknown_digit_fills_the_vector() {
    let texts = ["1_0xZ?", "0x101", "'bx", "'bz1", "'b1x", "'b0x", "5'hxx", "'hzF", "'dx", "'d9", "0x1F"];
    let refused = ["10", "0x1", "21", "'hxxx", "'h2x", "'d1x"];
    expect![[r#"
        1_0xZ? is 5'b10xzz
        0x101 is 5'b0x101
        'bx is 5'bxxxxx
        'bz1 is 5'bzzzz1
        'b1x is 5'b0001x
        'b0x is 5'b0000x
        5'hxx is 5'bxxxxx
        'hzF is 5'bz1111
        'dx is 5'bxxxxx
        'd9 is 5'b01001
        0x1F is 5'b11111
        cannot read `10` as `LogicVec<5>`: give one digit for each bit, or a base such as `'b` or `'h`
        cannot read `0x1` as `LogicVec<5>`: give one digit for each bit, or a base such as `'b` or `'h`
        cannot read `21` as `LogicVec<5>`: '2' is not a digit in base 2
        cannot read `'hxxx` as `LogicVec<5>`: the value does not fit
        cannot read `'h2x` as `LogicVec<5>`: the value does not fit
        cannot read `'d1x` as `LogicVec<5>`: 'x' is not a digit in base 10
    "#]]
    .assert_eq(&table::<LogicVec<5>>(&[&texts[..], &refused].concat()));
    expect![[r#"
        0 is Zero
        1 is One
        X is X
        z is Z
        1'bz is Z
        cannot read `2` as `Logic`: '2' is not a digit in base 2
        cannot read `` as `Logic`: give one digit for each bit, or a base such as `'b` or `'h`
    "#]]
    .assert_eq(&table::<Logic>(&["0", "1", "X", "z", "1'bz", "2", ""]));
}
