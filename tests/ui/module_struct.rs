use deltacycle::prelude::*;

#[module(name = "x")]
struct Options {}

#[module]
enum NotAStruct {}

#[module]
struct Tuple(Input<bool>);

#[module]
struct Borrowing<'a> {
    #[param]
    name: &'a str,
}

#[module]
struct Fields {
    #[init]
    empty: Signal<u8>,
    #[init(1, 2)]
    two_values: Signal<u8>,
    #[init(1)]
    #[init(2)]
    twice: Signal<u8>,
    #[init(size = 4)]
    unknown: Vec<Signal<u8>>,
    #[param]
    #[init(3)]
    param_with_init: u8,
    #[param(default = 3)]
    param_with_options: u8,
    #[param]
    #[state]
    both: u8,
    #[state]
    #[init(len = 3)]
    state_with_len: Vec<u8>,
}

#[module]
impl Fields {}

// Using a refused module adds no errors.
fn main() {
    let fields = Instance::new(Fields::new(1, 2, 3));
    fields.twice.set(fields.empty.get());
}
