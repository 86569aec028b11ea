// Picks one of a state's 25 lanes, with a tree of eight four-way multiplexers.

module aesha3_lane_select #(
    parameter int LANE_BITS = 64
) (
    input  logic [LANE_BITS-1:0] lanes_i[25],
    input  logic [          4:0] place_i,
    output logic [LANE_BITS-1:0] lane_o
);

  logic [LANE_BITS-1:0] group[6], low;

  for (genvar i = 0; i < 6; i++) begin : g_group
    aesha3_mux4 #(.WIDTH(LANE_BITS)) u_mux (
        .select_i(place_i[1:0]),
        .a_i     (lanes_i[4*i]),
        .b_i     (lanes_i[4*i+1]),
        .c_i     (lanes_i[4*i+2]),
        .d_i     (lanes_i[4*i+3]),
        .chosen_o(group[i])
    );
  end

  aesha3_mux4 #(.WIDTH(LANE_BITS)) u_low (
      .select_i(place_i[3:2]),
      .a_i     (group[0]),
      .b_i     (group[1]),
      .c_i     (group[2]),
      .d_i     (group[3]),
      .chosen_o(low)
  );

  aesha3_mux4 #(.WIDTH(LANE_BITS)) u_root (
      .select_i(place_i[4] ? place_i[3:2] : 2'd3),
      .a_i     (group[4]),
      .b_i     (group[5]),
      .c_i     (lanes_i[24]),
      .d_i     (low),
      .chosen_o(lane_o)
  );

endmodule
