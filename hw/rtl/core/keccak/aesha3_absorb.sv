// The next Keccak state behind a SixIE network, in one LUT a bit.
//
//   select_i   00 round   01 round ^ block   10 block   11 state ^ block

(* keep_hierarchy = "yes" *)
module aesha3_absorb #(
    parameter int LANE_BITS = 64
) (
    input  logic [          1:0] select_i,
    input  logic [LANE_BITS-1:0] round_i[25],
    input  logic [LANE_BITS-1:0] state_i[25],
    input  logic [LANE_BITS-1:0] block_i[25],
    output logic [LANE_BITS-1:0] state_o[25]
);

  always_comb begin
    unique case (select_i)
      2'b00: state_o = round_i;
      2'b01: for (int lane = 0; lane < 25; lane++) state_o[lane] = round_i[lane] ^ block_i[lane];
      2'b10: state_o = block_i;
      2'b11: for (int lane = 0; lane < 25; lane++) state_o[lane] = state_i[lane] ^ block_i[lane];
    endcase
  end

endmodule
