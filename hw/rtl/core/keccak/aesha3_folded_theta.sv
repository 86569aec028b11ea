// Theta after the parities, rho modulo 16 and pi on one fold, or zero with `blank_i`, in one LUT a
// bit. Bit x of `carry_i` is the parity of column x in the slice below the fold.

(* keep_hierarchy = "yes" *)
module aesha3_folded_theta (
    input  logic        blank_i,
    input  logic [15:0] state_i [25],
    input  logic [15:0] parity_i[ 5],
    input  logic [ 4:0] carry_i,
    output logic [15:0] state_o [25]
);

  logic [16:0] wide_parity[5], wide_effect[5];
  logic [15:0] effect[5], moved[25];
  logic [4:0] unused_effect;

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign wide_parity[x] = {parity_i[x], carry_i[x]};
    assign {effect[x], unused_effect[x]} = wide_effect[x];
  end

  aesha3_theta_effect #(
      .LANE_BITS(17)
  ) u_effect (
      .parity_i(wide_parity),
      .effect_o(wide_effect)
  );

  aesha3_theta_rho_pi #(
      .LANE_BITS(16)
  ) u_theta_rho_pi (
      .state_i,
      .effect_i(effect),
      .state_o (moved)
  );

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign state_o[lane] = blank_i ? '0 : moved[lane];
  end

endmodule
