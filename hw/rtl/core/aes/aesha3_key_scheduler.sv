// Expands a 128-, 192- or 256-bit key, two words a step, and borrows an I-Table for SubWord.
// With the table free, AES-128 takes three cycles a round key, and keys follow each other every 31.
// With FAST it has S-boxes of its own and never waits. To encrypt with 128 or 256 bits it then
// makes four words a step, which is a round key a cycle.
//
// A key starts in a cycle with `key_valid_i` and `may_start_i`, at the earliest in the last step of
// the key before. It is then taken 64 bits at a time, and its offer holds until the last are.
// Round keys go out numbered in the order of use, each key into the other bank. For decryption
// they are those of the equivalent inverse cipher (FIPS 197, 5.3.5), with their columns mirrored.

module aesha3_key_scheduler
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_aes_pkg::*;
#(
    parameter bit FAST  = 1'b0,
    parameter bit EAGER = 1'b1   // without it a key takes a cycle more, and is `ahead_o` only at its end
) (
    input  logic        clk_i,
    input  logic        wipe_i,

    input  logic        may_start_i,
    output logic        starts_o,
    input  logic        key_valid_i,
    output logic        key_ready_o,
    input  logic [63:0] key_i,
    input  key_size_e   size_i,
    input  logic        decrypt_i,

    input  logic        table_free_i,
    output logic        wants_table_o,
    output logic        borrow_o,
    output column_t     word_o,
    output logic        early_o,        // the word to look up is the key's fourth instead
    input  column_t     substituted_i,  // two cycles after `borrow_o`

    output round_key_t  round_key_o,
    output logic        busy_o,         // from the key's start to its last step
    output logic        keyed_o,        // its last round key has gone out
    // Pulses two cycles before a block may start: it takes two cycles a round, and if the table
    // stays free it can no longer overtake its round keys.
    output logic        ahead_o,
    output logic [ 3:0] rounds_o,
    output logic        decrypt_o
);

  // A group is as long as the key: 2, 3 or 4 pairs of words.
  logic [63:0] history_q[4];
  logic [1:0] group_end_q, place_q;
  logic [4:0] pair_q;
  logic [7:0] round_constant_q;
  logic loading_q, expanding_q, doubles_q, at_end_q;
  logic [1:0] borrowed_q;

  logic step, may_step, ends_group, substitutes;
  logic [4:0] next_pair;
  logic [63:0] group_ago, words, more_words;
  column_t substituted, previous;

  assign rounds_o = 4'd8 + {1'b0, group_end_q, 1'b0};
  assign ends_group = (place_q | 2'(doubles_q)) == group_end_q;
  assign next_pair = (pair_q | 5'(doubles_q)) + 1'b1;

  assign may_step = FAST || table_free_i || !wants_table_o;
  assign key_ready_o = loading_q && may_step;
  assign step = may_step && (loading_q ? key_valid_i : expanding_q && !borrowed_q[0]);
  assign borrow_o = step && wants_table_o;
  // The last step neither waits nor borrows.
  assign starts_o = key_valid_i && may_start_i && (!busy_o || at_end_q);

  if (FAST) begin : g_own_sboxes
    logic unused;

    assign unused = ^{substituted_i, borrowed_q};
    assign substitutes = place_q == '0 || place_q == 2'd2 && group_end_q == 2'd3;

    for (genvar i = 0; i < 32; i += 8) begin : g_byte
      aesha3_sbox u_sbox (.byte_i(history_q[0][32+i+:8]), .byte_o(substituted[i+:8]));
    end
  end else begin : g_borrowed
    assign {substitutes, substituted} = {borrowed_q[1], substituted_i};
  end

  always_comb begin
    if (!expanding_q) group_ago = key_i;
    else if (group_end_q == 2'd1) group_ago = history_q[1];
    else if (group_end_q == 2'd2) group_ago = history_q[2];
    else group_ago = history_q[3];

    if (!expanding_q) previous = '0;
    else if (!substitutes) previous = history_q[0][63:32];
    else if (place_q[1]) previous = substituted;
    else previous = rotate_rows(substituted, 1) ^ {24'b0, round_constant_q};

    words[31:0]  = group_ago[31:0] ^ previous;
    words[63:32] = group_ago[63:32] ^ (expanding_q ? words[31:0] : '0);

    more_words = group_end_q[1] ? history_q[2] : history_q[0];
    more_words[31:0] ^= words[63:32];
    more_words[63:32] ^= more_words[31:0];
  end

  assign word_o = words[63:32];

  // SubWord comes before each group, and for AES-256 also in the middle of each but the first.
  // AES-128's first starts early, with its first pair, so that the second fills the wait.
  logic next_ends_group, next_ends_half, next_at_end, will_double;

  assign next_ends_group = place_q + 2'd1 == group_end_q && !early_o;
  assign next_ends_half = expanding_q && group_end_q == 2'd3 && place_q == 2'd0;
  assign next_at_end = (next_pair | 5'(doubles_q)) == {rounds_o, 1'b1};
  assign will_double = FAST && group_end_q[0] && !decrypt_o;

  always_ff @(posedge clk_i) begin
    borrowed_q <= {borrowed_q[0], borrow_o};

    if (step || wipe_i) begin
      history_q[0] <= doubles_q ? more_words : words;
      history_q[1] <= doubles_q ? words : history_q[0];
      for (int i = 2; i < 4; i++) history_q[i] <= doubles_q ? history_q[i-2] : history_q[i-1];
    end

    if (step) begin
      pair_q <= next_pair;
      place_q <= ends_group ? '0 : (place_q | 2'(doubles_q)) + 1'b1;
      early_o <= 1'b0;
      at_end_q <= next_at_end;
      wants_table_o <= !FAST && (next_ends_group || next_ends_half) && !next_at_end && !at_end_q;
      if (ends_group) begin
        {loading_q, expanding_q, doubles_q} <= {2'b01, will_double};
        round_constant_q <= loading_q ? 8'h01 : double_byte(round_constant_q);
      end
    end
    if (at_end_q || wipe_i) {busy_o, expanding_q, doubles_q, at_end_q, pair_q, place_q} <= '0;

    if (starts_o) begin
      {busy_o, loading_q} <= '1;
      {wants_table_o, early_o} <= {2{EAGER && !FAST && size_i == KEY_SIZE_AES128}};
      group_end_q <= 2'(size_i);
      decrypt_o <= decrypt_i;
    end

    if (wipe_i) begin
      {busy_o, loading_q, wants_table_o, early_o, decrypt_o} <= '0;
      group_end_q <= 2'd1;
    end
  end

  // A cycle behind the steps, pairs of words are gathered into round keys.
  logic gather_q, upper_q, whole_q, invert_q, mirror_q, last_q, done_q;
  logic [3:0] round, gather_round_q, ahead_round;
  column_t even, odd;

  assign round = pair_q[4:1];
  assign ahead_round = decrypt_o || !EAGER ? rounds_o : FAST ? 4'd1 : rounds_o - 4'd5;
  assign even = invert_q ? inverse_mix_column(history_q[0][31:0]) : history_q[0][31:0];
  assign odd = invert_q ? inverse_mix_column(history_q[0][63:32]) : history_q[0][63:32];

  always_ff @(posedge clk_i) begin
    {gather_q, upper_q, whole_q} <= {step, pair_q[0] || doubles_q, doubles_q};
    {mirror_q, last_q} <= {decrypt_o, at_end_q};
    gather_round_q <= decrypt_o ? rounds_o - round : round;
    invert_q <= decrypt_o && round != '0 && round != rounds_o;
    ahead_o <= step && (pair_q[0] || doubles_q) && round == ahead_round && !wipe_i;

    if (gather_q && (!upper_q || whole_q) || wipe_i) round_key_o.key[31:0] <= whole_q ? history_q[1][31:0] : even;
    if (gather_q && (upper_q == mirror_q || whole_q) || wipe_i) begin
      round_key_o.key[63:32] <= whole_q ? history_q[1][63:32] : odd;
    end
    if (gather_q && upper_q || wipe_i) round_key_o.key[95:64] <= even;
    if (gather_q && upper_q != mirror_q || wipe_i) round_key_o.key[127:96] <= odd;
    round_key_o.valid <= gather_q && upper_q;
    round_key_o.round <= gather_round_q;

    done_q <= last_q;
    if (done_q) round_key_o.bank <= !round_key_o.bank;
    if (wipe_i) round_key_o.bank <= 1'b0;
    keyed_o <= !starts_o && !busy_o && !last_q;
  end

endmodule
