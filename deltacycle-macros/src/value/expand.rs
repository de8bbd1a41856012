//! Writes the `Value` impl.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, Type, parse_quote};

use super::enums;
use super::fields::{Bodies, Fields};
use super::parse::{Body, Item};
use crate::krate;

pub(super) fn item(Item { name, generics, body }: &Item) -> TokenStream {
    let krate = krate::path();
    let (bodies, types): (_, Vec<_>) = match body {
        Body::Struct(fields) => (struct_bodies(fields), fields.types().collect()),
        Body::Enum(data) => (enums::bodies(name, data), data.variants.iter().flat_map(|v| v.fields.types()).collect()),
    };
    let Bodies { constants, packed_bits, shape, initial, pack, unpack, same, to_word, from_word } = bodies;
    let generics = with_bounds(generics, &types);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        const _: () = {
            #constants

            #[automatically_derived]
            impl #impl_generics #krate::value::Value for #name #type_generics #where_clause {
                const PACKED_BITS: ::core::primitive::usize = #packed_bits;
                const OPAQUE: ::core::primitive::bool = false #(|| <#types as #krate::value::Value>::OPAQUE)*;

                fn shape() -> #krate::value::Shape {
                    #shape
                }
                fn initial() -> ::core::option::Option<Self> {
                    ::core::option::Option::Some(#initial)
                }
                #[inline]
                fn pack(&self, __packer: &mut #krate::value::Packer<'_>) {
                    #pack
                }
                #[inline]
                fn unpack(__unpacker: &mut #krate::value::Unpacker<'_>) -> Self {
                    #unpack
                }
                #[inline]
                fn same(&self, __other: &Self) -> ::core::primitive::bool {
                    #same
                }
                #[inline]
                fn to_word(&self) -> ::core::primitive::u64 {
                    #to_word
                }
                #[inline]
                fn from_word(__word: ::core::primitive::u64) -> Self {
                    #from_word
                }
            }
        };
    }
}

fn struct_bodies(fields: &Fields) -> Bodies {
    let krate = krate::path();
    let base = quote!(0);
    let (this, that) = (fields.pattern("this"), fields.pattern("that"));
    let (shapes, initial, pack, unpack) = (fields.shapes(), fields.initial(), fields.pack(), fields.unpack());
    let (same, terms, split) = (fields.same(), fields.word_terms(&base), fields.split_word(&base));
    Bodies {
        constants: quote!(),
        packed_bits: fields.end(&base),
        shape: quote!(#krate::value::Shape::Struct(#shapes)),
        initial: quote!(Self #initial),
        pack: quote!(let Self #this = self; #pack),
        unpack: quote!(Self #unpack),
        same: quote!(let Self #this = self; let Self #that = __other; #same),
        to_word: quote!(let Self #this = self; 0 #terms),
        from_word: quote!(Self #split),
    }
}

/// Bounds the fields' types and not the parameters, so that a field `Opaque<T>` asks no `T: Value`.
fn with_bounds(generics: &Generics, types: &[&Type]) -> Generics {
    let krate = krate::path();
    let mut bounded = generics.clone();
    if !generics.params.is_empty() {
        let predicates = &mut bounded.make_where_clause().predicates;
        predicates.push(parse_quote!(Self: ::core::clone::Clone + 'static));
        for ty in types.iter().filter(|ty| mentions_parameter(ty.to_token_stream(), generics)) {
            predicates.push(parse_quote!(#ty: #krate::value::Value));
        }
    }
    bounded
}

fn mentions_parameter(tokens: TokenStream, generics: &Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => {
            generics.type_params().any(|p| p.ident == ident) || generics.const_params().any(|p| p.ident == ident)
        }
        TokenTree::Group(group) => mentions_parameter(group.stream(), generics),
        _ => false,
    })
}
