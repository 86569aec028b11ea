// Picks one of a state's even lanes, or of its odd ones, with four four-way multiplexers.
// Lane 25 is zero.

module aesha3_lane_select #(
    parameter int LANE_BITS = 64,
    parameter int FIRST     = 0   // or 1, for the odd lanes
) (
    input  logic [LANE_BITS-1:0] lanes_i[25],
    input  logic [          3:0] index_i,
    output logic [LANE_BITS-1:0] lane_o
);

  logic [LANE_BITS-1:0] group[3];

  for (genvar i = 0; i < 3; i++) begin : g_group
    aesha3_mux4 #(.WIDTH(LANE_BITS)) u_mux (
        .select_i(index_i[1:0]),
        .a_i     (lanes_i[FIRST+8*i]),
        .b_i     (lanes_i[FIRST+8*i+2]),
        .c_i     (lanes_i[FIRST+8*i+4]),
        .d_i     (lanes_i[FIRST+8*i+6]),
        .chosen_o(group[i])
    );
  end

  aesha3_mux4 #(.WIDTH(LANE_BITS)) u_root (
      .select_i(index_i[3:2]),
      .a_i     (group[0]),
      .b_i     (group[1]),
      .c_i     (group[2]),
      .d_i     (FIRST == 0 ? lanes_i[24] : '0),
      .chosen_o(lane_o)
  );

  logic [LANE_BITS-1:0] unused_lanes[25];
  assign unused_lanes = lanes_i;

endmodule
