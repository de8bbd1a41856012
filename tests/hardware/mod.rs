//! Memories, shared nets and bundles.

mod bundles;
mod inout;
mod memory;
mod memory_files;
mod support;
