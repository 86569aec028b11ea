// The block engine's own assertions, with one lane behind the issue stage. Words of any kind may come to that stage,
// but a key's size is one of the three.

module asserts_aes_proof
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
#(
    parameter int FAST_KEYS = 0
) (
    input logic   clk_i, reset_i, in_valid_i, finish_ready_i, chains_back_i,
    input issue_t in_i
);

  logic working;
  wipe_t wipe_i;
  aes_request_t request;
  aes_response_t response;

  long_wipe u_wipe (.clk_i, .reset_i, .wipe_o(wipe_i), .working_o(working));

  aesha3_cipher_issue u_issue (
      .*, .in_ready_o(), .finish_valid_o(), .finish_o(), .finished_i('0),
      .aes_o(request), .aes_i(response), .result_valid_o(), .result_o()
  );
  aesha3_aes #(1, FAST_KEYS != 0) u_aes (
      .*, .aes_i(request), .aes_o(response), .mixing_o(), .p_o(), .q_o(), .sums_i('{default: '0})
  );

  always_comb assume (!(in_valid_i && in_i.is_key) || in_i.key_size != aesha3_job_pkg::KEY_SIZE_REUSE);

  always_comb if (working) begin
    expands_behind_a_block: cover (response.round_key.valid && response.result_valid);
  end

  // One lane that lends its tables has no room for a block until the key is done.
  if (FAST_KEYS != 0) begin : g_early
    always_comb if (working) starts_before_the_last_key: cover (request.block_valid && response.block_ready && !response.keyed);
  end

  // Lemmas about the inside, proved with the rest. They make the assertions inductive.
  aesha3_aes_pkg::token_t looking_up, mixing;
  logic [4:0] pair;
  logic [3:0] rounds;
  logic [1:0] group_end;
  logic loading, expanding, doubles, behind;

  assign looking_up = u_aes.g_ring[0].g_lane[0].u_lane.token_q;
  assign mixing = u_aes.g_ring[0].returning;
  assign rounds = u_aes.rounds_q;
  assign {loading, expanding} = {u_aes.u_key_scheduler.loading_q, u_aes.u_key_scheduler.expanding_q};
  assign {doubles, group_end} = {u_aes.u_key_scheduler.doubles_q, u_aes.u_key_scheduler.group_end_q};
  assign pair = u_aes.u_key_scheduler.pair_q | 5'(doubles);
  assign behind = u_aes.busy && pair[4:1] <= u_aes.u_key_scheduler.ahead_round;

  function automatic logic ends_in_time(aesha3_aes_pkg::token_t token, int cycles_in_last_round);
    return !token.valid || token.round inside {[1 : rounds]} && token.last == (token.round == rounds) &&
        u_aes.life_q >= 2 * (rounds - token.round) + cycles_in_last_round;
  endfunction

  always_comb if (working) begin
    lemma_sizes: assert (rounds inside {10, 12, 14} && group_end != 0);
    lemma_life: assert (ends_in_time(looking_up, 2) && ends_in_time(mixing, 3) && u_aes.life_q >= u_aes.done);
    lemma_lent: assert (!u_aes.lending || u_aes.pending_q || !(looking_up.valid || response.block_ready));
    lemma_pending: assert (32'(behind) + u_aes.ahead + u_aes.ahead_q <= u_aes.pending_q);
    lemma_held_back: assert (!(u_aes.pending_q && response.block_ready));
    lemma_phase: assert (32'(loading) + expanding == u_aes.busy);
    lemma_doubles: assert (doubles == (expanding && u_aes.u_key_scheduler.will_double));
    lemma_loading: assert (expanding || pair == u_aes.u_key_scheduler.place_q && pair <= (loading ? group_end : 0));
    lemma_end: assert (pair <= {u_aes.next_rounds, 1'b1} &&
                       u_aes.u_key_scheduler.at_end_q == (pair == {u_aes.next_rounds, 1'b1}));
  end

endmodule
