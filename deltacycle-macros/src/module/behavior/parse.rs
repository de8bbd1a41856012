//! Reads what a method's attribute makes of it.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, Error, ImplItemFn, Meta, Result};

use super::check::Check;
use super::trigger::{self, Sensitivity, Trigger};
use crate::syntax::attributes;
use crate::syntax::options::Options;
use crate::task::{self, Schedule};

pub(super) struct Method {
    pub(super) name: Ident,
    pub(super) cfgs: Vec<Attribute>,
    pub(super) role: Role,
}

pub(super) enum Role {
    Comb,
    Clocked(Vec<Trigger>),
    /// A process that awaits for itself.
    Coroutine,
    Task(Schedule),
    Connect,
    /// An assertion, or something to cover.
    Check(Check, Vec<Trigger>),
}

/// Takes our attributes off the function. Without any it is an ordinary helper.
pub(super) fn method(function: &mut ImplItemFn) -> Option<Result<Method>> {
    let ours = attributes::take(&mut function.attrs, &["process", "task", "connect", "assert", "cover"]);
    let name = function.sig.ident.clone();
    let role = match ours.as_slice() {
        [] => return None,
        [attribute] => role(attribute, function),
        [_, second, ..] => Err(Error::new_spanned(
            second,
            "a method is one `#[process]`, `#[task]`, `#[connect]`, `#[assert]` or `#[cover]`: keep one",
        )),
    };
    Some(role.map(|role| Method { name, cfgs: attributes::cfgs(&function.attrs), role }))
}

fn role(attribute: &Attribute, function: &mut ImplItemFn) -> Result<Role> {
    let arguments = match &attribute.meta {
        Meta::Path(_) => TokenStream::new(),
        meta => meta.require_list()?.tokens.clone(),
    };
    if attributes::is(attribute, "process") {
        Ok(match trigger::parse(arguments)? {
            Sensitivity::Comb => Role::Comb,
            Sensitivity::Edges(triggers) => Role::Clocked(triggers),
            Sensitivity::None => Role::Coroutine,
        })
    } else if attributes::is(attribute, "task") {
        let mut options = Options::parse(arguments, "#[task]", task::OPTIONS)?;
        if let Some(yields) = options.take("yields") {
            let message =
                "a module's task starts by itself, so nothing pulls from it: make the generator a free function";
            return Err(Error::new(yields.key.span(), message));
        }
        Ok(Role::Task(Schedule::new(&mut options, &function.sig.ident)))
    } else if !attributes::is(attribute, "connect") {
        let Sensitivity::Edges(triggers) = trigger::parse(arguments)? else {
            let message =
                "a check samples on a clock: give it `posedge(clk)`, and `reset_low(rst_n)` to disable it in reset";
            return Err(Error::new_spanned(attribute, message));
        };
        Ok(Role::Check(Check::new(attributes::is(attribute, "cover"), function), triggers))
    } else if arguments.is_empty() {
        Ok(Role::Connect)
    } else {
        Err(Error::new_spanned(arguments, "`#[connect]` takes no options: connect the ports in the method's body"))
    }
}
