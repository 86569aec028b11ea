// Theta's last step, then rho and pi, which are wiring.

module aesha3_theta_rho_pi
  import aesha3_keccak_pkg::*;
#(
    parameter int LANE_BITS = 64
) (
    input  logic [LANE_BITS-1:0] state_i [25],
    input  logic [LANE_BITS-1:0] effect_i[ 5],
    output logic [LANE_BITS-1:0] state_o [25]
);

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam int SOURCE = pi_source(lane % 5, lane / 5);
    localparam int OFFSET = rho_offset(SOURCE) % LANE_BITS;

    logic [LANE_BITS-1:0] mixed;
    assign mixed = state_i[SOURCE] ^ effect_i[SOURCE%5];
    assign state_o[lane] = mixed << OFFSET | mixed >> (LANE_BITS - OFFSET) % LANE_BITS;
  end

endmodule
