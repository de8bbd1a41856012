// Every change of a four-state signal, and which of them are edges.
module four_state_edges;
  reg level;
  reg [7:0] rises = 0, falls = 0, awaited = 0;
  reg [1:13] levels = 13'bx01x0z1z0x1zx;
  always @(posedge level) rises <= rises + 1;
  always @(negedge level) falls <= falls + 1;
  always begin
    @(posedge level);
    @(negedge level);
    awaited <= awaited + 1;
  end
  initial begin
    for (int i = 2; i <= 13; i++) #10 level <= levels[i];
    #10 level <= 1'bz;
    #10 level <= 1'b1;
    #10 level <= 1'b0;
  end

  initial begin
    $display("time level rises falls awaited");
    repeat (15) #10 $strobe("%0d %b %0d %0d %0d", $time, level, rises, falls, awaited);
    #1 $finish(0);
  end
endmodule
