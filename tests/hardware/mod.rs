//! Memories, shared nets and bundles.

mod bundles;
mod memory;
mod memory_files;
mod support;
