//! `#[module] struct`: the constructor, and the declaration of the fields.

pub(crate) mod expand;
pub(crate) mod field;

use proc_macro2::TokenStream;
use syn::{Error, Fields, ItemStruct};

pub(super) fn expand(mut item: ItemStruct, errors: &mut Vec<Error>) -> TokenStream {
    let fields = field::parse_all(&mut item.fields, errors);
    if let Fields::Unnamed(unnamed) = &item.fields {
        let message = "a module's fields need names, which reports and waveforms show: write `{ name: Type }`";
        errors.push(Error::new_spanned(unnamed, message));
    }
    if let Some(lifetime) = item.generics.lifetimes().next() {
        let message = "a module lives as long as its simulation, so it cannot borrow: own the data, or share an `Rc`";
        errors.push(Error::new_spanned(lifetime, message));
    }
    expand::module(&item, &fields, errors.is_empty())
}
