// The hash engine for Keccak: bytes in, bytes out. It owns padding, squeezing and the contexts.
//
//   feeder -> skid buffer -> byte packer -> skid buffer -> stager -> (permutation) -> reader
//
// `job_i` describes the beat on offer, and jobs follow each other through with no gap. A message
// left open stays in its slot of the permutation, which must give its results in order.
// aesha3_sponge_reader gives the contract of the way out.

module aesha3_sponge_engine
  import aesha3_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int LANE_BITS = 64,  // or 16
    parameter int BYTES     = 8,   // absorbed or squeezed in a cycle: a lane, or two of 64 bits
    parameter int SLOTS     = 1
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,

    input  hash_job_t            job_i,
    input  logic [          2:0] lead_i,
    input  logic                 in_valid_i,
    output logic                 in_ready_o,
    input  hash_beat_t           in_i,
    input  logic                 out_room_i,
    output logic                 out_valid_o,
    output beat_t                out_o,
    output logic                 out_loops_o,

    output keccak_request_t      keccak_o,
    input  keccak_response_t     keccak_i,
    output logic [LANE_BITS-1:0] block_o[25],
    input  logic [LANE_BITS-1:0] state_i[25]
);

  typedef struct packed {
    logic [8*BYTES-1:0]     data;
    logic [$clog2(BYTES):0] count;
    logic                   last;
  } piece_t;

  hash_job_t job;
  piece_t fed, piece, whole, word;
  logic job_valid, job_ready, fed_valid, fed_ready, piece_valid, piece_ready;
  logic whole_valid, whole_ready, word_valid, word_ready;

  aesha3_sponge_feeder #(
      .LANE_BITS(LANE_BITS),
      .BYTES    (BYTES)
  ) u_feeder (
      .clk_i,
      .wipe_i       (wipe_i.active),
      .job_i,
      .lead_i,
      .in_valid_i,
      .in_ready_o,
      .in_i,
      .job_valid_o  (job_valid),
      .job_ready_i  (job_ready),
      .job_o        (job),
      .piece_valid_o(fed_valid),
      .piece_ready_i(fed_ready),
      .piece_o      (fed.data),
      .piece_count_o(fed.count),
      .piece_last_o (fed.last)
  );

  aesha3_skid #(
      .entry_t(piece_t)
  ) u_pieces (
      .clk_i,
      .wipe_i     (wipe_i.active),
      .in_valid_i (fed_valid),
      .in_ready_o (fed_ready),
      .in_i       (fed),
      .out_valid_o(piece_valid),
      .out_ready_i(piece_ready),
      .out_o      (piece)
  );

  aesha3_byte_packer #(
      .BYTES(BYTES)
  ) u_packer (
      .clk_i,
      .clear_i    (wipe_i.active),
      .in_valid_i (piece_valid),
      .in_ready_o (piece_ready),
      .in_data_i  (piece.data),
      .in_count_i (piece.count),
      .in_last_i  (piece.last),
      .out_valid_o(whole_valid),
      .out_ready_i(whole_ready),
      .out_data_o (whole.data),
      .out_count_o(whole.count),
      .out_last_o (whole.last)
  );

  // The stager's ready depends on the permutation's.
  aesha3_skid #(
      .entry_t(piece_t)
  ) u_words (
      .clk_i,
      .wipe_i     (wipe_i.active),
      .in_valid_i (whole_valid),
      .in_ready_o (whole_ready),
      .in_i       (whole),
      .out_valid_o(word_valid),
      .out_ready_i(word_ready),
      .out_o      (word)
  );

  aesha3_sponge_stager #(
      .LANE_BITS(LANE_BITS),
      .BYTES    (BYTES),
      .SLOTS    (SLOTS)
  ) u_stager (
      .clk_i,
      .wipe_i,
      .job_valid_i (job_valid),
      .job_ready_o (job_ready),
      .job_i       (job),
      .word_valid_i(word_valid),
      .word_ready_o(word_ready),
      .word_i      (word.data),
      .word_count_i(word.count),
      .word_last_i (word.last),
      .block_valid_o(keccak_o.valid),
      .block_ready_i(keccak_i.ready),
      .block_o,
      .command_o   (keccak_o.command),
      .read_out_o  (keccak_o.tag)
  );

  aesha3_sponge_reader #(
      .LANE_BITS(LANE_BITS),
      .BYTES    (BYTES)
  ) u_reader (
      .clk_i,
      .wipe_i       (wipe_i.active),
      .state_soon_i (keccak_i.result_soon),
      .state_valid_i(keccak_i.result_valid),
      .state_ready_o(keccak_o.result_ready),
      .state_i,
      .read_out_i   (keccak_i.tag),
      .out_room_i,
      .out_valid_o,
      .out_o,
      .out_loops_o
  );

  logic unused_forecast;
  assign unused_forecast = ^keccak_i.forecast;

endmodule
