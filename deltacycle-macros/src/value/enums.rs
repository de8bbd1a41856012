//! The code for an enum: a tag, which is the discriminant in as few bits as hold them all, then the payload.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, ext::IdentExt};

use super::fields::Bodies;
use super::parse::{Enum, Variant};
use crate::krate;

pub(super) fn bodies(name: &Ident, data: &Enum) -> Bodies {
    let krate = krate::path();
    let base = quote!(__TAG_BITS);
    let tags: Vec<_> = (0..data.variants.len()).map(|index| format_ident!("__TAG_{index}")).collect();
    let each = |code: &dyn Fn(&Variant, TokenStream, &Ident) -> TokenStream| -> Vec<_> {
        let variants = data.variants.iter().zip(&tags);
        variants.map(|(variant @ Variant { name, .. }, tag)| code(variant, quote!(Self::#name), tag)).collect()
    };
    // A tag that no variant has reads as the initial variant.
    let by_tag = |tag: TokenStream, values: Vec<TokenStream>| {
        let fallback = &values[data.initial];
        let others = tags.iter().zip(&values).enumerate().filter(|(index, _)| *index != data.initial);
        let arms = others.map(|(_, (tag, value))| quote!(#tag => #value));
        quote!(match #tag { #(#arms,)* _ => #fallback })
    };
    let padding = |variant: &Variant| {
        let end = variant.fields.end(&base);
        quote!(const { <Self as #krate::value::Value>::PACKED_BITS - (#end) })
    };

    let ends = each(&|variant, _, _| variant.fields.end(&base));
    let shapes = each(&|variant, _, tag| {
        let (name, fields) = (variant.name.unraw().to_string(), variant.fields.shapes());
        quote!(#krate::value::Variant::new(#name, #tag as ::core::primitive::u128, #fields))
    });
    let pack = each(&|variant, path, tag| {
        let (this, fields, padding) = (variant.fields.pattern("this"), variant.fields.pack(), padding(variant));
        quote!(#path #this => { __packer.put(#tag, __TAG_BITS); #fields __packer.skip(#padding); })
    });
    let unpack = each(&|variant, path, _| {
        let (fields, padding) = (variant.fields.unpack(), padding(variant));
        quote!({ let __value = #path #fields; __unpacker.skip(#padding); __value })
    });
    let same = each(&|Variant { fields, .. }, path, _| {
        let (this, that, same) = (fields.pattern("this"), fields.pattern("that"), fields.same());
        if fields.is_empty() { quote!() } else { quote!((#path #this, #path #that) => #same,) }
    });
    let to_word = each(&|variant, path, tag| {
        let (this, terms) = (variant.fields.pattern("this"), variant.fields.word_terms(&base));
        quote!(#path #this => #tag #terms)
    });
    let from_word = each(&|variant, path, _| {
        let fields = variant.fields.split_word(&base);
        quote!(#path #fields)
    });
    let Variant { name: initial, fields, .. } = &data.variants[data.initial];
    let initial_fields = fields.initial();

    Bodies {
        constants: constants(name, data, &tags),
        packed_bits: quote!(#krate::value::__private::widest(&[#(#ends),*])),
        shape: quote!(#krate::value::Shape::Enum(__TAG_BITS, ::std::vec![#(#shapes),*])),
        initial: quote!(Self::#initial #initial_fields),
        pack: quote!(match self { #(#pack)* }),
        unpack: by_tag(quote!(__unpacker.take(__TAG_BITS)), unpack),
        same: quote! {
            match (self, __other) {
                #(#same)*
                _ => ::core::mem::discriminant(self) == ::core::mem::discriminant(__other),
            }
        },
        to_word: quote!(match self { #(#to_word),* }),
        from_word: by_tag(quote!(__word & __TAG_MASK), from_word),
    }
}

/// Discriminants are any constant expressions, so the compiler works out the tags.
fn constants(name: &Ident, data: &Enum, tags: &[Ident]) -> TokenStream {
    let krate = krate::path();
    let repr = data.repr.as_ref().map_or(quote!(isize), Ident::to_token_stream);
    let (mut last_explicit, mut distance) = (quote!(0), 0_i128);
    let discriminants = data.variants.iter().map(|variant| {
        if let Some(expr) = &variant.discriminant {
            let expr = replace_self(expr.to_token_stream(), name);
            last_explicit =
                quote!(::core::convert::identity::<::core::primitive::#repr>(#expr) as ::core::primitive::i128);
            distance = 0;
        }
        let discriminant = quote!(#last_explicit + #distance);
        distance += 1;
        discriminant
    });
    let positions = 0..tags.len();
    quote! {
        const __DISCRIMINANTS: &[::core::primitive::i128] = &[#(#discriminants),*];
        const __TAG_BITS: ::core::primitive::usize = #krate::value::__private::tag_bits(__DISCRIMINANTS);
        const __TAG_MASK: ::core::primitive::u64 = !0 >> (64 - __TAG_BITS);
        #(const #tags: ::core::primitive::u64 = __DISCRIMINANTS[#positions] as ::core::primitive::u64 & __TAG_MASK;)*
    }
}

/// The constants stand outside the impl, so that they can be patterns; there `Self` means nothing.
fn replace_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => name.clone().into(),
        TokenTree::Group(group) => Group::new(group.delimiter(), replace_self(group.stream(), name)).into(),
        other => other,
    };
    tokens.into_iter().map(replace).collect()
}
