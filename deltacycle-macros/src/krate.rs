//! How generated code names the `deltacycle` crate.

use proc_macro2::TokenStream;
use quote::quote;

/// The absolute path of the runtime crate.
pub(crate) fn path() -> TokenStream {
    quote!(::deltacycle)
}
