use deltacycle::prelude::*;

#[bundle]
enum NotAStruct {}

#[bundle(flipped)]
struct Options {}

#[bundle]
struct Unnamed(Input<bool>);

#[bundle]
struct Borrows<'a> {
    #[param]
    label: &'a str,
}

#[bundle]
struct Stateful {
    #[state]
    count: u8,
}

#[bundle]
struct NotPorts {
    number: u8,
    #[init(Memory::new(4))]
    words: Memory<u8>,
}

#[bundle]
struct Narrow {
    data: Output<u8>,
}

#[bundle]
struct Wide {
    data: Output<u16>,
}

fn main() {
    Narrow::new().connect(&Wide::new());
}
