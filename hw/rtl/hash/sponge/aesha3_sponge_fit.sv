// Where a word falls in the block that is being staged. No registers. It is kept whole, so that the
// late handshakes meet its answers in a LUT or two.

(* keep_hierarchy = "yes" *)
module aesha3_sponge_fit #(
    parameter  int LANE_BYTES = 8,
    parameter  int BYTES      = 8,  // one lane a word, or two
    localparam int COUNT_BITS = $clog2(BYTES) + 1
) (
    input  logic [COUNT_BITS-1:0] count_i,      // of the word's bytes
    input  logic [           4:0] left_i,       // lanes after the one that it starts in
    input  logic                  filling_i,    // or else it is a context's, which ends no block
    output logic                  at_last_lane_o,
    output logic                  fills_o,
    output logic                  runs_over_o   // the next block has some of it
);

  localparam int LANE_SHIFT = $clog2(LANE_BYTES);

  logic [1:0] whole_lanes;
  logic has_next, has_two_more, has_part;

  aesha3_any #(5) u_next (.bits_i(left_i), .any_o(has_next));
  aesha3_any #(4) u_two_more (.bits_i(left_i[4:1]), .any_o(has_two_more));
  aesha3_any #(LANE_SHIFT) u_part (.bits_i(count_i[LANE_SHIFT-1:0]), .any_o(has_part));

  assign whole_lanes = 2'(count_i >> LANE_SHIFT);
  assign at_last_lane_o = !has_next;
  assign fills_o = filling_i && (has_next ? whole_lanes[1] && !has_two_more : whole_lanes != '0);
  assign runs_over_o = BYTES > LANE_BYTES && filling_i && !has_next && (whole_lanes[1] || whole_lanes[0] && has_part);

endmodule
