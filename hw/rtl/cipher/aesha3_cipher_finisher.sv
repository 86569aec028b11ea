// Finishes words in order, one a cycle, each with its block's result if it has one. GHASH stands
// here, so that it sees ciphertext in either direction.
//
// In the cycle that a result leaves, a job with a tap also gives its ciphertext on `text_o`, and
// `chains_back_o` says that a later block takes it in. Both readies must come from registers.

module aesha3_cipher_finisher
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
#(
    parameter bit GHASH = 1'b1,
    parameter bit FULL_RATE = 1'b1
) (
    input  logic    clk_i,
    input  wipe_t   wipe_i,

    input  logic    in_valid_i,
    output logic    in_ready_o,
    input  finish_t in_i,
    input  logic    result_valid_i,
    input  word_t   result_i,

    output logic    out_valid_o,
    input  logic    out_ready_i,
    output beat_t   out_o,
    output logic    text_valid_o,
    input  logic    text_ready_i,
    output beat_t   text_o,
    output logic    chains_back_o
);

  finish_t oldest;
  word_t result, digest;
  logic oldest_valid, result_valid, result_room, ghash_ready, digest_valid, possible, done;

  // The lanes cannot stall. Each block in them holds a place in the first queue, and the second is
  // as deep, so it always has room.
  aesha3_fifo #(
      .entry_t(finish_t)
  ) u_words (
      .clk_i,
      .wipe_i,
      .in_valid_i,
      .in_ready_o,
      .in_i,
      .out_valid_o(oldest_valid),
      .out_ready_i(done),
      .out_o      (oldest),
      .queued_o   (),
      .waiting_o  ()
  );

  aesha3_fifo #(
      .entry_t(word_t)
  ) u_results (
      .clk_i,
      .wipe_i,
      .in_valid_i (result_valid_i),
      .in_ready_o (result_room),
      .in_i       (result_i),
      .out_valid_o(result_valid),
      .out_ready_i(done && oldest.has_block),
      .out_o      (result),
      .queued_o   (),
      .waiting_o  ()
  );

  assign possible = oldest_valid && (result_valid || !oldest.has_block) &&
      (text_ready_i || !oldest.taps) && (ghash_ready || !oldest.hashes) &&
      (digest_valid || !oldest.adds_digest);
  assign done = possible && (out_ready_i || !oldest.gives);

  assign out_valid_o = possible && oldest.gives;
  assign text_valid_o = done && oldest.taps;
  assign chains_back_o = done && oldest.chains_back;

  always_comb begin
    out_o = oldest.beat;
    out_o.data = (oldest.has_block ? result : '0) ^
        (oldest.adds_digest ? digest : oldest.adds_word ? oldest.beat.data : '0);
  end

  assign text_o = oldest.text_is_word ? oldest.beat : out_o;

  if (GHASH) begin : g_ghash
    aesha3_ghash #(
        .FULL_RATE(FULL_RATE)
    ) u_ghash (
        .clk_i,
        .wipe_i        (wipe_i.active),
        .in_valid_i    (done && oldest.hashes),
        .in_ready_o    (ghash_ready),
        .op_i          (oldest.op),
        .in_i          (text_o),
        .digest_valid_o(digest_valid),
        .digest_ready_i(done && oldest.adds_digest),
        .digest_o      (digest)
    );
  end else begin : g_no_ghash
    logic unused_op;

    assign unused_op = ^oldest.op;
    assign {ghash_ready, digest_valid} = '1;
    assign digest = '0;
  end

  logic unused_room;
  assign unused_room = result_room;

`ifndef SYNTHESIS
  aesha3_assert a_results_have_room (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i(!result_valid_i || result_room)
  );
`endif

endmodule
