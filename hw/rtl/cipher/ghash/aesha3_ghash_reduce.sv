// A carry-less product reduced to a field element, plus an addend, in about one LUT a bit.

(* keep_hierarchy = "yes" *)
module aesha3_ghash_reduce
  import aesha3_ghash_pkg::*;
(
    input  unreduced_t product_i,
    input  element_t   addend_i,
    output element_t   sum_o
);

  assign sum_o = reduce(product_i) ^ addend_i;

endmodule
