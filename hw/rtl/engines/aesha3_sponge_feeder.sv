// Turns each sponge job into pieces of up to BYTES bytes, a piece a cycle: its context, its payload
// and its domain byte. The job's last piece is marked, and its header goes ahead to the stager.
//
// `job_i` describes the beat on offer. Every job has a payload beat, which `empty_i` says is blank.
// A job that continues its slot in the middle of a lane is led by zeros up to that byte.
// What a context field holds beyond 25 lanes is dropped.

module aesha3_sponge_feeder
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter  int LANE_BITS  = 64,
    parameter  int BYTES      = 8,  // one lane, or two
    parameter  int SLOTS      = 1,
    localparam int COUNT_BITS = $clog2(BYTES) + 1
) (
    input  logic                  clk_i,
    input  wipe_t                 wipe_i,

    input  header_t               job_i,
    input  field_e                field_i,
    input  logic                  empty_i,
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  beat_t                 in_i,

    output logic                  job_valid_o,
    input  logic                  job_ready_i,
    output header_t               job_o,

    output logic                  piece_valid_o,
    input  logic                  piece_ready_i,
    output logic [   8*BYTES-1:0] piece_o,
    output logic [COUNT_BITS-1:0] piece_count_o,
    output logic                  piece_last_o
);

  typedef logic [COUNT_BITS-1:0] count_t;

  localparam int LANE_BYTES = LANE_BITS / 8;
  localparam int OFFSET_BITS = $clog2(LANE_BYTES);
  localparam int PARTS = 16 / BYTES;  // of a beat
  localparam int CONTEXT_PIECES = (25 * LANE_BYTES + BYTES - 1) / BYTES;

  logic [SLOTS-1:0][OFFSET_BITS-1:0] offsets_q;  // of each slot's next byte in its lane
  logic [7:0] domain_q;
  logic [4:0] context_piece_q;
  logic [(PARTS > 1 ? $clog2(PARTS) : 1)-1:0] part_q;
  logic opened_q, led_q, closing_q;

  logic replays, leads, drops, advance, step, feed, word_ends, job_ends, replay_ends, pads;
  logic [OFFSET_BITS-1:0] offset;
  logic [8*BYTES-1:0] part, replayed;

  assign offset = job_i.start == START_SLOT ? offsets_q[slot_index(job_i.slot, SLOTS)] : '0;
  assign replays = !led_q && job_i.start == START_LAST_CONTEXT;
  assign leads = !led_q && offset != '0;
  assign replay_ends = context_piece_q == 5'(CONTEXT_PIECES - 1);
  assign drops = 25 * LANE_BYTES < CONTEXT_BYTES && field_i == FIELD_CONTEXT &&
      context_piece_q == 5'(CONTEXT_PIECES);
  assign pads = job_i.domain != '0;

  assign part = in_i.data[(PARTS > 1 ? 8 * BYTES * part_q : 0)+:8*BYTES];
  assign word_ends = PARTS == 1 || &part_q || drops ||
      4'(in_i.bytes - 1'b1) >> COUNT_BITS - 1 == 4'(part_q) || field_i == FIELD_PAYLOAD && empty_i;
  assign job_ends = field_i == FIELD_PAYLOAD && in_i.last && word_ends;

  assign advance = !piece_valid_o || piece_ready_i;
  assign step = in_valid_i && advance && !closing_q && (opened_q || !job_valid_o);
  assign feed = step && !replays && !leads;
  assign in_ready_o = feed && word_ends;

  aesha3_ram #(
      .WIDTH(8 * BYTES)
  ) u_last_context (
      .clk_i,
      .wipe_i,
      .write_i        (feed && field_i == FIELD_CONTEXT),
      .write_address_i(context_piece_q),
      .write_data_i   (part),
      .read_address_i (context_piece_q),
      .read_data_o    (replayed)
  );

  always_ff @(posedge clk_i) begin
    if (job_ready_i) job_valid_o <= 1'b0;
    if (step && !opened_q || wipe_i.active) begin
      job_valid_o <= 1'b1;
      job_o <= job_i;
    end

    if (advance) closing_q <= feed && job_ends && pads;
    if (step) begin
      opened_q <= 1'b1;
      led_q <= !replays || replay_ends;
      if (!drops) context_piece_q <= context_piece_q + 1'b1;
      domain_q <= job_i.domain;
    end
    if (feed) part_q <= word_ends ? '0 : part_q + 1'b1;
    if (feed && job_ends) begin
      offsets_q[slot_index(job_i.slot, SLOTS)] <= offset + job_i.length[OFFSET_BITS-1:0];
    end
    if (feed && job_ends || wipe_i.active) begin
      opened_q <= 1'b0;
      led_q <= 1'b0;
      context_piece_q <= '0;
    end

    if (advance) begin
      piece_valid_o <= step || closing_q;
      piece_o <= replays ? replayed : part;
      piece_count_o <= count_t'(BYTES);
      piece_last_o <= closing_q || feed && job_ends && !pads;
      if (closing_q) begin
        piece_o[7:0]  <= domain_q;
        piece_count_o <= count_t'(1);
      end else if (replays) begin
        if (replay_ends) piece_count_o <= count_t'(LANE_BYTES);
      end else if (leads) begin
        piece_o[LANE_BITS-9:0] <= '0;
        piece_count_o <= count_t'(offset);
      end else if (drops || field_i == FIELD_PAYLOAD && empty_i) begin
        piece_count_o <= '0;
      end else if (word_ends && in_i.bytes[COUNT_BITS-2:0] != '0) begin
        piece_count_o <= count_t'(in_i.bytes[COUNT_BITS-2:0]);
      end
    end

    if (wipe_i.active) begin
      job_valid_o <= 1'b0;
      closing_q <= 1'b0;
      part_q <= '0;
      piece_valid_o <= 1'b0;
    end
  end

endmodule
