// Serial AES follows FIPS 197's cipher a round at a time, and keeps the times that its header gives.
// The S-boxes and the RAM of round keys put out anything, so the rules are about what goes into them.

module serial_proof
  import aesha3_pkg::*;
(
    input logic       clk_i, reset_i, valid_i, recycles_i,
    input round_key_t round_key_i,
    input word_t      block_i
);

  wipe_t wipe_i;
  word_t result_o;
  logic working, ready_o, running_o, result_valid_o;

  long_wipe u_wipe (.clk_i, .reset_i, .wipe_o(wipe_i), .working_o(working));
  aesha3_serial_aes u (.*);

  // The cipher, one step ahead of the design. `round_q` is zero at rest.
  word_t first_key_q, fetched_q, state_q, result_q, shifted, mixed, after, last_result;
  logic [3:0] rounds_q, round_q, fetched_round_q;
  logic keyed_q, offered_q, recycled_q, due_q, ends;

  for (genvar c = 0; c < 4; c++) begin : g_column
    for (genvar r = 0; r < 4; r++) assign shifted[32*c+8*r+:8] = u.substituted[32*((c+r)%4)+8*r+:8];
    assign mixed[32*c+:32] = fips197::mix(shifted[32*c+:32], 1'b0);
  end

  assign ends = round_q != 0 && round_q == rounds_q;
  assign after = (ends ? shifted : mixed) ^ fetched_q;
  assign last_result = ends ? after : state_q;

  always_ff @(posedge clk_i) begin
    {fetched_q, fetched_round_q} <= {u.stored_key, u.u_round_keys.read_address_i};
    if (round_key_i.valid) rounds_q <= round_key_i.round;
    if (round_key_i.valid && round_key_i.round == 0) {keyed_q, first_key_q} <= {1'b1, round_key_i.key};

    if (round_q != 0) {round_q, state_q} <= {ends ? 4'd0 : round_q + 4'd1, after};
    if (ready_o) {round_q, state_q} <= {4'd1, block_i ^ first_key_q ^ (recycles_i ? last_result : '0)};
    {due_q, result_q} <= {ends, ends ? after : '0};

    {offered_q, recycled_q} <= {valid_i && !ready_o, recycles_i};
    if (wipe_i.active) {round_q, state_q, keyed_q, offered_q} <= '0;
  end

  always_comb if (working) begin
    assume (!offered_q || valid_i && recycles_i == recycled_q);
    assume (!valid_i || keyed_q && rounds_q inside {10, 12, 14});
    assume (!round_key_i.valid || !valid_i && !running_o);

    takes_an_offer: assert (ready_o == (offered_q && (round_q == 0 || ends && recycles_i)));
    says_when_it_runs: assert (running_o == (round_q != 0));
    own_round_key: assert (round_q == 0 || fetched_round_q == round_q);
    on_time: assert (result_valid_o == due_q);
    state: assert (u.state_q == state_q);
    result: assert (result_o == result_q);

    no_gap: cover (ready_o && ends);
    longest_key: cover (result_valid_o && rounds_q == 14);
  end

  // Lemmas about the inside, proved with the rest. They make the properties inductive.
  always_comb if (working) begin
    lemma_keys: assert (!keyed_q || u.first_key_q == first_key_q && u.rounds_q == rounds_q);
    lemma_running: assert (round_q == 0 || keyed_q && rounds_q inside {10, 12, 14} && round_q <= rounds_q);
    lemma_last: assert (u.last_q == ends && u.next_to_last_q == (round_q != 0 && round_q + 1 == rounds_q));
    lemma_next: assert (u.next_round_q == (ends ? 1 : round_q + 1));
  end

endmodule
