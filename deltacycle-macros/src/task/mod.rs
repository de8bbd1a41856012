//! `#[task]` on a free function, or on a method outside a `#[module] impl`.

mod expand;
mod parse;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, parse_quote};

use crate::syntax::options::{Options, Table};
use crate::syntax::{self, display_name, refuse};

pub(crate) const OPTIONS: &Table = &["name = \"NAME\"", "priority = N", "yields = TYPE"];

/// The expressions for what the kernel knows a task by.
pub(crate) struct Schedule {
    pub(crate) name: TokenStream,
    pub(crate) priority: TokenStream,
}

impl Schedule {
    pub(crate) fn new(options: &mut Options, function: &Ident) -> Self {
        Self {
            name: options.take("name").map_or_else(|| display_name(function).into_token_stream(), |name| name.value),
            priority: options.take("priority").map_or_else(|| quote!(0), |priority| priority.value),
        }
    }
}

pub(crate) fn attribute(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut function = match syntax::function(item.clone(), "`#[task]` goes on an `async fn`") {
        Ok(function) => function,
        Err(error) => return refuse(error, item),
    };
    match parse::task(arguments, &function.sig) {
        Ok(task) => expand::task(&task, function),
        Err(error) => {
            // So that the body's `await`s and `yield_!`s are not errors too.
            function.sig.asyncness.get_or_insert_default();
            excuse_yields(&mut function.block);
            refuse(error, function)
        }
    }
}

/// Gives the body of a refused task a `yield_!` that does nothing.
pub(crate) fn excuse_yields(body: &mut Block) {
    let stand_in = parse_quote! {
        #[allow(unused_macros)]
        macro_rules! yield_ {
            ($value:expr $(,)?) => {{ let _ = $value; }};
        }
    };
    body.stmts.insert(0, stand_in);
}
