use deltacycle::value::Value;

#[derive(Clone, Value)]
struct Packet {
    id: u8,
    body: String,
}

#[derive(Clone, Value)]
enum Reply {
    Nothing,
    Bytes(Vec<u8>),
}

#[derive(Value)]
struct NotClone(u8);

#[derive(Clone, Value)]
struct Borrowed<'a>(&'a u8);

#[derive(Clone, Value)]
enum Never {}

#[derive(Clone, Copy, Value)]
union Either {
    byte: u8,
}

fn main() {}
