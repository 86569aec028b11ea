// Chi on one fold, XORed with `other_i`, and with the block if `absorb_i`, in one LUT a bit.

(* keep_hierarchy = "yes" *)
module aesha3_folded_chi (
    input  logic        absorb_i,
    input  logic [15:0] state_i[25],
    input  logic [15:0] other_i[25],
    input  logic [15:0] block_i[25],
    output logic [15:0] state_o[25]
);

  logic [15:0] chi[25];

  aesha3_chi #(
      .LANE_BITS(16)
  ) u_chi (
      .state_i,
      .state_o(chi)
  );

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign state_o[lane] = chi[lane] ^ other_i[lane] ^ (absorb_i ? block_i[lane] : '0);
  end

endmodule
