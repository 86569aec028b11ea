// Gives the block engine its keys and blocks, a word a cycle, and hands each word on to the
// finisher. `chains_back_i` brings a result that a later block is to take in.

module aesha3_cipher_issue
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
(
    input  logic         clk_i,
    input  wipe_t        wipe_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  issue_t       in_i,

    output logic         finish_valid_o,  // only with `finish_ready_i`
    input  logic         finish_ready_i,
    output finish_t      finish_o,
    input  logic         chains_back_i,
    input  word_t        finished_i,

    output aes_request_t aes_o,
    input  logic         key_ready_i,
    input  logic         block_ready_i
);

  word_t word, block, chained;
  logic block_valid_q, upper_half_q, first_count_q, seeds_q;
  logic key_valid, key_word_ends, room, take, chained_valid, chain_room;

  assign word = in_i.finish.beat.data;

  // The last block under the old key goes first.
  assign key_valid = in_valid_i && in_i.is_key && !block_valid_q;
  assign key_word_ends = upper_half_q || in_i.key_size == aesha3_job_pkg::KEY_SIZE_AES192 && in_i.finish.beat.last;

  assign room = (!block_valid_q || block_ready_i) && finish_ready_i && (chained_valid || !in_i.links);
  assign take = in_valid_i && !in_i.is_key && room;
  assign in_ready_o = in_i.is_key ? key_ready_i && !block_valid_q && key_word_ends : room;
  assign finish_valid_o = take && !in_i.is_iv;

  always_comb begin
    finish_o = in_i.finish;
    // The register still holds the block before: the last ciphertext, or the IV.
    if (in_i.swaps) finish_o.beat.data = block;
  end

  assign aes_o = '{
          key_valid: key_valid,
          key: upper_half_q ? word[127:64] : word[63:0],
          key_size: in_i.key_size,
          decrypt: in_i.decrypt,
          block_valid: block_valid_q,
          block: block
      };

  // Every mode passes its blocks through the counter's register, which saves a multiplexer.
  aesha3_counter_block u_block (
      .clk_i,
      .clear_i  (take && in_i.clears || wipe_i.active),
      .step_i   (take && (in_i.loads || in_i.counts && !first_count_q)),
      .load_i   (in_i.loads),
      .block_i  (word ^ (in_i.links ? chained : '0)),
      .counter_i(in_i.counter),
      .block_o  (block)
  );

  // What the next blocks take in: the IVs, and then the results. A job's last results do not come
  // back, so each job finds this empty.
  aesha3_fifo #(
      .entry_t(word_t)
  ) u_chains (
      .clk_i,
      .wipe_i,
      .in_valid_i (seeds_q || chains_back_i),
      .in_ready_o (chain_room),
      .in_i       (seeds_q ? block : finished_i),
      .out_valid_o(chained_valid),
      .out_ready_i(take && in_i.links),
      .out_o      (chained),
      .queued_o   (),
      .waiting_o  ()
  );

  always_ff @(posedge clk_i) begin
    if (key_valid && key_ready_i) upper_half_q <= !key_word_ends;
    if (take && (in_i.is_iv || in_i.counts)) first_count_q <= in_i.is_iv;
    seeds_q <= take && in_i.seeds;
    block_valid_q <= take && in_i.finish.has_block || block_valid_q && !block_ready_i;

    if (wipe_i.active) begin
      upper_half_q  <= 1'b0;
      block_valid_q <= 1'b0;
    end
  end

  logic unused_room;
  assign unused_room = chain_room;

`ifndef SYNTHESIS
  aesha3_assert a_a_result_that_comes_back_has_the_queue_to_itself (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i(!chains_back_i || chain_room && !seeds_q)
  );
`endif

endmodule
