//! The physics: a DC motor on a half bridge, with a tachometer.

use std::f64::consts::TAU;

use deltacycle::prelude::*;
use deltacycle::sim_model::{Context, LinkReceiver, LinkSender, Message, Model, ModelResult, Reader};

const SUPPLY_VOLTS: f64 = 24.0;
const OHMS: f64 = 2.0;
const HENRIES: f64 = 1e-3;
/// Newton metres for each ampere, and volts for each radian per second.
const MOTOR_CONSTANT: f64 = 0.04;
/// In kg m².
const INERTIA: f64 = 4e-6;
const SECONDS_PER_TICK: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default, Value)]
pub struct Shaft {
    pub amperes: f64,
    pub rpm: f64,
}

pub struct Motor {
    drive: LinkReceiver<bool>,
    /// In newton metres.
    load: Reader<f64>,
    shaft: Message<Shaft>,
    state: Shaft,
    /// The time of `state`, and the level of the bridge from then on.
    since: (u64, bool),
}

impl Motor {
    pub fn new(drive: LinkReceiver<bool>, load: Reader<f64>, shaft: Message<Shaft>) -> Self {
        Self { drive, load, shaft, state: Shaft::default(), since: (0, false) }
    }

    /// One Euler step, which is far shorter than the winding's time constant.
    fn advance(&mut self, time: u64, load: f64) {
        let (Shaft { amperes, rpm }, (since, high)) = (self.state, self.since);
        let (seconds, volts) = ((time - since) as f64 * SECONDS_PER_TICK, if high { SUPPLY_VOLTS } else { 0.0 });
        self.state.amperes += seconds * (volts - OHMS * amperes - MOTOR_CONSTANT * rpm * TAU / 60.0) / HENRIES;
        self.state.rpm += seconds * (MOTOR_CONSTANT * amperes - load) / INERTIA * 60.0 / TAU;
        self.since.0 = time;
    }
}

impl Model for Motor {
    fn reset(&mut self, cx: &mut Context<'_>) -> ModelResult {
        (self.state, self.since) = (Shaft::default(), (cx.now(), false));
        Ok(())
    }

    /// Each edge comes with its time, so pulses that are shorter than an update still count in full.
    fn update(&mut self, cx: &mut Context<'_>) -> ModelResult {
        let load = cx.read(&self.load)?;
        while let Some(edge) = cx.receive(&self.drive)? {
            self.advance(edge.arrived, load);
            self.since.1 = edge.value;
        }
        self.advance(cx.now(), load);
        Ok(cx.write(&self.shaft, self.state)?)
    }
}

pub struct Tachometer {
    pub shaft: Reader<Shaft>,
    pub rpm: LinkSender<i16>,
}

impl Model for Tachometer {
    fn update(&mut self, cx: &mut Context<'_>) -> ModelResult {
        Ok(cx.send(&self.rpm, cx.read(&self.shaft)?.rpm.round() as i16)?)
    }
}
