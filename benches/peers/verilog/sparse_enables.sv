`timescale 1ns / 1ns

// sparse, as one would write it for Verilator: one clock, and the pulses as enables. It has the same checksum.
module top;
  `include "common.svh"
  localparam SIDE = 64, HITS = 41, GROUP = 16;

  reg clk = 0;
  reg [GROUP-1:0] enable[0:SIDE*SIDE/GROUP-1];
  reg [11:0] hit[0:HITS-1];
  reg [31:0] count[0:SIDE*SIDE-1];
  reg [31:0] x;
  reg [63:0] n, k, h;

  // One loop that skips idle groups: as 4096 processes, Verilator runs this many times slower.
  always @(posedge clk)
    for (int g = 0; g < SIDE * SIDE / GROUP; g++)
      if (enable[g] != 0)
        for (int i = 0; i < GROUP; i++) count[g*GROUP+i] = count[g*GROUP+i] + {31'd0, enable[g][i]};

  initial begin
    n = read_n();
    x = seed(0);
    for (k = 0; k < n; k++) begin
      for (int j = 0; j < HITS; j++) begin
        x = xs32(x);
        hit[j] = x[31:20];
        enable[x[31:24]][x[23:20]] = 1;
      end
      #1 clk = 1;
      #1 clk = 0;
      for (int j = 0; j < HITS; j++) enable[hit[j][11:4]] = 0;
    end
    h = H0;
    for (int i = 0; i < SIDE * SIDE; i++) h = fold(h, {32'd0, count[i]});
    finish(h);
  end
endmodule
