// The second half of a round split before chi: chi if `round_i`, then the block if `absorb_i`, in
// one LUT a bit.

(* keep_hierarchy = "yes" *)
module aesha3_split_chi #(
    parameter int LANE_BITS = 64
) (
    input  logic                 round_i,
    input  logic                 absorb_i,
    input  logic [LANE_BITS-1:0] state_i[25],
    input  logic [LANE_BITS-1:0] block_i[25],
    output logic [LANE_BITS-1:0] state_o[25]
);

  logic [LANE_BITS-1:0] chi[25];

  aesha3_chi #(
      .LANE_BITS(LANE_BITS)
  ) u_chi (
      .state_i,
      .state_o(chi)
  );

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign state_o[lane] = (round_i ? chi[lane] : state_i[lane]) ^ (absorb_i ? block_i[lane] : '0);
  end

endmodule
