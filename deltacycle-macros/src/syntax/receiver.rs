//! Lets code that says `self` run where the object is in a variable.

use proc_macro2::{Group, Ident, Spacing, TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprPath, Item, Macro};

pub(crate) fn is_self(expr: &Expr) -> bool {
    matches!(expr, Expr::Path(path) if path.path.is_ident("self"))
}

/// Replaces the value `self`, and leaves `self::paths` alone.
pub(crate) fn rename_in_tokens(tokens: TokenStream, variable: &Ident) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let mut renamed = TokenStream::new();
    while let Some(token) = tokens.next() {
        let starts_path =
            matches!(tokens.peek(), Some(TokenTree::Punct(p)) if p.as_char() == ':' && p.spacing() == Spacing::Joint);
        renamed.extend([match token {
            TokenTree::Ident(ident) if ident == "self" && !starts_path => in_place_of(&ident, variable).into(),
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), rename_in_tokens(group.stream(), variable));
                inner.set_span(group.span());
                inner.into()
            }
            other => other,
        }]);
    }
    renamed
}

/// The same for a function body, where a nested item has a `self` of its own.
pub(crate) fn rename_in_block(block: &mut Block, variable: &Ident) {
    Rename(variable).visit_block_mut(block);
}

fn in_place_of(receiver: &Ident, variable: &Ident) -> Ident {
    let mut variable = variable.clone();
    variable.set_span(variable.span().located_at(receiver.span()));
    variable
}

struct Rename<'a>(&'a Ident);

impl VisitMut for Rename<'_> {
    fn visit_expr_path_mut(&mut self, expr: &mut ExprPath) {
        if expr.path.is_ident("self") {
            let ident = &mut expr.path.segments[0].ident;
            *ident = in_place_of(ident, self.0);
        }
    }

    fn visit_macro_mut(&mut self, invocation: &mut Macro) {
        invocation.tokens = rename_in_tokens(std::mem::take(&mut invocation.tokens), self.0);
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Macro(definition) = item {
            visit_mut::visit_item_macro_mut(self, definition);
        }
    }
}
