use deltacycle::prelude::*;

#[task]
struct NotAFunction;

#[task]
fn not_async() {
    sleep(1).await;
}

#[task(prio = 1)]
async fn unknown_option() {}

#[task(priority)]
async fn no_value() {}

#[task(name = "a", name = "b")]
async fn twice() {}

#[task(priority = "high")]
async fn wrong_type() {}

#[task]
async fn mutable(_log: &mut Vec<u8>) {}

#[task]
async fn string(_name: &str) {}

#[task]
async fn slice(_bytes: &[u8]) {}

#[task]
async fn nested(_clk: Option<&Signal<bool>>) {}

#[task]
async fn borrowed_result(clk: &Signal<bool>) -> &Signal<bool> {
    clk
}

#[task]
async fn not_a_handle(_config: &String) {}

#[task(yields = u8)]
async fn generator_returns() -> u8 {
    yield_!(1);
    2
}

#[task(yields = u8)]
async fn yields_the_wrong_type() {
    yield_!(true);
}

#[task]
async fn returns_the_wrong_type() -> u8 {
    true
}

struct Driver;

impl Driver {
    #[task]
    async fn receiver_is_not_a_handle(&self) {}

    #[task]
    async fn mutable_receiver(&mut self) {}
}

#[deltacycle::test]
fn test_not_async() {}

#[deltacycle::test(timeout)]
async fn test_no_value() {}

#[deltacycle::test(dut = 1)]
async fn test_without_argument() {}

#[deltacycle::test]
async fn test_by_value(_dut: Signal<u8>) {}

#[deltacycle::test]
async fn test_two_designs(_a: &Signal<u8>, _b: &Signal<u8>) {}

#[deltacycle::test]
#[should_panic]
async fn test_generic<T>() {}

#[deltacycle::test(time_out = 5)]
async fn test_unknown_option() {}

fn main() {}
