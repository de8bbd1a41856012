//! One per cent activity: a 64 x 64 detector in which each pixel's counter is clocked by its own pulse.

use std::path::Path;

use deltacycle::prelude::*;

use super::common::{FIRST_HASH, fold, seed, simulate, xs32};

const PIXELS: usize = 4096;
const HITS: usize = 41;

#[module]
struct Counter {
    pulse: Input<bool>,
    count: Output<u32>,
}

#[module]
impl Counter {
    #[process(posedge(pulse))]
    fn step(&self) {
        self.count.set(self.count.get().wrapping_add(1));
    }
}

#[module]
struct Detector {
    #[init(len = PIXELS)]
    pulse: Vec<Input<bool>>,
    #[init(len = PIXELS)]
    pixel: Vec<Instance<Counter>>,
}

#[module]
impl Detector {
    #[connect]
    fn wire(&self) {
        for (pixel, pulse) in self.pixel.iter().zip(&self.pulse) {
            pixel.pulse.connect(pulse);
        }
    }
}

#[task]
async fn testbench(detector: &Instance<Detector>, n: u64) -> u64 {
    let (mut x, mut hits) = (seed(0), [0; HITS]);
    for _ in 0..n {
        sleep(1).await;
        for hit in &mut hits {
            x = xs32(x);
            *hit = (x >> 20) as usize;
            detector.pulse[*hit].set(true);
        }
        sleep(1).await;
        for &hit in &hits {
            detector.pulse[hit].set(false);
        }
    }
    detector.pixel.iter().fold(FIRST_HASH, |hash, pixel| fold(hash, pixel.count.get()))
}

pub fn run(n: u64, vcd: Option<&Path>) -> Result<u64, deltacycle::Error> {
    let detector = Instance::default();
    simulate(&detector, vcd, testbench(&detector, n))
}
