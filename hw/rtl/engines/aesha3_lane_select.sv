// Picks one of a state's 25 lanes, as a tree of four-way multiplexers: one LUT6 each.

(* keep_hierarchy = "yes" *)
module aesha3_lane_select (
    input  logic [63:0] lanes_i[25],
    input  logic [ 4:0] place_i,
    output logic [63:0] lane_o
);

  function automatic logic [63:0] pick(logic [1:0] place, logic [63:0] a, b, c, d);
    return place[1] ? (place[0] ? d : c) : (place[0] ? b : a);
  endfunction

  logic [63:0] group[6];

  for (genvar i = 0; i < 6; i++) begin : g_group
    assign group[i] = pick(place_i[1:0], lanes_i[4*i], lanes_i[4*i+1], lanes_i[4*i+2], lanes_i[4*i+3]);
  end

  assign lane_o = place_i[4] ? pick(place_i[3:2], group[4], group[5], lanes_i[24], lanes_i[24])
                             : pick(place_i[3:2], group[0], group[1], group[2], group[3]);

endmodule
