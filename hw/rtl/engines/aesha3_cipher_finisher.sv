// The cipher engine's second half: carries out its notes in order, a note a cycle, each with its
// block's result if it has one. GHASH stands here, so that it sees ciphertext in either direction.
//
// In the cycle that a result leaves, a job with a tap also gives its ciphertext on `text_o`, and
// `chains_back_o` says that CBC needs it again. Neither ready may wait for its valid.

module aesha3_cipher_finisher
  import aesha3_pkg::*;
#(
    parameter bit GHASH = 1'b1,
    parameter bit FULL_RATE = 1'b1
) (
    input  logic  clk_i,
    input  wipe_t wipe_i,

    input  logic  note_valid_i,
    output logic  note_ready_o,
    input  note_t note_i,
    input  logic  result_valid_i,
    input  word_t result_i,

    output logic  out_valid_o,
    input  logic  out_ready_i,
    output beat_t out_o,
    output logic  text_valid_o,
    input  logic  text_ready_i,
    output beat_t text_o,
    output logic  chains_back_o
);

  note_t note;
  word_t result, digest;
  logic note_valid, result_valid, ghash_ready, digest_valid, possible, done;

  // The lanes cannot stall. Each block in them holds a place in the first queue, and the second is
  // as deep, so it always has room.
  aesha3_fifo #(
      .WIDTH($bits(note_t))
  ) u_notes (
      .clk_i,
      .wipe_i,
      .in_valid_i (note_valid_i),
      .in_ready_o (note_ready_o),
      .in_data_i  (note_i),
      .out_valid_o(note_valid),
      .out_ready_i(done),
      .out_data_o (note),
      .queued_o   ()
  );

  aesha3_fifo #(
      .WIDTH($bits(word_t))
  ) u_results (
      .clk_i,
      .wipe_i,
      .in_valid_i (result_valid_i),
      .in_ready_o (),
      .in_data_i  (result_i),
      .out_valid_o(result_valid),
      .out_ready_i(done && note.has_block),
      .out_data_o (result),
      .queued_o   ()
  );

  assign possible = note_valid && (result_valid || !note.has_block) &&
      (text_ready_i || !note.taps) && (ghash_ready || !note.hashes) &&
      (digest_valid || !note.adds_digest);
  assign done = possible && (out_ready_i || !note.gives);

  assign out_valid_o = possible && note.gives;
  assign text_valid_o = done && note.taps;
  assign chains_back_o = done && note.chains_back;

  always_comb begin
    out_o = note.beat;
    out_o.data = (note.has_block ? result : '0) ^
        (note.adds_digest ? digest : note.adds_word ? note.beat.data : '0);
  end

  assign text_o = note.text_is_word ? note.beat : out_o;

  if (GHASH) begin : g_ghash
    aesha3_ghash #(
        .FULL_RATE(FULL_RATE)
    ) u_ghash (
        .clk_i,
        .wipe_i        (wipe_i.active),
        .in_valid_i    (done && note.hashes),
        .in_ready_o    (ghash_ready),
        .op_i          (note.op),
        .in_i          (text_o),
        .digest_valid_o(digest_valid),
        .digest_ready_i(done && note.adds_digest),
        .digest_o      (digest)
    );
  end else begin : g_no_ghash
    logic unused_op;

    assign unused_op = ^note.op;
    assign {ghash_ready, digest_valid} = '1;
    assign digest = '0;
  end

endmodule
