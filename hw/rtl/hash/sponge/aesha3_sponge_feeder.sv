// Turns each sponge job into pieces of up to BYTES bytes, a piece a cycle: its context, its payload
// and its domain byte. The job's last piece is marked, and its description goes ahead to the stager.
//
// `job_i` describes the beat on offer. A job that continues its slot in the middle of a lane is led
// by `lead_i` zeros. A context goes as whole pieces, and what it holds beyond 25 lanes is dropped.
// A job that has looped is its context alone.
// `piece_ready_i` must come from a register.

module aesha3_sponge_feeder
  import aesha3_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter  int LANE_BITS  = 64,
    parameter  int BYTES      = 8,  // one lane, or two
    localparam int COUNT_BITS = $clog2(BYTES) + 1
) (
    input  logic                  clk_i,
    input  logic                  wipe_i,

    input  hash_job_t             job_i,
    input  logic [           2:0] lead_i,
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  hash_beat_t            in_i,

    output logic                  job_valid_o,
    input  logic                  job_ready_i,
    output hash_job_t             job_o,

    output logic                  piece_valid_o,
    input  logic                  piece_ready_i,
    output logic [   8*BYTES-1:0] piece_o,
    output logic [COUNT_BITS-1:0] piece_count_o,
    output logic                  piece_last_o
);

  typedef logic [COUNT_BITS-1:0] count_t;

  localparam int LANE_BYTES = LANE_BITS / 8;
  localparam int PARTS = 16 / BYTES;  // of a beat
  localparam int CONTEXT_PIECES = (25 * LANE_BYTES + BYTES - 1) / BYTES;

  logic [4:0] context_piece_q;
  logic [(PARTS > 1 ? $clog2(PARTS) : 1)-1:0] part_q;
  logic opened_q, closing_q;

  beat_t beat;
  logic leads, drops, blank, may_step, step, feed, word_ends, payload_ends, job_ends;

  assign beat = in_i.beat;
  assign leads = !opened_q && lead_i != '0;
  assign drops = 25 * LANE_BYTES < CONTEXT_BYTES && in_i.is_context &&
      context_piece_q == 5'(CONTEXT_PIECES);
  assign blank = !in_i.is_context && job_i.empty;

  assign word_ends = PARTS == 1 || &part_q || drops || blank ||
      beat.bytes != '0 && int'(beat.bytes) <= BYTES * (int'(part_q) + 1);
  assign payload_ends = !in_i.is_context && beat.last && word_ends;
  assign job_ends = (job_i.looped || !in_i.is_context) && beat.last && word_ends;

  assign may_step = piece_ready_i && !closing_q && (opened_q || !job_valid_o);
  assign step = in_valid_i && may_step;
  assign feed = step && !leads;
  assign in_ready_o = may_step && !leads && word_ends;

  assign piece_valid_o = step || closing_q;
  assign piece_last_o = closing_q || !leads && payload_ends && !job_i.pads;

  always_comb begin
    piece_o = beat.data[(PARTS > 1 ? 8 * BYTES * part_q : 0)+:8*BYTES];
    piece_count_o = count_t'(BYTES);
    if (closing_q) begin
      // The next job is not opened while this one closes, so `job_o` is still this one's.
      piece_o[7:0]  = job_o.domain;
      piece_count_o = count_t'(1);
    end else if (leads) begin
      piece_o[LANE_BITS-9:0] = '0;
      piece_count_o = count_t'(lead_i);
    end else if (drops || blank) begin
      piece_count_o = '0;
    end else if (word_ends && !in_i.is_context && beat.bytes[COUNT_BITS-2:0] != '0) begin
      piece_count_o = count_t'(beat.bytes[COUNT_BITS-2:0]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (job_ready_i) job_valid_o <= 1'b0;
    if (step && !opened_q || wipe_i) begin
      job_valid_o <= 1'b1;
      job_o <= job_i;
    end

    if (piece_ready_i) closing_q <= feed && job_ends && job_i.pads;
    if (step) begin
      opened_q <= 1'b1;
      if (!drops) context_piece_q <= context_piece_q + 1'b1;
    end
    if (feed) part_q <= word_ends ? '0 : part_q + 1'b1;
    if (feed && job_ends || wipe_i) begin
      opened_q <= 1'b0;
      context_piece_q <= '0;
    end

    if (wipe_i) begin
      job_valid_o <= 1'b0;
      closing_q <= 1'b0;
      part_q <= '0;
    end
  end

endmodule
