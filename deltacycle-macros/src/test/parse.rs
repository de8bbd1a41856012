//! Reads a test's options, and checks its signature.

use proc_macro2::TokenStream;
use syn::{Error, FnArg, Result, Signature, Type};

use crate::syntax::bare;
use crate::syntax::options::{Options, Table};

/// All but `dut` are methods of the runtime's `Test`: `key = EXPR` calls `.key(EXPR)`, and a bare flag `.flag()`.
const OPTIONS: &Table = &[
    "dut = EXPR",
    "timeout = TICKS",
    "seeds = COUNT",
    "random_init",
    "shuffle",
    "toggle_coverage",
    "min_coverage = PERCENT",
];

pub(super) struct Test {
    pub(super) dut: Option<Dut>,
    pub(super) options: Options,
}

pub(super) struct Dut {
    pub(super) ty: Type,
    pub(super) init: Option<TokenStream>,
}

pub(super) fn test(arguments: TokenStream, signature: &Signature) -> Result<Test> {
    let mut options = Options::parse(arguments, "#[deltacycle::test]", OPTIONS)?;
    if signature.asyncness.is_none() {
        return Err(Error::new(signature.ident.span(), "a simulation test is an `async fn`: add `async`"));
    }
    if !signature.generics.params.is_empty() {
        let message = "a test cannot be generic: call a generic `async fn` from one test for each case";
        return Err(Error::new_spanned(&signature.generics, message));
    }
    if let Some(extra) = signature.inputs.iter().nth(1) {
        let message = "a test takes one design: to test several together, make them the fields of a `#[module]`";
        return Err(Error::new_spanned(extra, message));
    }
    let dut = match (signature.inputs.first(), options.take("dut")) {
        (Some(argument), init) => Some(Dut { ty: dut_type(argument)?, init: init.map(|init| init.value) }),
        (None, None) => None,
        (None, Some(init)) => {
            let message = "the test has no argument to receive this design: add `dut: &Instance<YourModule>`";
            return Err(Error::new(init.key.span(), message));
        }
    };
    Ok(Test { dut, options })
}

fn dut_type(argument: &FnArg) -> Result<Type> {
    const MESSAGE: &str = "a test borrows its design: write `dut: &Instance<YourModule>`";
    let FnArg::Typed(typed) = argument else { return Err(Error::new_spanned(argument, MESSAGE)) };
    match bare(&typed.ty) {
        Type::Reference(reference) if reference.mutability.is_none() => Ok((*reference.elem).clone()),
        other => Err(Error::new_spanned(other, MESSAGE)),
    }
}
