//! An attribute's `key = value, flag` list, checked against a table.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Result, Token, Type};

/// The options that an attribute takes, each as its usage: `flag`, `key = TYPE` for a type, or `key = ANYTHING` for
/// an expression.
pub(crate) type Table = [&'static str];

pub(crate) struct Setting {
    pub(crate) key: Ident,
    /// Empty for a flag.
    pub(crate) value: TokenStream,
}

/// The options that the user gave, in order.
#[derive(Default)]
pub(crate) struct Options(pub(crate) Vec<Setting>);

impl Options {
    pub(crate) fn parse(tokens: TokenStream, attribute: &str, table: &Table) -> Result<Self> {
        let list = |input: ParseStream<'_>| {
            let mut settings = Vec::<Setting>::new();
            while !input.is_empty() {
                let setting = setting(input, attribute, table)?;
                if settings.iter().any(|earlier| earlier.key == setting.key) {
                    return Err(Error::new(setting.key.span(), format!("`{}` is given twice: keep one", setting.key)));
                }
                settings.push(setting);
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(Self(settings))
        };
        list.parse2(tokens)
    }

    pub(crate) fn take(&mut self, key: &str) -> Option<Setting> {
        let position = self.0.iter().position(|setting| setting.key == key)?;
        Some(self.0.remove(position))
    }
}

fn setting(input: ParseStream<'_>, attribute: &str, table: &Table) -> Result<Setting> {
    let known = || format!("`{attribute}` takes `{}`", table.join("`, `"));
    let key = input.call(Ident::parse_any).map_err(|error| Error::new(error.span(), known()))?;
    let Some(usage) = table.iter().find(|usage| usage.split(' ').next().is_some_and(|name| key == name)) else {
        return Err(Error::new(key.span(), format!("unknown option `{key}`: {}", known())));
    };
    let has_value = input.parse::<Option<Token![=]>>()?.is_some();
    let value = match (usage.split_once(" = "), has_value) {
        (Some((_, "TYPE")), true) => input.parse::<Type>()?.into_token_stream(),
        (Some(_), true) => input.parse::<Expr>()?.into_token_stream(),
        (Some(_), false) => return Err(Error::new(key.span(), format!("`{key}` needs a value: write `{usage}`"))),
        (None, true) => return Err(Error::new(key.span(), format!("`{key}` takes no value: write `{usage}`"))),
        (None, false) => TokenStream::new(),
    };
    Ok(Setting { key, value })
}
