// The block engine: AES in both directions on LANES lanes, a round a cycle in each.
//
// A block may start in any cycle with a free place. Results come in order, 2 * rounds + 1 cycles
// later, and cannot be stalled. Blocks use the last key given; a key and a block are never offered
// together. A new key expands into the other bank while the old key's blocks finish, and its own
// blocks start once it is far enough ahead of them. With FAST_KEYS they need not wait for the old
// key's, if they go the same way and have as many rounds.
// During a wipe `key` and `block` must come to zero.
//
// Every key size has an even number of rounds, so an even number of lanes is joined into rings of
// two, with one way in and one way out for each ring.

module aesha3_aes
  import aesha3_pkg::*;
  import aesha3_aes_pkg::*;
#(
    parameter int LANES     = 4,
    parameter bit FAST_KEYS = 1'b0
) (
    input  logic          clk_i,
    input  wipe_t         wipe_i,
    input  aes_request_t  aes_i,
    output aes_response_t aes_o,

    // To the XORs that make `pair_sums`. `p_o` and `q_o` are zero but in a cycle after `mixing_o`.
    output logic          mixing_o,
    output block_t        p_o   [LANES],
    output block_t        q_o   [LANES],
    input  block_t        sums_i[LANES]
);

  localparam int RING_LANES = LANES % 2 == 0 ? 2 : 1;
  localparam int RINGS = LANES / RING_LANES;
  // A single ring is lent for a whole expansion, so its blocks cannot start early.
  localparam bit EAGER = FAST_KEYS || RINGS > 1;

  round_key_t round_key;
  column_t borrowed_word;
  logic wants_table, borrow, early, key_starts, busy, lending, keyed, ahead, next_decrypt;
  logic [3:0] next_rounds;
  logic [RINGS-1:0] free, taken_next, done;
  logic [LANES-1:0] reading;
  block_t results[RINGS];

  block_t result_q;
  logic key_ready, block_ready, result_valid_q;

  assign aes_o = '{
          key_ready: key_ready,
          block_ready: block_ready,
          result_valid: result_valid_q,
          result: result_q,
          round_key: round_key,
          keyed: keyed
      };

  // A key is pending from its start until its blocks may follow.
  block_t first_key_q;
  logic [4:0] life_q, old_life_q;  // cycles until this key's last block is done, and the last key's
  logic [3:0] rounds_q;
  logic decrypt_q, bank_q, pending_q, ahead_q, drained_q, alike_q, block_starts, adopts;

  aesha3_key_scheduler #(
      .FAST (FAST_KEYS),
      .EAGER(EAGER)
  ) u_key_scheduler (
      .clk_i,
      .wipe_i       (wipe_i.active),
      // Its first round key overwrites the last key's after four cycles.
      .may_start_i  (!pending_q && old_life_q < 5'd4),
      .starts_o     (key_starts),
      .key_valid_i  (aes_i.key_valid),
      .key_ready_o  (key_ready),
      .key_i        (aes_i.key),
      .size_i       (aes_i.key_size),
      .decrypt_i    (aes_i.decrypt),
      .table_free_i (free[0]),
      .wants_table_o(wants_table),
      .borrow_o     (borrow),
      .word_o       (borrowed_word),
      .early_o      (early),
      .substituted_i(p_o[0][31:0]),
      .round_key_o  (round_key),
      .busy_o       (busy),
      .keyed_o      (keyed),
      .ahead_o      (ahead),
      .rounds_o     (next_rounds),
      .decrypt_o    (next_decrypt)
  );

  assign lending = !FAST_KEYS && busy;
  assign block_starts = aes_i.block_valid && block_ready;
  assign adopts = ahead_q && (drained_q || alike_q);

  always_ff @(posedge clk_i) begin
    if (round_key.valid && round_key.round == '0 || wipe_i.active) first_key_q <= round_key.key;
    if (adopts || wipe_i.active) begin
      rounds_q  <= next_rounds;
      decrypt_q <= next_decrypt;
      bank_q    <= !bank_q;
    end

    pending_q <= key_starts || pending_q && !adopts;
    ahead_q <= ahead || ahead_q && !adopts;
    life_q <= block_starts ? {rounds_q, 1'b0} : life_q - 5'(life_q != '0);
    old_life_q <= !FAST_KEYS ? '0 : adopts ? life_q : old_life_q - 5'(old_life_q != '0);
    drained_q <= life_q < 5'd2;
    alike_q <= FAST_KEYS && next_rounds == rounds_q && next_decrypt == decrypt_q;

    // No block takes the ring that lends its tables, so nothing holds up a key that has blocks.
    block_ready <= (pending_q ? adopts : !aes_i.key_valid) && (taken_next | RINGS'(lending)) != '1;

    if (wipe_i.active) begin
      {pending_q, ahead_q, life_q, old_life_q} <= '0;
      {bank_q, block_ready} <= '1;
    end
  end

  for (genvar ring = 0; ring < RINGS; ring++) begin : g_ring
    localparam bit LENDS = ring == 0 && !FAST_KEYS;

    token_t returning;
    block_t returning_state, entering;
    logic start, lend;

    assign free[ring] = !returning.valid;
    assign lend = LENDS && lending && free[ring];
    // The highest free ring goes first, which leaves ring 0 to the key scheduler.
    assign start = block_starts && free >> ring == RINGS'(1);

    aesha3_aes_entry #(
        .LENDS(LENDS),
        .EAGER(EAGER)
    ) u_entry (
        .again_i    (returning.valid),
        .state_i    (returning_state),
        .decrypt_i  (decrypt_q),
        .block_i    (aes_i.block),
        .first_key_i(first_key_q),
        .lend_i     (lending && !early),
        .early_i    (early),
        .key_end_i  (aes_i.key_end),
        .word_i     (borrowed_word),
        .shifted_o  (entering)
    );

    for (genvar place = 0; place < RING_LANES; place++) begin : g_lane
      localparam int LANE = ring * RING_LANES + place;

      token_t token_in, token_out;
      block_t shifted, state, result;
      logic goes_on, finished;

      if (place == 0) begin : g_first
        assign token_in = returning.valid ? returning :
            token_t'{valid: start, last: 1'b0, bank: bank_q, round: 4'd1};
        assign shifted  = entering;
      end else begin : g_second
        assign token_in = g_lane[place-1].token_out;
        assign shifted  = shift_rows(g_lane[place-1].state);
      end

      aesha3_aes_lane u_lane (
          .clk_i,
          .wipe_i,
          .round_key_i(round_key),
          .rounds_i   (rounds_q),
          .token_i    (token_in),
          .wanted_i   (LANE == 0 && wants_table),
          .borrow_i   (LANE == 0 && borrow),
          .decrypt_i  (decrypt_q && !(place == 0 && lend)),
          .shifted_i  (shifted),
          .reading_o  (reading[LANE]),
          .p_o        (p_o[LANE]),
          .q_o        (q_o[LANE]),
          .sums_i     (sums_i[LANE]),
          .goes_on_o  (goes_on),
          .token_o    (token_out),
          .state_o    (state),
          .done_o     (finished),
          .result_o   (result)
      );

      if (place == RING_LANES - 1) begin : g_exit
        assign returning = token_out;
        assign returning_state = state;
        assign taken_next[ring] = goes_on;
        assign done[ring] = finished;
        assign results[ring] = result;
      end else begin : g_through
        logic unused_result;
        assign unused_result = ^{goes_on, finished, result};
      end
    end
  end

  // One block starts in a cycle and all take as long, so at most one is done.
  block_t leaving;

  always_comb begin
    leaving = '0;
    for (int ring = 0; ring < RINGS; ring++) leaving |= done[ring] ? results[ring] : '0;
  end

  always_ff @(posedge clk_i) begin
    result_valid_q <= done != '0;
    result_q <= decrypt_q ? mirror_columns(leaving) : leaving;
  end

  assign mixing_o = reading != '0;

`ifndef SYNTHESIS
  aesha3_assert a_blocks_in_the_lanes_are_alike (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i(!adopts || alike_q || free == '1 && done == '0)
  );

  aesha3_assert a_a_key_with_blocks_never_waits_for_its_table (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i(!lending || pending_q || free[0])
  );

  aesha3_assert a_a_key_and_a_block_never_come_together (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i(!(aes_i.key_valid && aes_i.block_valid))
  );

  aesha3_assert a_at_most_one_block_is_done (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i((done & done - 1'b1) == '0)
  );
`endif

endmodule
