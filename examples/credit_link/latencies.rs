//! A histogram of latencies.

use std::fmt;

const ROWS: u64 = 10;
const BAR_WIDTH: usize = 50;

/// At least one latency, in ticks.
pub struct Latencies(Vec<u64>);

impl Latencies {
    pub fn new(mut ticks: Vec<u64>) -> Self {
        ticks.sort_unstable();
        Self(ticks)
    }

    pub fn percentile(&self, percent: usize) -> u64 {
        self.0[(self.0.len() - 1) * percent / 100]
    }
}

impl fmt::Display for Latencies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [least, median, tail, most] = [0, 50, 99, 100].map(|percent| self.percentile(percent));
        writeln!(f, "{} packets, median {median} ticks, 99th percentile {tail}", self.0.len())?;
        let width = (most - least) / ROWS + 1;
        let below = |limit| self.0.partition_point(|&ticks| ticks < limit);
        for from in (least..=most).step_by(width as usize) {
            let count = below(from + width) - below(from);
            let bar = "#".repeat((count * BAR_WIDTH).div_ceil(self.0.len()));
            writeln!(f, "{from:6} to {:<6} {count:5} {bar}", from + width - 1)?;
        }
        Ok(())
    }
}
