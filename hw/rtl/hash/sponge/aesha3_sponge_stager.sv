// Gathers each job's words into blocks for the permutation, a word a cycle, while the block before
// is in its rounds. The first 25 lanes of a job that brings a context are stored as that.
//
// A job's last word ends its block. If the job closes its message, that block is padded, and empty
// blocks follow until the output is squeezed. If not, a part-filled block is absorbed with no
// rounds, and the slot's next job fills the rest of it.
//
// The outer hash is one more block before the output: the outer context and the padding. It replaces
// all of the state but the digest, and is XORed into that.

(* keep_hierarchy = "yes" *)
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
    input  wipe_t                 wipe_i,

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
    STORE,
    FILL,
    TAIL   // blocks that need no more words
  } state_e;

  state_e state_q;
  logic [SLOTS-1:0][4:0] places_q, lefts_q;
  logic [4:0] place_q, left_q, rate_q;  // `left_q` lanes of the block follow the one at `place_q`
  logic [3:0] slot_q;
  logic [23:0] output_left_q;
  logic [7:0] domain_q;
  state_parts_t load_q, outer_load_q;
  entry_e target_q, background_q;
  logic only_stores_q, twelve_q, closes_q, pads_q, outer_q, save_q, loops_q, spill_q;

  logic room, take, at_last_lane, fills, straddles, spills_over, runs_over, is_final, ends, emits;
  logic wants_words, much_left, last_output;
  logic [1:0] whole_lanes;
  logic [4:0] next_place, next_left;
  logic [7:0] rate_bytes;

  assign room = !block_valid_o || block_ready_i;
  assign job_ready_o = state_q == IDLE;
  assign wants_words = state_q == FILL || state_q == STORE;
  assign word_ready_o = wants_words && room;
  assign take = word_valid_i && word_ready_o;

  assign whole_lanes = 2'(word_count_i >> $clog2(LANE_BYTES));
  assign straddles = PAIRS && at_last_lane;

  aesha3_sponge_fit #(
      .LANE_BYTES(LANE_BYTES),
      .BYTES     (BYTES)
  ) u_fit (
      .count_i       (word_count_i),
      .left_i        (left_q),
      .filling_i     (state_q == FILL),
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
          twelve: twelve_q,
          permute: closes_q || fills,
          emit: is_final && closes_q && !outer_q
      };
      read_out_o <= '{
          bytes: last_output ? output_left_q[7:0] : rate_bytes,
          last: last_output,
          save: last_output && save_q,
          loops: loops_q
      };
    end
    if (emits) begin
      background_q <= is_final && outer_q ? ENTRY_OUTER : ENTRY_ZEROS;
      load_q <= is_final && outer_q ? outer_load_q : '0;
    end
    if (take && word_last_i || state_q == TAIL && room) begin
      state_q <= last_output && !outer_q && (state_q == TAIL || !runs_over) ? IDLE : TAIL;
    end
    if (ends) outer_q <= 1'b0;
    if (ends && !outer_q) begin
      output_left_q <= output_left_q - 24'(rate_bytes);
      pads_q <= 1'b0;
    end

    if (take && state_q == STORE && at_last_lane) begin
      state_q <= only_stores_q ? IDLE : FILL;
      place_q <= '0;
      left_q <= rate_q - 1'b1;
      target_q <= ENTRY_BLOCK;
      background_q <= ENTRY_CONTEXT;
    end

    if (job_valid_i && job_ready_o) begin
      state_q <= job_i.brings ? STORE : FILL;
      target_q <= !job_i.brings ? ENTRY_BLOCK : job_i.looped && job_i.outer ? ENTRY_OUTER : ENTRY_CONTEXT;
      background_q <= job_i.restores && !job_i.brings ? ENTRY_CONTEXT : ENTRY_ZEROS;
      slot_q <= 4'(slot_index(job_i.slot, SLOTS));
      place_q <= job_i.continues ? places_q[slot_index(job_i.slot, SLOTS)] : '0;
      load_q <= job_i.continues ? '0 : '1;
      outer_load_q <= after_digest(job_i.rate);
      rate_q <= rate_lanes(job_i.rate, LANE_BITS);
      left_q <= job_i.continues ? lefts_q[slot_index(job_i.slot, SLOTS)] :
          job_i.brings ? 5'd24 : rate_lanes(job_i.rate, LANE_BITS) - 1'b1;
      output_left_q <= job_i.output_length;
      domain_q <= job_i.domain;
      {only_stores_q, twelve_q, closes_q, pads_q} <= {job_i.looped, job_i.twelve, job_i.closes, job_i.pads};
      {outer_q, save_q, loops_q} <= {job_i.outer && !job_i.saves, job_i.saves, job_i.loops};
    end

    if (wipe_i.active) begin
      state_q <= IDLE;
      target_q <= ENTRY_BLOCK;
      background_q <= ENTRY_ZEROS;
      block_valid_o <= 1'b0;
      spill_q <= 1'b0;
    end
  end

  logic [LANE_BITS-1:0] staged[25];

  aesha3_sponge_buffer #(
      .LANE_BITS(LANE_BITS),
      .BYTES    (BYTES)
  ) u_buffer (
      .clk_i,
      .wipe_i,
      .open_i        (room),
      .next_i        (block_valid_o),
      .background_i  (background_q),
      .word_valid_i  (word_valid_i && wants_words),
      .target_i      (target_q),
      .place_i       (place_q),
      .at_last_lane_i(at_last_lane),
      .spill_i       (spill_q),
      .word_i,
      .block_o       (staged)
  );

  // Padding is added on the way out: the block's top bit, and the outer hash's domain byte.
  state_parts_t follows_digest;
  logic lacks_top_q;  // a domain byte that ends the block may have set that bit

  always_ff @(posedge clk_i) if (room) lacks_top_q <= is_final && !(fills && domain_q[7]);

  assign follows_digest = background_q == ENTRY_OUTER ? load_q & ~(load_q << 1) : '0;

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    logic [63:0] domain;
    logic pad_bit_q;

    always_ff @(posedge clk_i) begin
      if (room) pad_bit_q <= pads_q && rate_q == 5'(lane + 1);
      if (wipe_i.active) pad_bit_q <= 1'b0;
    end

    for (genvar half = 2 * lane; half < 2 * lane + 2; half++) begin : g_half
      localparam int PART = state_part(half, LANE_BITS);

      if (half > 0 && PART != state_part(half - 1, LANE_BITS)) begin : g_domain
        logic [7:0] byte_q;

        always_ff @(posedge clk_i) if (room) byte_q <= follows_digest[PART] ? domain_q : '0;
        assign domain[32*(half%2)+:32] = 32'(byte_q);
      end else begin : g_plain
        assign domain[32*(half%2)+:32] = '0;
      end
    end

    assign block_o[lane] = staged[lane] ^ LANE_BITS'(domain) ^
        {is_rate(lane + 1, LANE_BITS) && pad_bit_q && lacks_top_q, (LANE_BITS - 1)'(0)};

    logic unused_domain;
    assign unused_domain = ^domain;
  end

  logic unused;
  assign unused = ^{job_i, follows_digest, domain_q};

endmodule
