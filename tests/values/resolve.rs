//! Two drivers on one net.

use deltacycle::value::__private::Resolver;
use deltacycle::value::{Logic, LogicVec, Opaque, Value};

fn resolve<T: Value>(a: T, b: T) -> Option<T> {
    Resolver::default().resolve(&a, &b)
}

#[test]
fn each_digit_resolves_alone_across_word_boundaries() {
    let driver = |index, digit| (Logic::Z, [LogicVec::<100>::Z, LogicVec::Z.with_bit(index, digit)]);
    let both = (Logic::Z, [LogicVec::Z, LogicVec::Z.with_bit(3, Logic::One).with_bit(99, Logic::Zero)]);
    assert_eq!(resolve(driver(3, Logic::One), driver(99, Logic::Zero)), Some(both));
    assert_eq!(resolve(driver(70, Logic::One), driver(70, Logic::Zero)), Some(driver(70, Logic::X)));
    assert_eq!(Resolver::default().uniform(Logic::Z), Some(driver(0, Logic::Z)));
}

#[test]
fn two_state_parts_must_agree() {
    assert_eq!(resolve((7_u8, Logic::Z), (7, Logic::One)), Some((7, Logic::One)));
    assert_eq!(resolve((7_u8, Logic::Z), (8, Logic::One)), None);
    assert_eq!(resolve(Some(Logic::Zero), Some(Logic::One)), Some(Some(Logic::X)));
    assert_eq!(resolve((None::<u8>, Logic::Z), (None, Logic::One)), Some((None, Logic::One)));
    assert_eq!(resolve(Some(Logic::Z), None), None);
    assert_eq!((resolve(Opaque("a"), Opaque("a")), resolve(Opaque("a"), Opaque("b"))), (Some(Opaque("a")), None));
    assert_eq!(Resolver::<(Logic, bool)>::default().uniform(Logic::Z), None);
}
