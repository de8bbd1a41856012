//! Carries a function body that does not parse through a macro untouched.
//!
//! The compiler reports the syntax error itself. If we gave up on the item, every attribute in it and every use of it
//! would be one more error.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Block, Item};

/// The item with each such body as the argument of a macro, if there is one and that is all that is wrong.
pub(crate) fn wrap(item: &TokenStream) -> Option<TokenStream> {
    syn::parse2::<Item>(item.clone()).err()?;
    let of_methods = map_braces(item.clone(), &|members| like(&members, map_braces(members.stream(), &wrap_body)));
    let of_function = map_braces(item.clone(), &wrap_body);
    [of_methods, of_function].into_iter().find(|wrapped| syn::parse2::<Item>(wrapped.clone()).is_ok())
}

/// Undoes [`wrap`] in the expansion.
pub(crate) fn unwrap(tokens: TokenStream) -> TokenStream {
    let (mut tokens, mut unwrapped) = (tokens.into_iter(), TokenStream::new());
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Ident(name) if name == "__unparsed" => {
                let Some(TokenTree::Group(argument)) = tokens.nth(1) else { unreachable!("`wrap` wrote a call") };
                unwrapped.extend(argument.stream());
            }
            TokenTree::Group(group) => like(&group, unwrap(group.stream())).to_tokens(&mut unwrapped),
            other => other.to_tokens(&mut unwrapped),
        }
    }
    unwrapped
}

fn wrap_body(body: Group) -> Group {
    match syn::parse2::<Block>(body.to_token_stream()) {
        Ok(_) => body,
        Err(_) => Group::new(Delimiter::Brace, quote!(__unparsed!(#body))),
    }
}

fn map_braces(tokens: TokenStream, edit: &dyn Fn(Group) -> Group) -> TokenStream {
    let map = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => edit(group).into(),
        other => other,
    };
    tokens.into_iter().map(map).collect()
}

fn like(group: &Group, stream: TokenStream) -> Group {
    let mut copy = Group::new(group.delimiter(), stream);
    copy.set_span(group.span());
    copy
}
