// The staging buffer: a RAM for each lane, which holds a block, two contexts and zeros.
//
// Each lane has its own read address. Those that a block has not written show the `background_i`, so
// nothing is ever cleared or copied, and starting from a context takes no time. For that, words
// that are written over the last context have it added, from a second copy that is one word wide.
//
// With `open_i`, no block is on offer or it is being taken; `next_i` says that one is. A word is
// written in a cycle with both `open_i` and `word_valid_i`. During a wipe `word_i` must come to zero.

(* keep_hierarchy = "yes" *)
module aesha3_sponge_buffer
  import aesha3_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int LANE_BITS = 64,
    parameter int BYTES     = 8   // one lane a word, or two
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,

    input  logic                 open_i,
    input  logic                 next_i,
    input  entry_e               background_i,

    input  logic                 word_valid_i,
    input  entry_e               target_i,
    input  logic [          4:0] place_i,
    input  logic                 at_last_lane_i,  // a second lane is not written
    input  logic                 spill_i,         // that lane of the last word starts this block
    input  logic [  8*BYTES-1:0] word_i,

    output logic [LANE_BITS-1:0] block_o[25]
);

  localparam bit PAIRS = 8 * BYTES > LANE_BITS;

  logic [8*BYTES-1:0] last_context, added;
  logic [LANE_BITS-1:0] lower, upper, even, odd, spilled_q;

  aesha3_ram #(
      .WIDTH(8 * BYTES)
  ) u_last_context (
      .clk_i,
      .wipe_i,
      .write_i        (open_i && target_i == ENTRY_CONTEXT),
      .write_address_i(place_i),
      .write_data_i   (word_i),
      .read_address_i (place_i),
      .read_data_o    (last_context)
  );

  // At an odd place the word's lanes cross over. A block on a context has only even ones.
  assign added = background_i == ENTRY_CONTEXT ? last_context : '0;
  assign lower = word_i[LANE_BITS-1:0];
  assign upper = word_i[8*BYTES-1-:LANE_BITS];
  assign even = (PAIRS && place_i[0] ? upper : lower) ^ added[LANE_BITS-1:0];
  assign odd = (PAIRS && place_i[0] ? lower : upper) ^ added[8*BYTES-1-:LANE_BITS];

  always_ff @(posedge clk_i) if (open_i && word_valid_i || wipe_i.active) spilled_q <= upper;

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    entry_e shown_q;
    logic spills, aimed;

    assign spills = PAIRS && lane == 0 && spill_i;
    assign aimed = spills || place_i == 5'(lane) || PAIRS && lane != 0 && place_i == 5'(lane - 1) && !at_last_lane_i;

    // Until its word comes, the lane takes whatever is there, and does not show it.
    aesha3_ram #(
        .WIDTH       (LANE_BITS),
        .ADDRESS_BITS($bits(entry_e))
    ) u_ram (
        .clk_i,
        .wipe_i,
        .write_i        (aimed && open_i),
        .write_address_i(target_i),
        .write_data_i   (spills ? spilled_q : lane % 2 == 0 ? even : odd),
        .read_address_i (shown_q),
        .read_data_o    (block_o[lane])
    );

    always_ff @(posedge clk_i) begin
      if (open_i && (next_i || shown_q != ENTRY_BLOCK)) shown_q <= background_i;
      if (open_i && (spills || aimed && word_valid_i) && target_i == ENTRY_BLOCK) shown_q <= ENTRY_BLOCK;
      if (wipe_i.active) shown_q <= ENTRY_ZEROS;
    end
  end

endmodule
