//! `Bits` and `SignedBits` as a designer writes them.

use deltacycle::value::{Bit, Bits, Logic, SignedBits, bits, cat, signed_bits};

#[test]
fn operators_take_literals_on_either_side() {
    let pc: Bits<32> = bits!(0x8000_0006);
    assert_eq!((pc + 0x8000_0000).to_u32(), 6);
    assert_eq!(pc & !3, 0x8000_0004);
    assert_eq!(1 + pc, 0x8000_0007);
    assert_eq!(0x8000_0006, pc);
    assert!(3 < pc && pc < 1 << 32 && pc != 1 << 40);

    let mut count = Bits::<3>::MAX;
    count += 2;
    count += true;
    count <<= bits!(1, 5);
    count ^= 1;
    assert_eq!(count, 5);
    assert_eq!((-3 * signed_bits!(5, 8)) & 0xF0, -16);
}

#[test]
fn any_shift_past_the_width_empties_the_vector() {
    assert_eq!(Bits::<8>::MAX << (1_u64 << 32), 0);
    assert_eq!(Bits::<8>::MAX >> bits!(1 << 100, 128), 0);
    assert_eq!(SignedBits::<8>::MIN >> usize::MAX, -1);
}

#[test]
fn constants_are_patterns() {
    const LOAD: Bits<7> = bits!(0b000_0011);
    const STORE: Bits<7> = LOAD.with_bit(5, true).zext::<32>().slice(0);
    let name = |opcode| match opcode {
        LOAD => "load",
        STORE => "store",
        _ => "other",
    };
    assert_eq!([3, 0x23, 0].map(Bits::new).map(name), ["load", "store", "other"]);
}

#[test]
fn vectors_index_arrays_slices_and_vecs() {
    let (mut registers, index) = ([0; 32], bits!(31, 5));
    registers[index] = 7;
    let mut copy = registers.to_vec();
    copy[index] += 1;
    assert_eq!((registers[31], registers[..][index], copy[index]), (7, 7, 8));
}

#[test]
fn concatenation_knows_its_width() {
    let branch = Bits::from(0xFE00_0EE3_u32);
    let offset = cat!(branch.bit(31), branch.bit(7), branch.slice::<6>(25), branch.slice::<4>(8), false).sext::<32>();
    assert_eq!(i32::from(offset.to_signed()), -4);
    assert_eq!(u32::from(cat!(0x12_u8, signed_bits!(-1, 8), 0x3456_u16,)), 0x12FF_3456);
    assert!(bool::from(cat!(true)));
}

#[test]
fn widths_can_be_generic() {
    fn gray<const N: usize>(count: Bits<N>) -> Bits<N> {
        let next = count + bits!(1);
        next ^ next >> 1
    }
    fn word_of(bit: impl Bit) -> u64 {
        bit.to_word()
    }
    assert_eq!(gray(bits!(6, 3)), 0b100);
    assert_eq!([word_of(Bits::from(true)), word_of(Logic::One)], [1, 1]);
}

#[test]
fn bases_other_than_ten_show_every_digit() {
    let (x, y) = (bits!(10, 9), signed_bits!(-2, 6));
    assert_eq!(format!("{x} {x:?} {x:b} {x:#x} {x:X} {x:>5x} {x:#08x}"), "10 10 000001010 0x00a 00A   00a 0x00000a");
    assert_eq!(format!("{y} {y:?} {y:b} {y:x}"), "-2 -2 111110 3e");
}

macro_rules! panics {
    ($($name:ident: $expression:expr => $message:literal;)*) => {$(
        #[test]
        #[should_panic(expected = $message)]
        fn $name() {
            let _ = $expression;
        }
    )*};
}

panics! {
    a_value_must_fit: Bits::<4>::new(16) => "does not fit";
    a_signed_value_must_fit: SignedBits::<4>::new(8) => "does not fit";
    an_operand_must_fit: Bits::<8>::ZERO + 256 => "the operand 256 does not fit in `Bits<8>`";
    a_signed_operand_must_fit: SignedBits::<8>::ZERO * 128 => "the operand 128 does not fit in `SignedBits<8>`";
    a_mask_must_fit: Bits::<8>::ZERO | 0x100 => "the operand 256 does not fit";
    a_bit_must_exist: Bits::<8>::ZERO.bit(8) => "past the top";
    a_slice_must_exist: Bits::<8>::ZERO.slice::<4>(5) => "past the top";
    a_far_slice_does_not_wrap: Bits::<8>::ZERO.with_slice(usize::MAX, bits!(0, 2)) => "past the top";
    a_shift_is_not_negative: Bits::<8>::ZERO << -1 => "negative";
    a_divisor_is_not_zero: Bits::<8>::MAX / Bits::ZERO => "divide by zero";
}
