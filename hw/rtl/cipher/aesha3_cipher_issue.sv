// Gives the block engine its keys and blocks, a word a cycle, and hands each word on to the
// finisher. `chains_back_i` brings a result that a later block is to take in.
//
// With SERIAL_AES some blocks go to aesha3_serial_aes instead. It is the quicker, so they wait until
// the lanes are empty, and the results of both come in order.

module aesha3_cipher_issue
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
#(
    parameter bit SERIAL_AES = 1'b1
) (
    input  logic          clk_i,
    input  wipe_t         wipe_i,

    input  logic          in_valid_i,
    output logic          in_ready_o,
    input  issue_t        in_i,

    output logic          finish_valid_o,  // only with `finish_ready_i`
    input  logic          finish_ready_i,
    output finish_t       finish_o,
    input  logic          chains_back_i,
    input  word_t         finished_i,

    output aes_request_t  aes_o,
    input  aes_response_t aes_i,
    output logic          result_valid_o,
    output word_t         result_o
);

  word_t word, block, chained, addend;
  logic for_lanes_q, for_serial_q, upper_half_q, first_count_q, seeds_q;
  logic key_valid, key_word_ends, block_free, room, take, chained_valid, chain_room, shifted;
  logic serial_ready, serial_running;

  assign word = in_i.finish.beat.data;

  // The last block under the old key goes first.
  assign key_valid = in_valid_i && in_i.is_key && !for_lanes_q && !for_serial_q && !serial_running;
  assign key_word_ends = upper_half_q || in_i.key_size == aesha3_job_pkg::KEY_SIZE_AES192 && in_i.finish.beat.last;

  assign block_free = (!for_lanes_q || aes_i.block_ready) && (!for_serial_q || serial_ready);
  assign room = block_free && finish_ready_i && (!in_i.pops || (in_i.shifts ? shifted : chained_valid));
  assign take = in_valid_i && !in_i.is_key && room;
  assign in_ready_o = in_i.is_key ? aes_i.key_ready && key_word_ends : room;
  assign finish_valid_o = take && !in_i.is_iv;

  always_comb begin
    finish_o = in_i.finish;
    if (in_i.reverses) finish_o.beat.data = aesha3_ghash_pkg::swap_bytes(word);
    if (in_i.swaps) finish_o.beat.data = addend;
  end

  assign aes_o = '{
          key_valid: key_valid,
          key: upper_half_q ? word[127:64] : word[63:0],
          key_end: word[127:96],
          key_size: in_i.key_size,
          decrypt: in_i.decrypt,
          block_valid: for_lanes_q,
          block: block
      };

  aesha3_addend u_addend (
      .clk_i,
      .wipe_i     (wipe_i.active),
      .step_i     (take),
      .op_i       (in_i.addend_op),
      .word_i     (word),
      .queued_i   (chained),
      .shift_i    (in_valid_i && in_i.shifts && chained_valid),
      .last_byte_i(in_i.counter.last_byte),
      .shifted_o  (shifted),
      .addend_o   (addend)
  );

  // Every mode passes its blocks through the counter's register, which saves a multiplexer.
  aesha3_counter_block u_block (
      .clk_i,
      .clear_i  (wipe_i.active),
      .step_i   (take && (in_i.loads || in_i.counts && !first_count_q)),
      .load_i   (in_i.loads),
      .block_i  ((in_i.uses_word ? word : '0) ^ (in_i.uses_addend ? addend : '0) ^ (in_i.links ? chained : '0)),
      .counter_i(in_i.counter),
      .block_o  (block)
  );

  // What the next blocks take in: the IVs and then the results, or the tweaks. A job's last results
  // do not come back, so each job finds this empty.
  aesha3_fifo #(
      .entry_t(word_t)
  ) u_chains (
      .clk_i,
      .wipe_i,
      .in_valid_i (seeds_q || chains_back_i),
      .in_ready_o (chain_room),
      .in_i       (seeds_q ? block : finished_i),
      .out_valid_o(chained_valid),
      .out_ready_i(take && in_i.pops),
      .out_o      (chained),
      .queued_o   (),
      .waiting_o  ()
  );

  always_ff @(posedge clk_i) begin
    if (in_valid_i && aes_i.key_ready) upper_half_q <= !key_word_ends;
    if (take && (in_i.is_iv || in_i.counts)) first_count_q <= in_i.is_iv;
    seeds_q <= take && in_i.seeds;
    for_lanes_q <= take && in_i.finish.has_block && !in_i.serial || for_lanes_q && !aes_i.block_ready;
    for_serial_q <= SERIAL_AES && (take && in_i.finish.has_block && in_i.serial || for_serial_q && !serial_ready);

    if (wipe_i.active) {upper_half_q, for_lanes_q, for_serial_q} <= '0;
  end

  if (SERIAL_AES) begin : g_serial
    word_t result;
    logic [4:0] in_lanes_q;
    logic entered_q, lanes_empty_q, recycles_q, result_valid;

    // An IV stands between the last block for the lanes and the first for this, so there is time.
    always_ff @(posedge clk_i) begin
      entered_q <= for_lanes_q && aes_i.block_ready;
      in_lanes_q <= in_lanes_q + 5'(entered_q) - 5'(aes_i.result_valid);
      lanes_empty_q <= in_lanes_q == '0 && !entered_q;
      if (block_free) recycles_q <= in_i.recycles;
      if (wipe_i.active) in_lanes_q <= '0;
    end

    aesha3_serial_aes u_serial (
        .clk_i,
        .wipe_i,
        .round_key_i   (aes_i.round_key),
        .valid_i       (for_serial_q && lanes_empty_q && aes_i.keyed),
        .ready_o       (serial_ready),
        .recycles_i    (recycles_q),
        .block_i       (block),
        .running_o     (serial_running),
        .result_valid_o(result_valid),
        .result_o      (result)
    );

    assign {result_valid_o, result_o} = {aes_i.result_valid, aes_i.result} | {result_valid, result};

`ifndef SYNTHESIS
    aesha3_assert a_results_come_one_at_a_time (
        .clk_i,
        .wipe_i (wipe_i.active),
        .holds_i(!(result_valid && aes_i.result_valid))
    );
`endif
  end else begin : g_lanes_only
    logic unused;

    assign unused = ^{aes_i.round_key, aes_i.keyed, in_i.recycles};
    assign {serial_ready, serial_running} = '0;
    assign {result_valid_o, result_o} = {aes_i.result_valid, aes_i.result};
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
