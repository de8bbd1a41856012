//! What wakes a process: the arguments of `#[process]`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Result, Token, parenthesized, token};

use crate::syntax::receiver::is_self;

const USAGE: &str =
    "`#[process]` takes `comb`, or edges: `posedge(clk)`, `negedge(clk)`, `reset_low(rst_n)`, `reset_high(rst)`";

pub(super) enum Sensitivity {
    None,
    Comb,
    Edges(Vec<Trigger>),
}

pub(super) struct Trigger {
    /// `posedge`, `negedge`, `reset_low` or `reset_high`, which is also the name of the runtime's function.
    pub(super) kind: Ident,
    /// Fields and indexes, starting with `self`.
    pub(super) signal: TokenStream,
}

enum Entry {
    Comb(Ident),
    Trigger(Trigger),
}

pub(super) fn parse(arguments: TokenStream) -> Result<Sensitivity> {
    let list = |input: ParseStream<'_>| Punctuated::<_, Token![,]>::parse_terminated_with(input, entry);
    let entries = list.parse2(arguments)?;
    let alone = entries.len() == 1;
    let mut triggers = Vec::new();
    for entry in entries {
        match entry {
            Entry::Comb(_) if alone => return Ok(Sensitivity::Comb),
            Entry::Comb(comb) => {
                return Err(Error::new(comb.span(), "a process is either `comb` or edge-triggered: split it in two"));
            }
            Entry::Trigger(trigger) => triggers.push(trigger),
        }
    }
    let Some(first) = triggers.first() else { return Ok(Sensitivity::None) };
    if !triggers.iter().any(|trigger| trigger.kind == "posedge" || trigger.kind == "negedge") {
        return Err(Error::new(first.kind.span(), "a reset needs a clock beside it: add `posedge(clk)`"));
    }
    Ok(Sensitivity::Edges(triggers))
}

fn entry(input: ParseStream<'_>) -> Result<Entry> {
    let kind: Ident = input.parse().map_err(|error| Error::new(error.span(), USAGE))?;
    let has_list = input.peek(token::Paren);
    let refusal = match kind.to_string().as_str() {
        "comb" if has_list => "`comb` needs no sensitivity list, it follows what the process reads: remove it".into(),
        "comb" => return Ok(Entry::Comb(kind)),
        "posedge" | "negedge" | "reset_low" | "reset_high" if has_list => {
            let content;
            parenthesized!(content in input);
            let signals = content.parse_terminated(Expr::parse, Token![,])?;
            if signals.len() == 1 {
                return Ok(Entry::Trigger(Trigger { kind, signal: from_self(&signals[0])? }));
            }
            format!("`{kind}` takes one signal: write `{kind}(a), {kind}(b)` for two")
        }
        "posedge" | "negedge" | "reset_low" | "reset_high" => format!("`{kind}` needs a signal: write `{kind}(FIELD)`"),
        _ => format!("unknown trigger `{kind}`: {USAGE}"),
    };
    Err(Error::new(kind.span(), refusal))
}

fn from_self(signal: &Expr) -> Result<TokenStream> {
    let mut root = signal;
    loop {
        root = match root {
            Expr::Field(field) => &field.base,
            Expr::Index(index) => &index.expr,
            Expr::Group(group) => &group.expr,
            _ => break,
        };
    }
    match root {
        Expr::Path(_) if is_self(root) => Ok(signal.to_token_stream()),
        Expr::Path(path) if path.path.get_ident().is_some() => {
            let signal = ungrouped(signal.to_token_stream());
            Ok(quote_spanned!(path.path.segments[0].ident.span()=> self.#signal))
        }
        _ => Err(Error::new_spanned(
            signal,
            "an edge names a field, such as `clk`, `clks[0]` or `child.clk`: compute anything else in a `comb` process",
        )),
    }
}

/// Drops the invisible parentheses around a `macro_rules` argument, which cannot follow `self.`.
fn ungrouped(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter();
    let mut flat = match tokens.next() {
        Some(TokenTree::Group(group)) => ungrouped(group.stream()),
        first => first.into_token_stream(),
    };
    flat.extend(tokens);
    flat
}
