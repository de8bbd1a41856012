// Prints readmem.txt: the words that $readmemh and $readmemb load from words.hex and words.bin.
module readmem;
  localparam [69:0] UNTOUCHED = {35{2'bz1}};
  reg [69:0] hex[0:31], bin[0:31];
  integer i;

  initial begin
    for (i = 0; i < 32; i = i + 1) {hex[i], bin[i]} = {UNTOUCHED, UNTOUCHED};
    $readmemh("words.hex", hex);
    $readmemb("words.bin", bin);
    for (i = 0; i < 32; i = i + 1) if (hex[i] !== UNTOUCHED) $display("hex %0d %b", i, hex[i]);
    for (i = 0; i < 32; i = i + 1) if (bin[i] !== UNTOUCHED) $display("bin %0d %b", i, bin[i]);
  end
endmodule
