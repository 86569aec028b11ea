// One AES round in two stages, which are the I-Tables' own registers. It takes a block every cycle
// and never stalls. The first step of MixColumns is outside: `p_o` and `q_o` come back as `sums_i`.
// With `borrow_i` in place of a token, the tables look bytes up and only `p_o` shows the result.

module aesha3_aes_lane
  import aesha3_pkg::*;
  import aesha3_aes_pkg::*;
(
    input  logic       clk_i,
    input  wipe_t      wipe_i,
    input  round_key_t round_key_i,
    input  logic [3:0] rounds_i,

    input  token_t     token_i,
    input  logic       wanted_i,     // `borrow_i` may come; it is too late for the RAM's enable
    input  logic       borrow_i,
    input  logic       decrypt_i,
    input  block_t     shifted_i,    // the state after ShiftRows

    output logic       reading_o,    // `p_o` and `q_o` will not be zero in the next cycle
    output block_t     p_o,
    output block_t     q_o,
    input  block_t     sums_i,

    output logic       goes_on_o,    // `token_o` will be valid in the next cycle
    output token_t     token_o,      // valid if `state_o` needs another round
    output block_t     state_o,
    output logic       done_o,       // `result_o` has had its last round
    output block_t     result_o
);

  token_t token_q;
  block_t stored_key, key_q;

  for (genvar i = 0; i < 128; i += 16) begin : g_table
    aesha3_i_table u_table (
        .clk_i,
        .read_i (token_i.valid || wanted_i || wipe_i.active),
        .decrypt_i,
        .last_i (token_i.last),
        .bytes_i(shifted_i[i+:16]),
        .blank_i(!reading_o),
        .p_o    (p_o[i+:16]),
        .q_o    (q_o[i+:16])
    );
  end

  // Each lane is at its own round, so each has its own copy of the round keys.
  aesha3_ram #(
      .WIDTH(128)
  ) u_round_keys (
      .clk_i,
      .wipe_i,
      .write_i        (round_key_i.valid),
      .write_address_i({round_key_i.bank, round_key_i.round}),
      .write_data_i   (round_key_i.key),
      .read_address_i ({token_q.bank, token_q.round}),
      .read_data_o    (stored_key)
  );

  always_ff @(posedge clk_i) begin
    token_q <= token_i;
    reading_o <= token_i.valid || borrow_i;

    key_q <= stored_key;
    token_o.valid <= goes_on_o;
    token_o.last <= token_q.round + 4'd1 == rounds_i;
    token_o.bank <= token_q.bank;
    token_o.round <= token_q.round + 4'd1;
    done_o <= token_q.valid && token_q.last;

    if (wipe_i.active) begin
      token_q <= '0;
      reading_o <= 1'b0;
    end
  end

  aesha3_aes_mix u_mix (
      .p_i  (p_o),
      .q_i  (q_o),
      .sums_i,
      .key_i(key_q),
      .state_o
  );

  assign goes_on_o = token_q.valid && !token_q.last;
  assign result_o = p_o ^ key_q;

endmodule
