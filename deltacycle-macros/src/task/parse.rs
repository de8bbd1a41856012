//! Reads a task's options and arguments, and refuses what could not outlive the call.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, FnArg, Lifetime, Result, Signature, Type, TypeReference};

use super::{OPTIONS, Schedule};
use crate::syntax::options::Options;
use crate::syntax::{bare, returned};

pub(super) struct Task {
    pub(super) schedule: Schedule,
    pub(super) yields: Option<TokenStream>,
    /// For each argument, the receiver included.
    pub(super) passing: Vec<Passing>,
}

pub(super) enum Passing {
    Moved,
    /// A reference to a handle of this type: the task keeps a clone, and borrows that.
    Cloned(TokenStream),
}

pub(super) fn task(arguments: TokenStream, signature: &Signature) -> Result<Task> {
    let mut options = Options::parse(arguments, "#[task]", OPTIONS)?;
    if signature.asyncness.is_none() {
        return Err(Error::new(signature.ident.span(), "a task is an `async fn`: add `async`"));
    }
    let yields = options.take("yields").map(|yields| yields.value);
    if let Some(ty) = returned(&signature.output) {
        if yields.is_some() {
            return Err(Error::new_spanned(ty, "a generator returns nothing: hand out values with `yield_!(value)`"));
        }
        owned(ty, "a task's result outlives the task, so it cannot borrow: return an owned value")?;
    }
    let passing = signature.inputs.iter().map(passing).collect::<Result<_>>()?;
    Ok(Task { schedule: Schedule::new(&mut options, &signature.ident), yields, passing })
}

fn passing(argument: &FnArg) -> Result<Passing> {
    let (ty, written): (&Type, &dyn ToTokens) = match argument {
        FnArg::Receiver(receiver) => (&receiver.ty, receiver),
        FnArg::Typed(typed) => (&typed.ty, &typed.ty),
    };
    let refuse = |what: &str, fix: &str| {
        Err(Error::new_spanned(written, format!("a task can outlive its caller, so it cannot borrow {what}: {fix}")))
    };
    let nested =
        "a task can outlive its caller, so it cannot borrow inside an argument: pass an owned value or a clone";
    match bare(ty) {
        Type::Reference(reference) if !is_static(reference) => match bare(&reference.elem) {
            _ if reference.mutability.is_some() => {
                refuse("mutably", "move the value in and return it, or share an `Rc<RefCell<_>>`")
            }
            Type::Slice(_) => refuse("a slice", "take a `Vec`, an array or a `&'static` slice"),
            Type::Path(path) if path.path.is_ident("str") => refuse("a string", "take a `String` or a `&'static str`"),
            handle => owned(handle, nested).map(|()| Passing::Cloned(handle.to_token_stream())),
        },
        _ => owned(ty, nested).map(|()| Passing::Moved),
    }
}

fn is_static(reference: &TypeReference) -> bool {
    reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static")
}

fn owned(ty: &Type, message: &str) -> Result<()> {
    let mut search = FirstBorrow(None);
    search.visit_type_mut(&mut ty.clone());
    search.0.map_or(Ok(()), |borrow| Err(Error::new_spanned(borrow, message)))
}

struct FirstBorrow(Option<TokenStream>);

impl VisitMut for FirstBorrow {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Reference(reference) if !is_static(reference) => {
                self.0.get_or_insert_with(|| reference.to_token_stream());
            }
            // The references in `fn(&T)` and `impl Fn(&T)` are not the task's.
            Type::BareFn(_) | Type::ImplTrait(_) | Type::TraitObject(_) => {}
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident != "static" {
            self.0.get_or_insert_with(|| lifetime.to_token_stream());
        }
    }
}
