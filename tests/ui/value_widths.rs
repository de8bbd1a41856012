use deltacycle::value::{Bits, cat};

fn wrong_total(a: Bits<4>) -> Bits<8> {
    cat!(a, a, true)
}

fn too_wide(a: Bits<64>) {
    cat!(a, a, true);
}

fn unsized_literal(a: Bits<4>) {
    cat!(a, 0);
}

fn generic<const N: usize>(a: Bits<N>) {
    cat!(a, true);
}

fn mixed(a: Bits<4>, b: Bits<5>) -> bool {
    a == b
}

fn main() {}
