//! A process has a hidden argument, so the compiler refuses a call of one. This says why, where we can see the call.

use proc_macro2::Ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Item, ItemImpl};

use super::parse::{Method, Role};
use crate::syntax::receiver::is_self;

pub(super) fn refuse_calls_of_processes(item: &mut ItemImpl, methods: &[Method]) {
    // Under another `cfg`, the same name may be a helper's.
    let processes = methods.iter().filter(|method| {
        method.cfgs.is_empty() && matches!(method.role, Role::Comb | Role::Clocked(_) | Role::Coroutine)
    });
    Calls(processes.map(|method| &method.name).collect()).visit_item_impl_mut(item);
}

struct Calls<'a>(Vec<&'a Ident>);

impl VisitMut for Calls<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::MethodCall(call) if is_self(&call.receiver) && self.0.contains(&&call.method) => {
                let message =
                    "only the kernel runs a process: move the code to share into a method without `#[process]`";
                *expr = Expr::Verbatim(Error::new(call.method.span(), message).into_compile_error());
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
