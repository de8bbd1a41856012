// Prints four_state.txt: Verilog's operators on every pair of digits, and of two-digit vectors.
module four_state;
  reg p, q;
  reg [1:0] a, b;
  wire [1:0] net = a;
  assign net = b;
  integer i, j;

  function digit(input [1:0] code);
    digit = code == 0 ? 1'b0 : code == 1 ? 1'b1 : code == 2 ? 1'bz : 1'bx;
  endfunction

  initial begin
    for (i = 0; i < 16; i = i + 1) begin
      p = digit(i[3:2]);
      q = digit(i[1:0]);
      $display("digits %b %b: %b %b %b %b", p, q, p & q, p | q, p ^ q, ~p);
    end
    for (i = 0; i < 16; i = i + 1) begin
      a = {digit(i[3:2]), digit(i[1:0])};
      $display("unary %b: %b %b %b %b %b %h %o %b", a, ~a, -a, &a, |a, ^a, {a, a, 2'b10, a}, {a, a, a}, {{2{a[1]}}, a});
      for (j = 0; j < 16; j = j + 1) begin
        b = {digit(j[3:2]), digit(j[1:0])};
        #1 $display("binary %b %b: %b %b %b %b %b %b %b %b %b %b %b %b %b %b %b %b", a, b, a & b, a | b, a ^ b,
                    a + b, a - b, a * b, a / b, a % b, a << b, a >> b, a == b, a === b, a < b,
                    1'bx ? a : b, a[0] ? a : b, net);
      end
    end
  end
endmodule
