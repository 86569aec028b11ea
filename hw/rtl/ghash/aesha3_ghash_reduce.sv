// A carry-less product modulo x^128 + x^7 + x^2 + x + 1, plus an addend, in about one LUT a bit.
// The top bit of each is the coefficient of x^0, so a shift to the right multiplies by x.

(* keep_hierarchy = "yes" *)
module aesha3_ghash_reduce (
    input  logic [254:0] product_i,
    input  logic [127:0] addend_i,
    output logic [127:0] sum_o
);

  logic [127:0] within_field, excess, folded;

  assign {within_field, excess} = {product_i, 1'b0};
  // What the shifts below push past x^127 comes round once more.
  assign folded = excess ^ excess << 126 ^ excess << 121;
  assign sum_o = addend_i ^ within_field ^ folded ^ folded >> 1 ^ folded >> 2 ^ folded >> 7;

endmodule
