//! Looks into the body of an `#[assert]` or `#[cover]` method.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, ExprLit, ImplItemFn, Item, Lit, parse_quote};

use crate::krate;
use crate::syntax::receiver::is_self;
use crate::syntax::{display_name, returned};

/// A longer body is better read in the source.
const LONGEST_TEXT: usize = 300;

pub(super) struct Check {
    pub(super) is_cover: bool,
    pub(super) returns: bool,
    /// The runtime's `Check`.
    pub(super) description: TokenStream,
}

impl Check {
    pub(super) fn new(is_cover: bool, function: &mut ImplItemFn) -> Self {
        let (private, name) = (krate::private(Span::call_site()), display_name(&function.sig.ident));
        let returns = returned(&function.sig.output).is_some();
        let purpose = match (is_cover, returns) {
            (false, _) => quote!(Assert),
            (true, true) => quote!(Cover),
            (true, false) => quote!(Sample),
        };
        let (text, mut reads) = (text(&function.block), Reads(Vec::new()));
        reads.visit_block_mut(&mut function.block);
        let reads = reads.0;
        let description = quote!(#private::Check { purpose: #private::Purpose::#purpose, name: #name, text: #text, reads: &[#(#reads),*] });
        Self { is_cover, returns, description }
    }
}

/// The body as the user wrote it, on one line and without `self.` and `.get()`.
fn text(block: &Block) -> String {
    let source = block.brace_token.span.join().source_text().unwrap_or_default();
    let inside = source.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
    let lines = inside.lines().filter_map(|line| line.split("//").next());
    let text = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let text = text.replace(" .", ".").replace("self.", "").replace(".get()", "");
    if text.len() > LONGEST_TEXT { String::new() } else { text }
}

/// The paths of the fields that the body mentions.
struct Reads(Vec<String>);

impl VisitMut for Reads {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match path_from_self(expr) {
            Some(path) if path.is_empty() || self.0.contains(&path) => {}
            Some(path) => self.0.push(path),
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

fn path_from_self(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Field(field) => {
            let (base, member) = (path_from_self(&field.base)?, field.member.to_token_stream().to_string());
            let dot = if base.is_empty() { "" } else { "." };
            Some(format!("{base}{dot}{}", member.trim_start_matches("r#")))
        }
        Expr::Index(index) => match &*index.index {
            Expr::Lit(ExprLit { lit: Lit::Int(at), .. }) => {
                Some(format!("{}[{}]", path_from_self(&index.expr)?, at.base10_digits()))
            }
            _ => None,
        },
        _ => is_self(expr).then(String::new),
    }
}

/// `past` and its kin remember their argument for the next edge, so `&&` and `||` must not skip them.
pub(super) fn evaluate_history_eagerly(block: &mut Block) {
    Eager.visit_block_mut(block);
}

struct Eager;

impl VisitMut for Eager {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Binary(syn::ExprBinary { left, op, right, .. }) = expr
            && uses_history(right.to_token_stream())
        {
            match op {
                BinOp::And(_) => *expr = parse_quote!(::core::ops::BitAnd::bitand(#left, #right)),
                BinOp::Or(_) => *expr = parse_quote!(::core::ops::BitOr::bitor(#left, #right)),
                _ => {}
            }
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

fn uses_history(tokens: TokenStream) -> bool {
    let mut after_name = false;
    tokens.into_iter().any(|token| {
        let is_name = matches!(&token, TokenTree::Ident(name) if ["past", "stable", "rose", "fell"].iter().any(|known| name == known));
        let is_call = std::mem::replace(&mut after_name, is_name);
        matches!(token, TokenTree::Group(group) if is_call || uses_history(group.stream()))
    })
}
