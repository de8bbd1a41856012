//! `#[module]` on a struct.

use std::cell::{Cell, RefCell};
use std::ops::Add;

use deltacycle::WaveOptions;
use deltacycle::prelude::*;

#[module]
struct Constant {
    #[param]
    value: u8,
    #[init(value)]
    y: Output<u8>,
}

#[module]
impl Constant {}

#[module]
struct Everything {
    #[param]
    label: String,
    #[param]
    lanes: usize,
    #[init(label.len())]
    length: Signal<usize>,
    #[init(len = lanes)]
    blank: Vec<Signal<u8>>,
    #[init((0..lanes).collect())]
    numbered: Vec<Signal<usize>>,
    #[init(present = lanes > 2)]
    present: Option<Output<bool>>,
    #[init(present = lanes == 2)]
    absent: Option<Output<bool>>,
    #[init(lanes == 3)]
    compared: Signal<bool>,
    #[init([[1, 2], [3, 4]])]
    grid: [[Signal<u8>; 2]; 2],
    #[init(Some(Constant::new(9)))]
    child: Option<Instance<Constant>>,
    #[state]
    log: RefCell<Vec<u8>>,
    #[state]
    #[init(Cell::new(lanes * 2))]
    credit: Cell<usize>,
}

#[module]
impl Everything {}

#[deltacycle::test(dut = Everything::new("hello".into(), 3))]
async fn every_kind_of_field_starts_as_told(dut: &Instance<Everything>) {
    assert_eq!((dut.label.as_str(), dut.lanes, dut.length.get()), ("hello", 3, 5));
    assert_eq!(dut.blank.iter().map(Signal::get).collect::<Vec<_>>(), [0, 0, 0]);
    assert_eq!(dut.numbered.iter().map(Signal::get).collect::<Vec<_>>(), [0, 1, 2]);
    assert!(dut.present.is_some() && dut.absent.is_none() && dut.compared.get());
    assert_eq!(dut.grid[1][0].get(), 3);
    assert_eq!(dut.child.as_ref().unwrap().y.get(), 9);
    assert_eq!((dut.log.borrow().len(), dut.credit.get()), (0, 6));
}

/// The impl asks more of `T` than the struct does.
#[module]
struct Sum<T: Value, const N: usize = 2> {
    terms: [Input<T>; N],
    total: Output<T>,
}

#[module]
impl<T, const N: usize> Sum<T, N>
where
    T: Value + Add<Output = T>,
{
    #[process(comb)]
    fn add(&self) {
        self.total.set((1..N).fold(self.terms[0].get(), |sum, i| sum + self.terms[i].get()));
    }
}

#[module]
struct Wrapper<M: deltacycle::Module + Default, P> {
    #[param]
    tag: P,
    inner: Instance<M>,
}

#[module]
impl<M: deltacycle::Module + Default, P> Wrapper<M, P> {}

#[deltacycle::test(dut = Wrapper::new('x'))]
async fn modules_can_be_generic(dut: &Instance<Wrapper<Sum<i16, 3>, char>>) {
    for (term, value) in dut.inner.terms.iter().zip([5, -7, 100]) {
        term.set(value);
    }
    assert_eq!((dut.tag, dut.inner.total.get()), ('x', 98));
}

#[module]
struct Unit;

#[module]
impl Unit {}

#[module]
#[derive(Debug)]
struct Named {
    #[param]
    #[cfg(any())]
    gone: Missing,
    #[param]
    #[cfg(test)]
    r#ref: u8,
    #[init(r#ref)]
    r#in: Input<u8>,
    #[cfg(any())]
    debug: Signal<Missing>,
    #[state]
    hidden: Signal<u8>,
    r#mod: Instance<Unit>,
}

#[module]
impl Named {}

#[test]
fn the_hierarchy_has_the_configured_hardware_under_plain_names() {
    let (kernel, scratch, dut) = (Kernel::new(), tempfile::tempdir().unwrap(), Instance::new(Named::new(4)));
    let path = scratch.path().join("named.vcd");
    kernel.elaborate("top", &dut).unwrap();
    kernel.record_vcd(&path, WaveOptions::new()).unwrap();
    kernel.spawn_main(async {});
    kernel.run().unwrap();
    let waveform = wellen::simple::read(path).unwrap();
    let names: Vec<_> =
        waveform.hierarchy().all_vars().map(|var| waveform.hierarchy()[var].full_name(waveform.hierarchy())).collect();
    assert_eq!(names, ["top.in"]);
    assert_eq!((dut.r#in.get(), dut.hidden.get()), (4, 0));
}
