// The SixIE network: theta's last step, rho, pi and chi as one six-input equation, so one LUT a bit.

(* keep_hierarchy = "yes" *)
module aesha3_sixie #(
    parameter int LANE_BITS = 64
) (
    input  logic [LANE_BITS-1:0] state_i [25],
    input  logic [LANE_BITS-1:0] effect_i[ 5],
    output logic [LANE_BITS-1:0] state_o [25]
);

  logic [LANE_BITS-1:0] moved[25];

  aesha3_theta_rho_pi #(
      .LANE_BITS(LANE_BITS)
  ) u_theta_rho_pi (
      .state_i,
      .effect_i,
      .state_o(moved)
  );

  aesha3_chi #(
      .LANE_BITS(LANE_BITS)
  ) u_chi (
      .state_i(moved),
      .state_o
  );

endmodule
