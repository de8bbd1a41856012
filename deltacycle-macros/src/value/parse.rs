//! Reads the type, and refuses those that no signal can carry.

use syn::{Attribute, Data, DeriveInput, Error, Expr, Generics, Ident, Meta, Result, Token, punctuated::Punctuated};

use super::fields::Fields;

pub(super) struct Item {
    pub(super) name: Ident,
    pub(super) generics: Generics,
    pub(super) body: Body,
}

pub(super) enum Body {
    Struct(Fields),
    Enum(Enum),
}

pub(super) struct Enum {
    /// The type of the discriminants, if `#[repr]` gives one.
    pub(super) repr: Option<Ident>,
    pub(super) variants: Vec<Variant>,
    /// The position of the variant that a signal starts with.
    pub(super) initial: usize,
}

pub(super) struct Variant {
    pub(super) name: Ident,
    pub(super) discriminant: Option<Expr>,
    pub(super) fields: Fields,
}

pub(super) fn item(input: DeriveInput) -> Result<Item> {
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(Error::new_spanned(lifetime, "a signal keeps its value, so a `Value` cannot borrow: own the data"));
    }
    let body = match input.data {
        Data::Struct(data) => Body::Struct(Fields::new(data.fields)),
        Data::Enum(data) if data.variants.is_empty() => {
            return Err(Error::new_spanned(input.ident, "an enum without variants has no value to put on a signal"));
        }
        Data::Enum(data) => {
            let is_default = |variant: &syn::Variant| variant.attrs.iter().any(|attr| attr.path().is_ident("default"));
            let initial = data.variants.iter().position(is_default).unwrap_or(0);
            let variants = data.variants.into_iter().map(|variant| Variant {
                name: variant.ident,
                discriminant: variant.discriminant.map(|(_, expr)| expr),
                fields: Fields::new(variant.fields),
            });
            Body::Enum(Enum { repr: integer_repr(&input.attrs), variants: variants.collect(), initial })
        }
        Data::Union(data) => {
            return Err(Error::new_spanned(data.union_token, "a union cannot derive `Value`: use an enum"));
        }
    };
    Ok(Item { name: input.ident, generics: input.generics, body })
}

fn integer_repr(attrs: &[Attribute]) -> Option<Ident> {
    attrs
        .iter()
        .filter(|attr| attr.path().is_ident("repr"))
        .filter_map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok())
        .flatten()
        .filter_map(|meta| meta.path().get_ident().cloned())
        .find(|hint| hint.to_string().starts_with(['u', 'i']))
}
