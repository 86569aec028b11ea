// Chi, the only step that is not linear.

module aesha3_chi #(
    parameter int LANE_BITS = 64
) (
    input  logic [LANE_BITS-1:0] state_i[25],
    output logic [LANE_BITS-1:0] state_o[25]
);

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam int ROW = lane - lane % 5;
    assign state_o[lane] = state_i[lane] ^ ~state_i[ROW+(lane+1)%5] & state_i[ROW+(lane+2)%5];
  end

endmodule
