use deltacycle::prelude::*;

#[module]
struct Unit {}

#[module]
impl Unit {}

#[module]
impl Unit {}

#[module]
struct Generic<const N: usize> {}

fn main() {
    let _ = Instance::new(Generic::<1>::new());
}
