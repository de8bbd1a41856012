// Two four-state drivers in every combination, on a plain net, a pulled-up one and a pulled-down one.
module shared_nets;
  reg [0:3] levels = 4'b01xz;
  reg a, b;
  wire plain, up, down;
  pullup (up);
  pulldown (down);
  assign plain = a, up = a, down = a;
  assign plain = b, up = b, down = b;
  initial for (int i = 0; i < 16; i++) #10 {a, b} <= {levels[i/4], levels[i%4]};

  initial begin
    $display("time a b plain up down");
    repeat (16) #10 $strobe("%0d %b %b %b %b %b", $time, a, b, plain, up, down);
    #1 $finish(0);
  end
endmodule
