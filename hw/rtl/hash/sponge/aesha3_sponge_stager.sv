// The staging buffer: gathers each job's words into blocks for the permutation, a word a cycle,
// while the block before is in its rounds. The first 25 lanes of a job with a context are loaded as
// the state.
//
// A job's last word ends its block. If the job closes its message, that block is padded, and empty
// blocks follow until the output is squeezed. If not, a part-filled block is absorbed with no
// rounds, and the slot's next job fills the rest of it.

module aesha3_sponge_stager
  import aesha3_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter  int LANE_BITS  = 64,
    parameter  int BYTES      = 8,  // one lane a word, or two
    parameter  int SLOTS      = 1,
    localparam int COUNT_BITS = $clog2(BYTES) + 1
) (
    input  logic                  clk_i,
    input  logic                  wipe_i,

    input  logic                  job_valid_i,
    output logic                  job_ready_o,
    input  hash_job_t             job_i,

    input  logic                  word_valid_i,
    output logic                  word_ready_o,
    input  logic [   8*BYTES-1:0] word_i,
    input  logic [COUNT_BITS-1:0] word_count_i,
    input  logic                  word_last_i,

    output logic                  block_valid_o,
    input  logic                  block_ready_i,
    output logic [ LANE_BITS-1:0] block_o[25],
    output command_t              command_o,
    output read_out_t             read_out_o
);

  localparam int LANE_BYTES = LANE_BITS / 8;
  localparam bit PAIRS = BYTES == 2 * LANE_BYTES;

  typedef enum logic [1:0] {
    IDLE,
    FILL,
    TAIL   // blocks that need no more words
  } state_e;

  state_e state_q;
  logic [SLOTS-1:0][4:0] places_q, lefts_q;
  logic [4:0] place_q, left_q, rate_q;  // `left_q` lanes of the block follow the one at `place_q`
  logic [3:0] slot_q;
  logic [23:0] output_left_q;
  logic restoring_q, load_q, closes_q, pads_q, save_q, spill_q, clear_q;

  logic room, take, at_last_lane, fills, straddles, spills_over, runs_over, is_final, ends, emits;
  logic much_left, last_output;
  logic [1:0] whole_lanes;
  logic [4:0] next_place, next_left;
  logic [7:0] rate_bytes;

  // With one lane a word there are cycles to spare, so a register clears the buffer, a cycle late.
  assign room = PAIRS ? !block_valid_o || block_ready_i : !block_valid_o && !clear_q;
  assign job_ready_o = state_q == IDLE;
  assign word_ready_o = state_q == FILL && room;
  assign take = word_valid_i && word_ready_o;

  assign whole_lanes = 2'(word_count_i >> $clog2(LANE_BYTES));
  assign straddles = PAIRS && at_last_lane;

  aesha3_sponge_fit #(
      .LANE_BYTES(LANE_BYTES),
      .BYTES     (BYTES)
  ) u_fit (
      .count_i       (word_count_i),
      .left_i        (left_q),
      .restoring_i   (restoring_q),
      .at_last_lane_o(at_last_lane),
      .fills_o       (fills),
      .runs_over_o   (spills_over)
  );

  assign runs_over = PAIRS && spills_over;
  assign next_place = fills ? 5'(straddles && whole_lanes[1]) : place_q + 5'(whole_lanes);
  assign next_left = !fills ? left_q - 5'(whole_lanes) :
      straddles && whole_lanes[1] ? rate_q - 5'd2 : rate_q - 5'd1;

  assign ends = take && word_last_i && !runs_over || state_q == TAIL && room;
  assign is_final = state_q == TAIL || word_last_i && !runs_over;
  assign emits = ends || take && fills;
  assign rate_bytes = 8'(rate_q) << $clog2(LANE_BYTES);
  assign last_output = !much_left && output_left_q[7:0] <= rate_bytes;

  aesha3_any #(16) u_much (.bits_i(output_left_q[23:8]), .any_o(much_left));

  always_ff @(posedge clk_i) begin
    block_valid_o <= emits || block_valid_o && !block_ready_i;
    if (room) spill_q <= take && runs_over;

    if (take) begin
      place_q <= next_place;
      left_q  <= next_left;
      if (word_last_i) begin
        places_q[slot_index(slot_q, SLOTS)] <= next_place;
        lefts_q[slot_index(slot_q, SLOTS)]  <= next_left;
      end
    end

    // These count only with `block_valid_o`, so they need not wait for `emits`.
    if (room) begin
      command_o <= '{
          slot: slot_q,
          load: load_q,
          permute: !restoring_q && (closes_q || state_q == FILL && fills),
          emit: is_final && closes_q
      };
      read_out_o <= '{
          bytes: last_output ? output_left_q[7:0] : rate_bytes,
          last: last_output,
          save: last_output && save_q
      };
    end
    if (emits) begin
      restoring_q <= 1'b0;
      load_q <= 1'b0;
    end
    if (take && word_last_i || state_q == TAIL && room) begin
      state_q <= last_output && (state_q == TAIL || !runs_over) ? IDLE : TAIL;
    end
    if (ends) begin
      output_left_q <= output_left_q - 24'(rate_bytes);
      pads_q <= 1'b0;
    end

    if (job_valid_i && job_ready_o) begin
      state_q <= FILL;
      slot_q <= 4'(slot_index(job_i.slot, SLOTS));
      place_q <= job_i.continues ? places_q[slot_index(job_i.slot, SLOTS)] : '0;
      load_q <= !job_i.continues;
      restoring_q <= job_i.restores;
      rate_q <= rate_lanes(job_i.rate, LANE_BITS);
      left_q <= job_i.continues ? lefts_q[slot_index(job_i.slot, SLOTS)] :
          job_i.restores ? 5'd24 : rate_lanes(job_i.rate, LANE_BITS) - 1'b1;
      output_left_q <= job_i.output_length;
      closes_q <= job_i.closes;
      pads_q <= job_i.pads;
      save_q <= job_i.saves;
    end

    if (wipe_i) begin
      state_q <= IDLE;
      block_valid_o <= 1'b0;
      spill_q <= 1'b0;
    end
  end

  // The buffer. At an odd place the word's lanes cross over; one that straddles the end of a block
  // waits a cycle in `spilled_q` and starts the next.
  logic [LANE_BITS-1:0] lower, upper, even, odd, spilled_q;
  logic empties;

  assign lower = word_i[LANE_BITS-1:0];
  assign upper = word_i[8*BYTES-1-:LANE_BITS];
  assign {odd, even} = place_q[0] ? {lower, upper} : {upper, lower};
  assign empties = block_valid_o && block_ready_i || wipe_i;

  always_ff @(posedge clk_i) clear_q <= empties;
  always_ff @(posedge clk_i) if (take || wipe_i) spilled_q <= upper;

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    logic [LANE_BITS-1:0] lane_q;
    logic spills, written, pad_bit_q;

    assign spills = lane == 0 && spill_q;
    assign written = !wipe_i && (spills ? room : take &&
        (place_q == 5'(lane) || PAIRS && lane != 0 && place_q == 5'(lane - 1) && !at_last_lane));

    always_ff @(posedge clk_i) begin
      if (PAIRS ? empties && !written : clear_q) lane_q <= '0;
      else if (written) lane_q <= spills ? spilled_q : lane % 2 == 0 ? even : odd;

      if (room || wipe_i) pad_bit_q <= is_final && pads_q && rate_q == 5'(lane + 1) && !wipe_i;
    end

    assign block_o[lane] = lane_q ^ {is_rate(lane + 1, LANE_BITS) && pad_bit_q, (LANE_BITS - 1)'(0)};
  end

  logic unused_job;
  assign unused_job = ^job_i;

endmodule
