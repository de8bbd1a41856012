//! The macros of `deltacycle`. Depend on that crate, which re-exports them.

mod krate;
