// The hash engine for Keccak: bytes in, bytes out. It owns padding, squeezing and the context.
//
//   feeder -> byte packer -> stager -> (permutation) -> reader
//
// A job is offered first and its fields after. The next job is taken once this one's last block is
// in the permutation, so it is staged during that block's rounds. A message left open stays where
// it is, in the packer, the stager and the permutation; together they are slot 0.

module aesha3_sponge_engine
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
(
    input  logic        clk_i,
    input  wipe_t       wipe_i,

    input  logic        job_valid_i,
    output logic        job_ready_o,
    input  header_t     job_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  beat_t       in_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output beat_t       out_o,

    output logic        block_valid_o,
    input  logic        block_ready_i,
    output logic [63:0] block_o[25],
    output command_t    command_o,
    output read_out_t   tag_o,
    input  logic        state_valid_i,
    output logic        state_ready_o,
    input  logic [63:0] state_i[25],
    input  read_out_t   tag_i
);

  logic start, feeder_idle, stager_idle;
  logic piece_valid, piece_ready, piece_last, lane_valid, lane_ready, lane_last;
  logic [63:0] piece, lane;
  logic [3:0] piece_count;

  // A packer with bytes still to send always has a lane on offer.
  assign job_ready_o = feeder_idle && !lane_valid && stager_idle;
  assign start = job_valid_i && job_ready_o;

  aesha3_sponge_feeder u_feeder (
      .clk_i,
      .wipe_i,
      .start_i      (start),
      .job_i,
      .idle_o       (feeder_idle),
      .in_valid_i,
      .in_ready_o,
      .in_i,
      .piece_valid_o(piece_valid),
      .piece_ready_i(piece_ready),
      .piece_o      (piece),
      .piece_count_o(piece_count),
      .piece_last_o (piece_last)
  );

  aesha3_byte_packer u_packer (
      .clk_i,
      .clear_i    (start && job_i.start != START_SLOT || wipe_i.active),
      .in_valid_i (piece_valid),
      .in_ready_o (piece_ready),
      .in_data_i  (piece),
      .in_count_i (piece_count),
      .in_last_i  (piece_last),
      .out_valid_o(lane_valid),
      .out_ready_i(lane_ready),
      .out_data_o (lane),
      .out_last_o (lane_last)
  );

  aesha3_sponge_stager u_stager (
      .clk_i,
      .wipe_i      (wipe_i.active),
      .start_i     (start),
      .job_i,
      .idle_o      (stager_idle),
      .lane_valid_i(lane_valid),
      .lane_ready_o(lane_ready),
      .lane_i      (lane),
      .lane_last_i (lane_last),
      .block_valid_o,
      .block_ready_i,
      .block_o,
      .command_o,
      .read_out_o  (tag_o)
  );

  aesha3_sponge_reader u_reader (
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
