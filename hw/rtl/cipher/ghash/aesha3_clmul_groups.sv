// The groups of three AND terms in a 16-bit carry-less product, one LUT each.
// A simulator skips them, and leaves them undefined, unless `needed_i`.

(* keep_hierarchy = "yes" *)
module aesha3_clmul_groups
  import aesha3_clmul_pkg::*;
(
    input  logic     needed_i,
    input  operand_t a_i,
    input  operand_t b_i,
    output groups_t  groups_o
);

`ifdef SYNTHESIS
  for (genvar i = 0; i < GROUPS; i++) begin : g_group
    assign groups_o[i] = sum_group(a_i, b_i, i);
  end
`else
  always_comb begin
    if (needed_i) sum_groups(a_i, b_i, groups_o);
    else groups_o = 'x;
  end
`endif

endmodule
