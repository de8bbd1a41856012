//! The scoreboard: the core and the model run one program side by side.

use deltacycle::prelude::*;

use super::model::{Effect, Model};
use crate::asm::assemble;
use crate::computer::{Computer, Status, run_program};
use crate::rtl::core::pipeline::Executed;
use crate::rtl::isa::{Operation, X0};
use crate::rtl::memory::TEXT;

/// Runs `source` to its end, checking every instruction as it retires and all state afterwards.
pub async fn run_checked(dut: &Instance<Computer>, source: &str) -> Status {
    let (core, memory) = (&dut.tile.core, &dut.tile.memory);
    let program = assemble(TEXT.start, source);
    let mut model = Model::new(&program);
    memory.text.load(0, program);

    spawn(run_program(dut));
    while dut.status.get() == Status::Running {
        dut.clk.posedge().await;
        if let Some(retired) = core.retired.get() {
            assert_eq!(Some(effect(retired)), model.step(), "the core (left) differs at {retired:x?}");
        }
    }
    assert_eq!(model.step(), None, "the core stopped early, with {:x?}", dut.status.get());
    assert_eq!(dut.status.get(), model.status);

    assert_eq!(std::array::from_fn(|index| core.registers.x.get(index)), model.x);
    for &address in model.bytes.keys() {
        let (ram, word) = memory.locate(address).expect("the model writes only to RAM");
        let expected = [0, 1, 2, 3].map(|lane| *model.bytes.get(&(address & !3 | lane)).unwrap_or(&0));
        assert_eq!(ram.get(word).to_le_bytes(), expected, "the word that holds {address:#x}");
    }
    model.status
}

fn effect(Executed { pc, operation, rd, result, address }: Executed) -> Effect {
    Effect {
        pc,
        write: (rd != X0).then_some((rd.to_usize(), result)),
        store: matches!(operation, Operation::Store(_)).then_some((address, result)),
    }
}
