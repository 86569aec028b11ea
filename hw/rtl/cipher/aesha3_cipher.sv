// The AES modes on the block engine: a job's fields in, its result out, a word a cycle at best.
// `job_i` and `part_i` describe the beat on offer. Any number of jobs may be in flight.
//
//   plan -> skid buffer -> issue -> (block engine, or serial AES) -> finisher -> queue
//
// A job with a tap also gives its ciphertext on `text_o`. With BURSTS, the lanes hold Keccak up
// while they work, and each start costs their latency. So once the tap's queue and the finisher's
// are both full, no block starts until the tap's is empty.

module aesha3_cipher
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
#(
    parameter int AES_LANES  = 4,  // with none, the unit is empty
    parameter bit GHASH      = 1'b1,
    parameter bit SERIAL_AES = 1'b1,
    parameter bit BURSTS     = 1'b1
) (
    input  logic          clk_i,
    input  wipe_t         wipe_i,

    input  cipher_job_t   job_i,
    input  parts_t        part_i,
    input  logic [23:0]   words_left_i,  // of the payload, this one included
    input  logic          ends_sector_i,
    input  logic          in_valid_i,
    output logic          in_ready_o,
    input  beat_t         in_i,
    output logic          out_valid_o,
    input  logic          out_ready_i,
    output beat_t         out_o,

    output logic          text_valid_o,
    input  logic          text_ready_i,
    output beat_t         text_o,
    input  logic          text_waiting_i,

    output aes_request_t  aes_o,
    input  aes_response_t aes_i
);

  if (AES_LANES > 0) begin : g_unit
    issue_t planned, issue;
    finish_t finish;
    beat_t finished;
    logic issue_valid, issue_ready, finish_valid, finish_ready, finished_valid, finished_ready;
    word_t result;
    logic result_valid, chains_back, pause_q;

    aesha3_cipher_plan #(
        .SERIAL_AES(SERIAL_AES)
    ) u_plan (
        .clk_i,
        .wipe_i (wipe_i.active),
        .take_i (in_valid_i && in_ready_o),
        .job_i,
        .part_i,
        .words_left_i,
        .ends_sector_i,
        .beat_i (in_i),
        .issue_o(planned)
    );

    aesha3_skid #(
        .entry_t(issue_t)
    ) u_planned (
        .clk_i,
        .wipe_i     (wipe_i.active),
        .in_valid_i,
        .in_ready_o,
        .in_i       (planned),
        .out_valid_o(issue_valid),
        .out_ready_i(issue_ready),
        .out_o      (issue)
    );

    aesha3_cipher_issue #(
        .SERIAL_AES(SERIAL_AES)
    ) u_issue (
        .clk_i,
        .wipe_i,
        .in_valid_i    (issue_valid),
        .in_ready_o    (issue_ready),
        .in_i          (issue),
        .finish_valid_o(finish_valid),
        .finish_ready_i(finish_ready && !pause_q),
        .finish_o      (finish),
        .chains_back_i (chains_back),
        .finished_i    (finished.data),
        .aes_o,
        .aes_i,
        .result_valid_o(result_valid),
        .result_o      (result)
    );

    aesha3_cipher_finisher #(
        .GHASH    (GHASH),
        .FULL_RATE(AES_LANES > 4)
    ) u_finisher (
        .clk_i,
        .wipe_i,
        .in_valid_i    (finish_valid),
        .in_ready_o    (finish_ready),
        .in_i          (finish),
        .result_valid_i(result_valid),
        .result_i      (result),
        .out_valid_o   (finished_valid),
        .out_ready_i   (finished_ready),
        .out_o         (finished),
        .text_valid_o,
        .text_ready_i,
        .text_o,
        .chains_back_o (chains_back)
    );

    // A packet's ciphertext leaves after the last packet's digest, but the hash needs it sooner.
    aesha3_fifo #(
        .entry_t(beat_t)
    ) u_finished (
        .clk_i,
        .wipe_i,
        .in_valid_i(finished_valid),
        .in_ready_o(finished_ready),
        .in_i      (finished),
        .out_valid_o,
        .out_ready_i,
        .out_o,
        .queued_o  (),
        .waiting_o ()
    );

    always_ff @(posedge clk_i) begin
      if (BURSTS && !finish_ready && !text_ready_i) pause_q <= 1'b1;
      if (!BURSTS || !text_waiting_i || wipe_i.active) pause_q <= 1'b0;
    end
  end else begin : g_empty
    logic unused;

    assign unused = ^{
      clk_i, wipe_i, job_i, part_i, words_left_i, ends_sector_i, in_valid_i, in_i, out_ready_i,
      text_ready_i, text_waiting_i, aes_i
    };
    assign {in_ready_o, out_valid_o, out_o, text_valid_o, text_o, aes_o} = '0;
  end

endmodule
