// The next Keccak state behind a SixIE network, in one LUT a bit. Each part of it is chosen apart:
//
//   {replace_i, add_i}   00 round   01 round ^ block   10 block   11 state ^ block

(* keep_hierarchy = "yes" *)
module aesha3_absorb
  import aesha3_keccak_pkg::*;
#(
    parameter int LANE_BITS = 64
) (
    input  state_parts_t         replace_i,
    input  state_parts_t         add_i,
    input  logic [LANE_BITS-1:0] round_i[25],
    input  logic [LANE_BITS-1:0] state_i[25],
    input  logic [LANE_BITS-1:0] block_i[25],
    output logic [LANE_BITS-1:0] state_o[25]
);

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    logic [LANE_BITS-1:0] replace, add;

    assign replace = LANE_BITS'(lane_mask(replace_i, lane, LANE_BITS));
    assign add = LANE_BITS'(lane_mask(add_i, lane, LANE_BITS));
    assign state_o[lane] = replace & (block_i[lane] ^ add & state_i[lane]) |
        ~replace & (round_i[lane] ^ add & block_i[lane]);
  end

endmodule
