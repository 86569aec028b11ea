// The first half of a round split before chi: all of theta after the parities, rho and pi, in one
// LUT a bit. Without `round_i` it passes the state on as it is. Parts not in `keep_i` are zero.

(* keep_hierarchy = "yes" *)
module aesha3_split_theta
  import aesha3_keccak_pkg::*;
#(
    parameter int LANE_BITS = 64
) (
    input  logic                 round_i,
    input  state_parts_t         keep_i,
    input  logic [LANE_BITS-1:0] state_i [25],
    input  logic [LANE_BITS-1:0] parity_i[ 5],
    output logic [LANE_BITS-1:0] state_o [25]
);

  logic [LANE_BITS-1:0] effect[5], moved[25];

  aesha3_theta_effect #(
      .LANE_BITS(LANE_BITS)
  ) u_effect (
      .parity_i,
      .effect_o(effect)
  );

  aesha3_theta_rho_pi #(
      .LANE_BITS(LANE_BITS)
  ) u_theta_rho_pi (
      .state_i,
      .effect_i(effect),
      .state_o (moved)
  );

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign state_o[lane] = (round_i ? moved[lane] : state_i[lane]) & LANE_BITS'(lane_mask(keep_i, lane, LANE_BITS));
  end

endmodule
