//! The macros of `deltacycle`. Depend on that crate, which re-exports them.

mod krate;
mod value;

/// Lets a signal carry a struct or an enum, and a waveform show its field and variant names.
///
/// The type must be `Clone`, and each field a `Value`. Fields pack in order from bit 0 upwards. An enum packs its
/// discriminant, in the fewest bits that hold them all, and then its payload. A signal of an enum starts as the
/// `#[default]` variant, or else the first.
#[proc_macro_derive(Value)]
pub fn derive_value(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    value::derive(input.into()).into()
}
