use deltacycle::value::{Bits, SignedBits, bits, signed_bits};

const TOO_BIG: Bits<4> = bits!(16);
const TOO_SMALL: SignedBits<4> = signed_bits!(-9);

fn main() {
    let _ = (TOO_BIG, TOO_SMALL);
}
