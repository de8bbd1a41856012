//! Keeps the meaning of code that a `macro_rules` wrote.
//!
//! The compiler puts invisible parentheses around a `$step:expr`, but ignores them once they have been through an
//! attribute macro. `$step * 2` would then silently mean `1 + 2 * 2`.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::Expr;

/// Makes real parentheses of the invisible ones that matter.
pub(crate) fn preserve(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let mut preserved = TokenStream::new();
    while let Some(mut token) = tokens.next() {
        // A rebuilt group loses the places of its two ends, which the compiler's messages use.
        if let TokenTree::Group(group) = &mut token
            && has_invisible(group)
        {
            let (delimiter, span) = if group.delimiter() == Delimiter::None && could_split(group, tokens.peek()) {
                (Delimiter::Parenthesis, Span::call_site().located_at(group.span()))
            } else {
                (group.delimiter(), group.span())
            };
            *group = Group::new(delimiter, preserve(group.stream()));
            group.set_span(span);
        }
        preserved.extend([token]);
    }
    preserved
}

fn has_invisible(group: &Group) -> bool {
    group.delimiter() == Delimiter::None
        || group.stream().into_iter().any(|token| matches!(token, TokenTree::Group(inner) if has_invisible(&inner)))
}

fn could_split(group: &Group, next: Option<&TokenTree>) -> bool {
    match syn::parse2(group.stream()) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_)) => true,
        // These may also be patterns or types, and only a postfix operator binds tighter.
        Ok(Expr::Unary(_) | Expr::Reference(_)) => match next {
            Some(TokenTree::Punct(next)) => {
                next.as_char() == '?' || (next.as_char() == '.' && next.spacing() == Spacing::Alone)
            }
            Some(TokenTree::Group(next)) => matches!(next.delimiter(), Delimiter::Bracket | Delimiter::Parenthesis),
            _ => false,
        },
        _ => false,
    }
}
