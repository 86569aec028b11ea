// The groups of three AND terms in a 16-bit carry-less product, one LUT each.
// They are undefined unless `needed_i`, which costs no logic and lets a simulator skip them.

(* keep_hierarchy = "yes" *)
module aesha3_clmul_groups
  import aesha3_clmul_pkg::*;
(
    input  logic     needed_i,
    input  operand_t a_i,
    input  operand_t b_i,
    output groups_t  groups_o
);

  always_comb begin
    if (needed_i) sum_groups(a_i, b_i, groups_o);
    else groups_o = 'x;
  end

endmodule
