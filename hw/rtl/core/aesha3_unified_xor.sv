// The unified XOR section: theta's second step and MixColumns' first in the same LUTs.
//
// One needs two inputs and the other four, so a LUT6 adds all six, and the side that is idle must
// be all zeros. Multiplexers in front would cost more than the sharing saves.

(* keep_hierarchy = "yes" *)
module aesha3_unified_xor
  import aesha3_aes_pkg::*;
#(
    parameter int AES_LANES = 4,
    parameter int LANE_BITS = 64
) (
    input  logic [LANE_BITS-1:0] parity_i[5],
    output logic [LANE_BITS-1:0] effect_o[5],
    input  block_t               p_i     [AES_LANES],
    input  block_t               q_i     [AES_LANES],
    output block_t               sums_o  [AES_LANES]
);

  localparam int KECCAK_BITS = 5 * LANE_BITS;
  localparam int AES_BITS = 128 * AES_LANES;
  localparam int BITS = KECCAK_BITS > AES_BITS ? KECCAK_BITS : AES_BITS;

  logic [LANE_BITS-1:0] effect[5];
  logic [KECCAK_BITS-1:0] keccak_side;
  logic [AES_BITS-1:0] aes_side;
  logic [BITS-1:0] both;

  aesha3_theta_effect #(
      .LANE_BITS(LANE_BITS)
  ) u_effect (
      .parity_i,
      .effect_o(effect)
  );

  assign both = BITS'(keccak_side) ^ BITS'(aes_side);

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign keccak_side[LANE_BITS*x+:LANE_BITS] = effect[x];
    assign effect_o[x] = both[LANE_BITS*x+:LANE_BITS];
  end

  for (genvar lane = 0; lane < AES_LANES; lane++) begin : g_lane
    for (genvar c = 0; c < 128; c += 32) begin : g_column
      assign aes_side[128*lane+c+:32] = pair_sums(p_i[lane][c+:32], q_i[lane][c+:32]);
    end
    assign sums_o[lane] = both[128*lane+:128];
  end

endmodule
