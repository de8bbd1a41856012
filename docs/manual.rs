//! The manual's pages, so that `cargo test` compiles and runs their code.
#![cfg(doctest)]

#[doc = include_str!("values.md")]
mod values {}
