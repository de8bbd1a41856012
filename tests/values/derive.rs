//! `#[derive(Value)]`, tuples and `Option`.

#![warn(clippy::pedantic)]

use std::fmt::Debug;
use std::marker::PhantomData;

use deltacycle::value::{Bits, Logic, Opaque, Packer, Shape, SignedBits, Unpacker, Value, Variant, bits};

/// Checks that all ways to pack and unpack `value` agree, and gives its words.
#[track_caller]
pub fn check_packing<T: Value + Debug + PartialEq>(value: &T) -> Vec<u64> {
    assert_eq!(T::shape().packed_bits(), T::PACKED_BITS);
    // What follows the value shows whether the cursors moved by exactly its width.
    let mut words = vec![0; T::PACKED_BITS / 64 + 2];
    let mut packer = Packer::new(&mut words);
    value.pack(&mut packer);
    packer.put(u64::MAX, 64);
    let mut unpacker = Unpacker::new(&words);
    assert_eq!(&T::unpack(&mut unpacker), value);
    assert_eq!(unpacker.take(64), u64::MAX);
    let followed = words[0];

    let mut words = vec![0; T::PACKED_BITS.div_ceil(64)];
    value.pack(&mut Packer::new(&mut words));
    if T::PACKED_BITS <= 64 {
        assert_eq!(value.to_word(), words.first().copied().unwrap_or(0));
        assert_eq!(&T::from_word(followed), value);
    }
    assert!(value.same(value));
    words
}

#[derive(Clone, Copy, Debug, PartialEq, Value)]
enum State {
    Idle,
    Busy,
    Done,
}

const BRANCH: u8 = 0b110_0011;

#[derive(Clone, Copy, Debug, Default, PartialEq, Value)]
#[repr(u8)]
enum Opcode {
    Load = 3,
    AfterLoad,
    #[default]
    Op = Self::BASE + 3,
    Branch = BRANCH,
}

impl Opcode {
    const BASE: u8 = 3 << 4;
}

#[derive(Clone, Copy, Debug, PartialEq, Value)]
enum Step {
    Back = -2,
    Slow,
    Stay,
    Forward,
}

#[derive(Clone, Debug, PartialEq, Value)]
enum Request<T, const N: usize = 4>
where
    T: Copy,
{
    Nothing,
    Read(Bits<N>),
    Write { address: Bits<N>, data: T },
}

#[derive(Clone, Debug, PartialEq, Value)]
struct Stage {
    r#type: State,
    request: Request<u8>,
    offset: SignedBits<3>,
}

#[test]
fn a_tag_is_the_discriminant_in_the_fewest_bits() {
    #[derive(Clone, Debug, PartialEq, Value)]
    #[repr(u64)]
    enum Huge {
        Top = u64::MAX,
    }
    #[derive(Clone, Debug, PartialEq, Value)]
    #[repr(C, i8)]
    enum Tagged {
        Byte(u8) = -1,
    }
    assert_eq!((State::PACKED_BITS, Opcode::PACKED_BITS, Step::PACKED_BITS), (2, 7, 2));
    assert_eq!([State::Idle, State::Busy, State::Done].map(|s| check_packing(&s)[0]), [0, 1, 2]);
    assert_eq!([Step::Back, Step::Slow, Step::Stay, Step::Forward].map(|s| check_packing(&s)[0]), [2, 3, 0, 1]);
    for opcode in [Opcode::Load, Opcode::AfterLoad, Opcode::Op, Opcode::Branch] {
        assert_eq!(check_packing(&opcode), [opcode as u64]);
    }
    assert_eq!(check_packing(&Huge::Top), [u64::MAX]);
    assert_eq!(check_packing(&Tagged::Byte(2)), [0b101]);
}

#[test]
fn an_enum_starts_as_its_default_or_first_variant() {
    assert_eq!((State::initial(), Opcode::initial()), (Some(State::Idle), Some(Opcode::Op)));
    assert_eq!((State::from_word(3), Opcode::from_word(0)), (State::Idle, Opcode::Op));
}

#[test]
fn decoding_refuses_bits_of_no_variant() {
    assert_eq!(bits!(0x63, 7).decode(), Some(Opcode::Branch));
    assert_eq!(bits!(0x62, 7).decode::<Opcode>(), None);
    assert_eq!(bits!(0xE3, 8).decode::<Opcode>(), None);
    assert_eq!(Bits::<100>::encode(&(u64::MAX, State::Done)), (3 << 64) - 1);
}

#[test]
fn fields_pack_upwards_and_payloads_pad_with_zeros() {
    let stage = |request| Stage { r#type: State::Done, request, offset: SignedBits::new(-1) };
    assert_eq!(check_packing(&stage(Request::Nothing)), [7 << 16 | 2]);
    assert_eq!(check_packing(&stage(Request::Read(bits!(9)))), [0x7_0096]);
    assert_eq!(check_packing(&stage(Request::Write { address: bits!(9), data: 0xAB })), [0x7_AB9A]);
    assert!(!stage(Request::Nothing).same(&stage(Request::Read(bits!(0)))));
    assert!(!stage(Request::Read(bits!(1))).same(&stage(Request::Read(bits!(0)))));
}

#[test]
fn wide_values_cross_words() {
    let write = Request::<[u128; 4], 100>::Write { address: Bits::MAX, data: [1, 2, 3, u128::MAX] };
    assert_eq!(check_packing(&write).len(), 10);
    assert_eq!(check_packing(&Request::<i128>::Read(bits!(1))), [0b101, 0, 0]);
    assert_eq!(check_packing(&(true, -2_i128)), [!2, u64::MAX, 1]);
}

#[test]
fn shapes_name_fields_and_variants() {
    let Shape::Struct(fields) = Stage::shape() else { panic!("not a struct") };
    assert_eq!(fields.iter().map(|(name, _)| *name).collect::<Vec<_>>(), ["type", "request", "offset"]);
    let variants = vec![
        Variant::new("Nothing", 0, vec![]),
        Variant::new("Read", 1, vec![("0", Shape::Unsigned(4))]),
        Variant::new("Write", 2, vec![("address", Shape::Unsigned(4)), ("data", Shape::Unsigned(8))]),
    ];
    assert_eq!(fields[1].1, Shape::Enum(2, variants));
}

#[test]
fn tuples_options_arrays_and_empty_types_pack() {
    #[derive(Clone, Debug, PartialEq, Value)]
    struct Unit;
    #[derive(Clone, Debug, PartialEq, Value)]
    struct Full<T>(Unit, u64, PhantomData<T>, ());
    assert!(check_packing(&Unit).is_empty());
    assert_eq!(check_packing(&Full::<String>(Unit, 5, PhantomData, ())), [5]);
    assert_eq!(check_packing(&((), -1_i64, ())), [u64::MAX]);
    assert_eq!(check_packing(&(Some(-1_i8), None::<u8>, Logic::Z)), [2 << 18 | 0x1FF]);
    assert_eq!(check_packing(&[Some(State::Done), None, Some(State::Idle)]), [0b001_000_101]);
    assert_eq!(check_packing(&(true, (), (), (), (), (), (), (), (), (), (), true)), [3]);
    assert!((Some(f32::NAN),).same(&(Some(f32::NAN),)) && !Some(0.0_f32).same(&Some(-0.0)) && !Some(()).same(&None));
}

#[test]
fn an_opaque_field_makes_the_whole_opaque() {
    #[derive(Clone, Debug, PartialEq, Value)]
    struct Packet<T> {
        id: u8,
        body: Opaque<T>,
    }
    let packet = |body: &str| Packet { id: 7, body: Opaque(body.to_owned()) };
    assert_eq!([Packet::<String>::OPAQUE, <(Option<Packet<String>>,)>::OPAQUE, Stage::OPAQUE], [true, true, false]);
    assert_eq!((Packet::<String>::initial(), Option::<Packet<String>>::initial()), (None, Some(None)));
    assert!(packet("a").same(&packet("a")) && !packet("a").same(&packet("b")));
    assert_eq!(packet("a").to_word(), 7);
}

#[test]
#[allow(dead_code, non_camel_case_types, reason = "these names only get in the derive's way")]
fn the_derive_survives_shadowed_names() {
    struct Option;
    struct Some;
    struct usize;
    struct u64;
    struct bool;
    struct packer;
    mod core {}
    #[derive(Clone, Debug, PartialEq, Value)]
    enum Odd {
        None,
        PACKED_BITS { word: u8 },
        r#fn,
    }
    assert_eq!(check_packing(&Odd::PACKED_BITS { word: 1 }), [0b101]);
    assert!(format!("{:?}", Odd::shape()).contains("\"fn\""));
}
