//! Reads what a method's attribute makes of it.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, Error, ImplItemFn, Meta, Result};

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
}

/// Takes our attributes off the function. Without any it is an ordinary helper.
pub(super) fn method(function: &mut ImplItemFn) -> Option<Result<Method>> {
    let ours = attributes::take(&mut function.attrs, &["process", "task", "connect"]);
    let name = &function.sig.ident;
    let role = match ours.as_slice() {
        [] => return None,
        [attribute] => role(attribute, name),
        [_, second, ..] => {
            Err(Error::new_spanned(second, "a method is one `#[process]`, `#[task]` or `#[connect]`: keep one"))
        }
    };
    Some(role.map(|role| Method { name: name.clone(), cfgs: attributes::cfgs(&function.attrs), role }))
}

fn role(attribute: &Attribute, name: &Ident) -> Result<Role> {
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
        Ok(Role::Task(Schedule::new(&mut options, name)))
    } else if arguments.is_empty() {
        Ok(Role::Connect)
    } else {
        Err(Error::new_spanned(arguments, "`#[connect]` takes no options: connect the ports in the method's body"))
    }
}
