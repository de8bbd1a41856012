//! Looks into the body of a process.

use proc_macro2::{Ident, Span};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprMethodCall, ImplItemFn, Item, parse_quote, parse_quote_spanned};

use crate::krate;
use crate::syntax::receiver::is_self;

/// Sends `self.field.get()`, `set` and `update` through a view that knows from `frame` what kind of process is
/// running, and so compiles to a bare load or store. We know no types: on anything but a signal the view is the
/// identity.
pub(super) fn route_accesses(block: &mut Block, frame: &Ident) {
    Route { frame }.visit_block_mut(block);
    let private = krate::private(Span::call_site());
    block.stmts.insert(0, parse_quote!(#[allow(unused_imports)] use #private::ViewFallback as _;));
}

struct Route<'a> {
    frame: &'a Ident,
}

impl VisitMut for Route<'_> {
    fn visit_expr_method_call_mut(&mut self, call: &mut ExprMethodCall) {
        visit_mut::visit_expr_method_call_mut(self, call);
        let writes = match (call.method.to_string().as_str(), call.args.len(), &call.turbofish) {
            ("get", 0, None) => false,
            ("set" | "update", 1, None) => true,
            _ => return,
        };
        let span = call.method.span();
        let view = match fields_from_self(&call.receiver) {
            None | Some(0) => return,
            // The module's own field, where an `Input` refuses writes.
            Some(1) if writes => Ident::new("__own", span),
            Some(_) => Ident::new("__view", span),
        };
        let (receiver, mut frame) = (&call.receiver, self.frame.clone());
        frame.set_span(frame.span().located_at(span));
        *call.receiver = parse_quote_spanned!(span=> #receiver.#view(#frame));
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

/// How many fields the expression goes through, if it is `self` followed by fields and indexes.
fn fields_from_self(expr: &Expr) -> Option<usize> {
    match expr {
        Expr::Field(field) => Some(fields_from_self(&field.base)? + 1),
        Expr::Index(index) => fields_from_self(&index.expr),
        _ => is_self(expr).then_some(0),
    }
}

/// The first `await` that would suspend the block itself.
pub(super) fn first_await(block: &mut Block) -> Option<Span> {
    let mut search = FirstAwait(None);
    search.visit_block_mut(block);
    search.0
}

/// Keeps the compiler from adding its own error about the `await`s of a method that we have refused.
pub(super) fn excuse_awaits(function: &mut ImplItemFn) {
    if first_await(&mut function.block).is_some() {
        function.sig.asyncness.get_or_insert_default();
    }
}

struct FirstAwait(Option<Span>);

impl VisitMut for FirstAwait {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Await(wait) => self.0 = self.0.or(Some(wait.await_token.span)),
            Expr::Async(_) | Expr::Closure(_) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
