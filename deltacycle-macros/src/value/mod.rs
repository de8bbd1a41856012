//! `#[derive(Value)]`.

mod enums;
mod expand;
mod fields;
mod parse;

use proc_macro2::TokenStream;

pub(crate) fn derive(input: TokenStream) -> TokenStream {
    match syn::parse2(input).and_then(parse::item) {
        Ok(item) => expand::item(&item),
        Err(error) => error.into_compile_error(),
    }
}
