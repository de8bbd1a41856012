`timescale 1ns / 1ns

// sparse, as one would write it for Verilator: one clock, and the pulses as enables. It has the same checksum.
module top;
  `include "common.svh"
  localparam SIDE = 64, HITS = 41;

  reg clk = 0;
  reg [SIDE-1:0] enable[0:SIDE-1];
  reg [31:0] count[0:SIDE*SIDE-1];
  reg [31:0] x;
  reg [63:0] n, k, h;

  for (genvar r = 0; r < SIDE; r = r + 1) begin : row
    for (genvar c = 0; c < SIDE; c = c + 1) begin : col
      always @(posedge clk) if (enable[r][c]) count[r*SIDE+c] <= count[r*SIDE+c] + 32'd1;
    end
  end

  initial begin
    n = read_n();
    x = seed(0);
    for (k = 0; k < n; k++) begin
      for (int r = 0; r < SIDE; r++) enable[r] = 0;
      for (int j = 0; j < HITS; j++) begin
        x = xs32(x);
        enable[x[31:26]][x[25:20]] = 1;
      end
      #1 clk = 1;
      #1 clk = 0;
    end
    h = H0;
    for (int i = 0; i < SIDE * SIDE; i++) h = fold(h, {32'd0, count[i]});
    finish(h);
  end
endmodule
