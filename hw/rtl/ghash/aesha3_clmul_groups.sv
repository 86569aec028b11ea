// The groups of three AND terms in a 16-bit carry-less product, one LUT each.
// They are undefined unless `needed_i`, which costs no logic and lets a simulator skip them.

(* keep_hierarchy = "yes" *)
module aesha3_clmul_groups
  import aesha3_clmul_pkg::*;
(
    input  logic     needed_i,
    input  operand_t a_i,
    input  operand_t b_i,
    output columns_t groups_o[GROUPS]
);

  always_comb begin
    for (int i = 0; i < GROUPS; i++) groups_o[i] = 'x;
    if (needed_i) begin
      for (int i = 0; i < GROUPS; i++) begin
        groups_o[i] = LAYOUT.group[i]
            & (term(a_i, b_i, 3 * i) ^ term(a_i, b_i, 3 * i + 1) ^ term(a_i, b_i, 3 * i + 2));
      end
    end
  end

endmodule
