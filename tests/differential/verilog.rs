//! A netlist as Verilog, which prints every net at the end of every tick.

use super::netlist::*;

pub fn source(netlist: &Netlist, width: usize) -> String {
    let range = format!("[{}:0]", width - 1);
    let mut lines = vec!["module top;".to_owned()];
    lines.extend((0..netlist.bits).map(|net| format!("wire b{net};")));
    lines.extend((0..netlist.words).map(|net| format!("wire {range} w{net};")));

    for Buffer { invert, a, y } in &netlist.buffers {
        lines.push(format!("assign b{y} = {}b{a};", if *invert { "~" } else { "" }));
    }
    for ClockGate { clk, en, y } in &netlist.clock_gates {
        lines.push(format!("reg l{y}; always begin if (!b{clk}) l{y} = b{en}; @(b{clk} or b{en}); end"));
        lines.push(format!("assign b{y} = b{clk} & l{y};"));
    }
    lines.extend(netlist.bit_gates.iter().map(|cell| gate(cell, 'b')));
    lines.extend(netlist.word_gates.iter().map(|cell| gate(cell, 'w')));
    for Mux { select, a, b, y, .. } in &netlist.muxes {
        lines.push(format!("assign w{y} = b{select} ? w{b} : w{a};"));
    }
    for Comparator { a, b, y } in &netlist.comparators {
        lines.push(format!("assign b{y} = w{a} < w{b};"));
    }
    lines.extend(netlist.bit_flops.iter().map(|cell| flop(cell, 'b', 1)));
    lines.extend(netlist.word_flops.iter().map(|cell| flop(cell, 'w', width)));
    for Ram { clk, en, write_address, d, read_address, q } in &netlist.rams {
        let write = format!("{}if (b{en}) m{q}[w{write_address}[1:0]] <= w{d};", after_logic(clk));
        lines.push(format!("reg {range} m{q} [0:3]; assign w{q} = m{q}[w{read_address}[1:0]];"));
        lines.push(format!("initial begin m{q}[0] = 0; m{q}[1] = 0; m{q}[2] = 0; m{q}[3] = 0; end"));
        lines.push(format!("initial #0 forever @(posedge b{}) {write}", clk.net));
    }
    lines.extend(testbench(netlist, width));
    lines.join("\n") + "\nendmodule\n"
}

fn gate(Gate { op, a, b, y }: &Gate, kind: char) -> String {
    let (a, b) = (format!("{kind}{a}"), format!("{kind}{b}"));
    let value = match op {
        Op::Nand => format!("~({a} & {b})"),
        Op::Or => format!("{a} | {b}"),
        Op::Xor => format!("{a} ^ {b}"),
        Op::Add => format!("{a} + {b}"),
        Op::Sub => format!("{a} - {b}"),
        Op::XnorHalf => format!("~({a} ^ ({b} >> 1))"),
    };
    format!("assign {kind}{y} = {value};")
}

/// A divided clock moves together with other flops' outputs, so in Verilog it races the logic that they feed.
/// deltacycle promises that the logic wins, which is what `#0` asks of Verilog.
fn after_logic(clk: &ClockNet) -> &'static str {
    if clk.divided { "#0 " } else { "" }
}

fn flop(Flop { style, clk, reset, en, d, q, start, reset_value }: &Flop, kind: char, width: usize) -> String {
    let (register, net) = (format!("r{kind}{q}"), clk.net);
    let (edges, asserted) = match style {
        Style::Rising | Style::Awaiting => (format!("posedge b{net}"), "0".to_owned()),
        Style::Falling => (format!("negedge b{net}"), "0".to_owned()),
        Style::BothEdges => (format!("posedge b{net} or negedge b{net}"), "0".to_owned()),
        Style::RisingResetLow => (format!("posedge b{net} or negedge b{reset}"), format!("!b{reset}")),
        Style::FallingResetHigh => (format!("negedge b{net} or posedge b{reset}"), format!("b{reset}")),
    };
    let clear = format!("if ({asserted}) {register} <= {};", literal(*reset_value, width));
    let capture = format!("if ({}) {register} <= {kind}{d};", en.map_or("1".to_owned(), |en| format!("b{en}")));
    // The first `#0` lets the nets leave X, which Verilog would count as edges, and then heeds an asserted reset.
    format!(
        "reg [{}:0] {register} = {}; assign {kind}{q} = {register};\n\
         initial #0 begin {clear} forever @({edges}) {}{clear} else {capture} end",
        width - 1,
        literal(*start, width),
        after_logic(clk),
    )
}

fn testbench(netlist: &Netlist, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for RootClock { y, period, phase } in &netlist.clocks {
        let half = period / 2;
        lines.push(format!("reg rb{y} = 0; assign b{y} = rb{y}; initial #{phase} forever #{half} rb{y} = ~rb{y};"));
    }
    lines.extend(netlist.bit_inputs.iter().map(|y| format!("reg rb{y} = 0; assign b{y} = rb{y};")));
    lines.extend(netlist.word_inputs.iter().map(|y| format!("reg [{}:0] rw{y} = 0; assign w{y} = rw{y};", width - 1)));

    lines.push("initial begin".into());
    for Stimulus { delay, bits, words } in &netlist.stimulus {
        let bits = netlist.bit_inputs.iter().zip(bits).map(|(y, bit)| format!(" rb{y} = {};", u8::from(*bit)));
        let words =
            netlist.word_inputs.iter().zip(words).map(|(y, word)| format!(" rw{y} = {};", literal(*word, width)));
        lines.push(format!("#{delay}{}", bits.chain(words).collect::<String>()));
    }
    lines.push("end".into());

    let nets = net_names(netlist);
    let strobe = format!("$strobe(\"{}\", {});", vec!["%h"; nets.len()].join(" "), nets.join(", "));
    lines.push(format!("initial begin repeat ({}) begin {strobe} #1; end $finish(0); end", netlist.duration));
    lines
}

/// In the order of the printed columns.
pub fn net_names(netlist: &Netlist) -> Vec<String> {
    (0..netlist.bits).map(|net| format!("b{net}")).chain((0..netlist.words).map(|net| format!("w{net}"))).collect()
}

fn literal(value: u128, width: usize) -> String {
    format!("{width}'h{:x}", value & u128::MAX >> (128 - width))
}
