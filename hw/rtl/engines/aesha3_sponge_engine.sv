// The hash engine for Keccak: bytes in, bytes out. It owns padding, squeezing and the context.
//
//   feeder -> byte packer -> stager -> (permutation) -> reader
//
// `job_i` describes the beat on offer, and jobs follow each other through with no gap. A message
// left open stays in its slot of the permutation, which must give its results in order.

module aesha3_sponge_engine
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int LANE_BITS = 64,  // or 16
    parameter int BYTES     = 8,   // absorbed in a cycle: a lane, or two of 64 bits
    parameter int SLOTS     = 1
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,

    input  header_t              job_i,
    input  field_e               field_i,
    input  logic                 empty_i,
    input  logic                 in_valid_i,
    output logic                 in_ready_o,
    input  beat_t                in_i,
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output beat_t                out_o,

    output logic                 block_valid_o,
    input  logic                 block_ready_i,
    output logic [LANE_BITS-1:0] block_o[25],
    output command_t             command_o,
    output read_out_t            tag_o,
    input  logic                 state_valid_i,
    output logic                 state_ready_o,
    input  logic [LANE_BITS-1:0] state_i[25],
    input  read_out_t            tag_i
);

  header_t job;
  logic job_valid, job_ready;
  logic piece_valid, piece_ready, piece_last, word_valid, word_ready, word_last;
  logic [8*BYTES-1:0] piece, word;
  logic [$clog2(BYTES):0] piece_count, word_count;

  aesha3_sponge_feeder #(
      .LANE_BITS(LANE_BITS),
      .BYTES    (BYTES),
      .SLOTS    (SLOTS)
  ) u_feeder (
      .clk_i,
      .wipe_i,
      .job_i,
      .field_i,
      .empty_i,
      .in_valid_i,
      .in_ready_o,
      .in_i,
      .job_valid_o  (job_valid),
      .job_ready_i  (job_ready),
      .job_o        (job),
      .piece_valid_o(piece_valid),
      .piece_ready_i(piece_ready),
      .piece_o      (piece),
      .piece_count_o(piece_count),
      .piece_last_o (piece_last)
  );

  aesha3_byte_packer #(
      .BYTES(BYTES)
  ) u_packer (
      .clk_i,
      .clear_i    (wipe_i.active),
      .in_valid_i (piece_valid),
      .in_ready_o (piece_ready),
      .in_data_i  (piece),
      .in_count_i (piece_count),
      .in_last_i  (piece_last),
      .out_valid_o(word_valid),
      .out_ready_i(word_ready),
      .out_data_o (word),
      .out_count_o(word_count),
      .out_last_o (word_last)
  );

  aesha3_sponge_stager #(
      .LANE_BITS(LANE_BITS),
      .BYTES    (BYTES),
      .SLOTS    (SLOTS)
  ) u_stager (
      .clk_i,
      .wipe_i      (wipe_i.active),
      .job_valid_i (job_valid),
      .job_ready_o (job_ready),
      .job_i       (job),
      .word_valid_i(word_valid),
      .word_ready_o(word_ready),
      .word_i      (word),
      .word_count_i(word_count),
      .word_last_i (word_last),
      .block_valid_o,
      .block_ready_i,
      .block_o,
      .command_o,
      .read_out_o  (tag_o)
  );

  aesha3_sponge_reader #(
      .LANE_BITS(LANE_BITS)
  ) u_reader (
      .clk_i,
      .wipe_i    (wipe_i.active),
      .state_valid_i,
      .state_ready_o,
      .state_i,
      .read_out_i(tag_i),
      .out_valid_o,
      .out_ready_i,
      .out_o
  );

endmodule
