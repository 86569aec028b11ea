// Expands a 128-, 192- or 256-bit key, two words a step, and borrows an I-Table for SubWord.
// With the table free, AES-128 takes three cycles a round key.
//
// The key comes 64 bits at a time; `size_i` and `decrypt_i` hold until its last part is taken.
// Round keys go out numbered in the order of use, each key into the other bank. For decryption
// they are those of the equivalent inverse cipher (FIPS 197, 5.3.5), with their columns mirrored.

module aesha3_key_scheduler
  import aesha3_job_pkg::*;
  import aesha3_aes_pkg::*;
(
    input  logic        clk_i,
    input  logic        wipe_i,

    input  logic        key_valid_i,
    output logic        key_ready_o,
    input  logic [63:0] key_i,
    input  key_size_e   size_i,
    input  logic        decrypt_i,

    input  logic        table_free_i,
    output logic        wants_table_o,
    output logic        borrow_o,
    output column_t     word_o,
    input  column_t     substituted_i,  // two cycles after `borrow_o`

    output round_key_t  round_key_o,
    output logic        busy_o,         // from the key's first part to its last round key
    output logic        done_o,         // the last cycle of `busy_o`
    output logic [ 3:0] rounds_o,
    output logic        decrypt_o
);

  // A group is as long as the key: 2, 3 or 4 steps.
  logic [63:0] history_q[4];
  logic [1:0] group_end_q, place_q;
  logic [4:0] step_q;
  logic [7:0] round_constant_q;
  logic loading_q, expanding_q;
  logic [1:0] borrowed_q;

  logic step, ends_group, ends_key;
  logic [63:0] group_ago, words;
  column_t previous;

  assign rounds_o = 4'd8 + {1'b0, group_end_q, 1'b0};
  assign ends_group = busy_o && place_q == group_end_q;
  assign ends_key = step_q == {rounds_o, 1'b1};

  assign key_ready_o = (loading_q || !busy_o) && (table_free_i || !wants_table_o);
  assign step = expanding_q ? !borrowed_q[0] && (table_free_i || !wants_table_o)
                            : key_valid_i && key_ready_o;
  assign borrow_o = step && wants_table_o;

  always_comb begin
    if (!expanding_q) group_ago = key_i;
    else if (group_end_q == 2'd1) group_ago = history_q[1];
    else if (group_end_q == 2'd2) group_ago = history_q[2];
    else group_ago = history_q[3];

    if (!expanding_q) previous = '0;
    else if (!borrowed_q[1]) previous = history_q[0][63:32];
    else if (place_q[1]) previous = substituted_i;
    else previous = rotate_rows(substituted_i, 1) ^ {24'b0, round_constant_q};

    words[31:0]  = group_ago[31:0] ^ previous;
    words[63:32] = group_ago[63:32] ^ (expanding_q ? words[31:0] : '0);
  end

  assign word_o = words[63:32];

  // SubWord comes before each group, and for AES-256 also in the middle of each but the first.
  logic next_ends_group, next_ends_half, next_ends_key;
  assign next_ends_group = place_q + 2'd1 == (busy_o ? group_end_q : 2'(size_i));
  assign next_ends_half = expanding_q && group_end_q == 2'd3 && place_q == 2'd0;
  assign next_ends_key = step_q == {rounds_o, 1'b0};

  always_ff @(posedge clk_i) begin
    borrowed_q <= {borrowed_q[0], borrow_o};

    if (step || wipe_i) begin
      history_q[0] <= words;
      for (int i = 1; i < 4; i++) history_q[i] <= history_q[i-1];
    end

    if (step) begin
      step_q <= step_q + 1'b1;
      place_q <= ends_group ? '0 : place_q + 1'b1;
      wants_table_o <= (next_ends_group || next_ends_half) && !next_ends_key;
      if (!busy_o) begin
        busy_o <= 1'b1;
        loading_q <= 1'b1;
        group_end_q <= 2'(size_i);
        decrypt_o <= decrypt_i;
      end
      if (ends_group) begin
        loading_q <= 1'b0;
        expanding_q <= 1'b1;
        round_constant_q <= loading_q ? 8'h01 : double_byte(round_constant_q);
      end
      if (ends_key) begin
        expanding_q <= 1'b0;
        wants_table_o <= 1'b0;
        step_q <= '0;
        place_q <= '0;
      end
    end
    if (done_o) busy_o <= 1'b0;

    if (wipe_i) begin
      busy_o <= 1'b0;
      loading_q <= 1'b0;
      expanding_q <= 1'b0;
      wants_table_o <= 1'b0;
      step_q <= '0;
      place_q <= '0;
      group_end_q <= 2'd1;
      decrypt_o <= 1'b0;
    end
  end

  // A cycle behind the steps, pairs of words are gathered into round keys.
  logic gather_q, gather_upper_q, gather_last_q, invert_q;
  logic [3:0] gather_round_q;
  column_t even, odd;

  assign even = invert_q ? inverse_mix_column(history_q[0][31:0]) : history_q[0][31:0];
  assign odd  = invert_q ? inverse_mix_column(history_q[0][63:32]) : history_q[0][63:32];

  always_ff @(posedge clk_i) begin
    gather_q <= step;
    gather_upper_q <= step_q[0];
    gather_last_q <= ends_key;
    gather_round_q <= step_q[4:1];
    invert_q <= decrypt_o && step_q[4:1] != '0 && step_q[4:1] != rounds_o;

    if (gather_q && !gather_upper_q || wipe_i) round_key_o.key[31:0] <= even;
    if (gather_q && gather_upper_q || wipe_i) round_key_o.key[95:64] <= even;
    if (gather_q && gather_upper_q == decrypt_o || wipe_i) round_key_o.key[63:32] <= odd;
    if (gather_q && gather_upper_q != decrypt_o || wipe_i) round_key_o.key[127:96] <= odd;
    round_key_o.valid <= gather_q && gather_upper_q;
    round_key_o.round <= decrypt_o ? rounds_o - gather_round_q : gather_round_q;
    done_o <= gather_q && gather_last_q;
    if (done_o) round_key_o.bank <= !round_key_o.bank;

    if (wipe_i) round_key_o.bank <= 1'b0;
  end

endmodule
