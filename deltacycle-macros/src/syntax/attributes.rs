//! Sorts the attributes of a field or a method into ours and the user's.

use syn::Attribute;

/// Whether the attribute is `#[name]` or `#[some::path::name]`.
pub(crate) fn is(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == name)
}

/// Removes and returns the attributes that have one of the names.
pub(crate) fn take(attributes: &mut Vec<Attribute>, names: &[&str]) -> Vec<Attribute> {
    attributes.extract_if(.., |attribute| names.iter().any(|name| is(attribute, name))).collect()
}

/// The `#[cfg]`s, which all code that mentions the item must repeat.
pub(crate) fn cfgs(attributes: &[Attribute]) -> Vec<Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect()
}
