//! The code for one list of fields: a struct's, or one variant's.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, Member, Type, ext::IdentExt};

use crate::krate;

pub(super) struct Fields(Vec<Field>);

struct Field {
    member: Member,
    ty: Type,
}

impl Field {
    /// `<Type as Value>`, whose errors point at the field's type.
    fn as_value(&self) -> TokenStream {
        let (ty, krate) = (&self.ty, krate::path());
        quote!(<#ty as #krate::value::Value>)
    }
}

fn binding(side: &str, index: usize) -> Ident {
    format_ident!("__{side}_{index}", span = Span::mixed_site())
}

impl Fields {
    pub(super) fn new(fields: syn::Fields) -> Self {
        Self(fields.members().zip(&fields).map(|(member, field)| Field { member, ty: field.ty.clone() }).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn types(&self) -> impl Iterator<Item = &Type> {
        self.0.iter().map(|field| &field.ty)
    }

    /// Calls `code` with each field's position and `<Type as Value>`.
    fn each(&self, code: impl Fn(usize, TokenStream) -> TokenStream) -> Vec<TokenStream> {
        self.0.iter().enumerate().map(|(index, field)| code(index, field.as_value())).collect()
    }

    /// `{ member: code, .. }`, which suits tuple and unit forms too.
    fn braces(&self, code: impl Fn(usize, TokenStream) -> TokenStream) -> TokenStream {
        let (members, values) = (self.0.iter().map(|field| &field.member), self.each(code));
        quote!({ #(#members: #values),* })
    }

    /// Binds the fields of `self` (`side` is "this") or of the value it is compared with ("that").
    pub(super) fn pattern(&self, side: &str) -> TokenStream {
        self.braces(|index, _| binding(side, index).into_token_stream())
    }

    /// Where field `index` starts, if the first one starts at `base`.
    fn offset(&self, base: &TokenStream, index: usize) -> TokenStream {
        let before = self.0[..index].iter().map(Field::as_value);
        quote!(#base #(+ #before::PACKED_BITS)*)
    }

    /// As a shift count. It wraps only in types too wide for `to_word`, which must still compile.
    fn shift(&self, base: &TokenStream, index: usize) -> TokenStream {
        let offset = self.offset(base, index);
        quote!(const { (#offset) % 64 })
    }

    pub(super) fn end(&self, base: &TokenStream) -> TokenStream {
        self.offset(base, self.0.len())
    }

    pub(super) fn shapes(&self) -> TokenStream {
        let shapes = self.each(|index, value| {
            let name = match &self.0[index].member {
                Member::Named(name) => name.unraw().to_string(),
                Member::Unnamed(position) => position.index.to_string(),
            };
            quote!((#name, #value::shape()))
        });
        quote!(::std::vec![#(#shapes),*])
    }

    pub(super) fn initial(&self) -> TokenStream {
        self.braces(|_, value| quote!(#value::initial()?))
    }

    pub(super) fn pack(&self) -> TokenStream {
        let steps = self.each(|index, value| {
            let this = binding("this", index);
            quote!(#value::pack(#this, __packer);)
        });
        quote!(#(#steps)*)
    }

    pub(super) fn unpack(&self) -> TokenStream {
        self.braces(|_, value| quote!(#value::unpack(__unpacker)))
    }

    pub(super) fn same(&self) -> TokenStream {
        let tests = self.each(|index, value| {
            let (this, that) = (binding("this", index), binding("that", index));
            quote!(#value::same(#this, #that))
        });
        quote!(true #(&& #tests)*)
    }

    /// `| field << offset` for each field.
    pub(super) fn word_terms(&self, base: &TokenStream) -> TokenStream {
        let terms = self.each(|index, value| {
            let (this, shift) = (binding("this", index), self.shift(base, index));
            quote!(| (#value::to_word(#this) << #shift))
        });
        quote!(#(#terms)*)
    }

    pub(super) fn split_word(&self, base: &TokenStream) -> TokenStream {
        self.braces(|index, value| {
            let shift = self.shift(base, index);
            quote!(#value::from_word(__word >> #shift))
        })
    }
}

/// The parts of a `Value` impl that differ between structs and enums.
pub(super) struct Bodies {
    /// Items that the other parts refer to.
    pub(super) constants: TokenStream,
    pub(super) packed_bits: TokenStream,
    pub(super) shape: TokenStream,
    pub(super) initial: TokenStream,
    pub(super) pack: TokenStream,
    pub(super) unpack: TokenStream,
    pub(super) same: TokenStream,
    pub(super) to_word: TokenStream,
    pub(super) from_word: TokenStream,
}
