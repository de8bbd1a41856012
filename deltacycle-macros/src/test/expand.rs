//! Wraps the `async fn` in a `#[test]` that simulates it.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{AttrStyle, ItemFn};

use super::parse::{Dut, Test};
use crate::krate;
use crate::syntax::options::Setting;
use crate::syntax::{display_name, local};

pub(super) fn test(Test { dut, options }: &Test, ItemFn { mut attrs, vis, sig, block }: ItemFn) -> TokenStream {
    for attribute in &mut attrs {
        attribute.style = AttrStyle::Outer;
    }
    let name = &sig.ident;
    let (private, label) = (krate::private(name.span()), display_name(name));
    let path = quote!(::core::concat!(::core::module_path!(), "::", #label));
    let settings = options.0.iter().map(|Setting { key, value }| quote_spanned!(key.span()=> .#key(#value)));
    let should_panic = attrs.iter().any(|attribute| attribute.path().is_ident("should_panic"));
    let settings = settings.chain(should_panic.then(|| quote!(.should_panic())));
    let design = local("dut", Span::call_site());
    let (ty, build, argument) = match dut {
        Some(dut @ Dut { ty, .. }) => (quote!(#ty), build(dut), Some(&design)),
        None => (quote!(()), quote!({}), None),
    };
    let closures = quote!(|| #build, async |#design| #name(#argument).await);
    // On the test's name, which is the line in reports.
    let run = quote_spanned!(name.span()=> #private::Test::new(#path) #(#settings)* .run::<#ty, _>(#closures));
    quote! {
        #[::core::prelude::v1::test]
        #(#attrs)*
        #vis fn #name() {
            #[allow(clippy::unused_async)]
            #sig #block

            #run;
        }
    }
}

fn build(Dut { ty, init }: &Dut) -> TokenStream {
    let private = krate::private(ty.span());
    match init {
        Some(init) => quote_spanned!(ty.span()=> <#ty as #private::Field>::from_init(#init)),
        None => quote_spanned!(ty.span()=> <#ty as #private::Blank>::blank()),
    }
}
