// AES's turn in the shared pipeline: gathers blocks into groups of up to four, gives each round its
// key, and sends a group's results out a block a cycle. It only encrypts.
//
// A group starts once it is full or no block has come for three cycles. A new key waits for the old
// key's blocks to finish. Otherwise the key, block and result ports are as on aesha3_aes.

module aesha3_groestl_aes
  import aesha3_pkg::*;
  import aesha3_aes_pkg::*;
  import aesha3_groestl_pkg::*;
(
    input  logic          clk_i,
    input  wipe_t         wipe_i,
    input  aes_request_t  aes_i,
    output aes_response_t aes_o,

    input  turn_e         turn_i,     // in the pipeline's first stage
    output logic          starts_o,   // in TURN_Q: `group_o` enters in the next cycle
    output logic          running_o,  // in TURN_P: a group enters or goes round again
    output logic          empty_o,    // no block is inside
    output state_t        group_o,
    output block_t        round_key_o,
    input  state_t        substituted_i
);

  logic [2:0] gathered_q, running_q, leaving_q;  // blocks
  logic [2:0] came_q;
  logic [3:0] round_q, rounds;
  logic [1:0] place_q;
  logic keyed, take, ends;

  round_key_t scheduled;
  block_t result_q;
  logic key_ready, block_ready, result_valid_q;

  assign aes_o = '{
          key_ready: key_ready,
          block_ready: block_ready,
          result_valid: result_valid_q,
          result: result_q,
          round_key: scheduled,
          keyed: keyed
      };

  // Keys. The scheduler has S-boxes of its own, so a new key never holds up the hash.

  column_t word, word_q, substituted_word, substituted_word_q;
  block_t first_key_q, last_key_q, stored_key;

  assign empty_o = gathered_q == '0 && running_q == '0 && leaving_q == '0;

  aesha3_key_scheduler #(
      .EAGER(1'b0)
  ) u_key_scheduler (
      .clk_i,
      .wipe_i       (wipe_i.active),
      .may_start_i  (empty_o),
      .starts_o     (),
      .key_valid_i  (aes_i.key_valid),
      .key_ready_o  (key_ready),
      .key_i        (aes_i.key),
      .size_i       (aes_i.key_size),
      .decrypt_i    (1'b0),
      .table_free_i (1'b1),
      .wants_table_o(),
      .borrow_o     (),
      .word_o       (word),
      .early_o      (),
      .substituted_i(substituted_word_q),
      .round_key_o  (scheduled),
      .busy_o       (),
      .keyed_o      (keyed),
      .ahead_o      (),
      .rounds_o     (rounds),
      .decrypt_o    ()
  );

  for (genvar i = 0; i < 32; i += 8) begin : g_byte
    aesha3_sbox u_sbox (
        .byte_i(word_q[i+:8]),
        .byte_o(substituted_word[i+:8])
    );
  end

  aesha3_ram #(
      .WIDTH(128)
  ) u_round_keys (
      .clk_i,
      .wipe_i,
      .write_i        (scheduled.valid),
      .write_address_i({1'b0, scheduled.round}),
      .write_data_i   (scheduled.key),
      .read_address_i ({1'b0, round_q}),
      .read_data_o    (stored_key)
  );

  always_ff @(posedge clk_i) begin
    word_q <= word;
    substituted_word_q <= substituted_word;
    if (scheduled.valid && scheduled.round == '0 || wipe_i.active) first_key_q <= scheduled.key;
    if (scheduled.valid || wipe_i.active) last_key_q <= scheduled.key;
    round_key_o <= turn_i == TURN_AES ? stored_key : '0;
  end

  // Blocks. The first round key is added on the way in, and the last on the way out.

  state_t finished_q;
  block_t arriving, leaving, result;

  assign arriving = weave(aes_i.block ^ first_key_q);
  assign result = unweave(leaving) ^ last_key_q;

  assign ends = turn_i == TURN_Q && running_q != '0 && round_q == rounds;
  assign starts_o = turn_i == TURN_Q && (running_q == '0 || round_q == rounds) &&
      gathered_q != '0 && (gathered_q[2] || came_q == '0);
  assign running_o = running_q != '0;
  assign block_ready = keyed && !gathered_q[2] && !starts_o;
  assign take = aes_i.block_valid && block_ready;

  aesha3_mux4 #(
      .WIDTH(128)
  ) u_leaving (
      .select_i(place_q),
      .a_i     (finished_q[127:0]),
      .b_i     (finished_q[255:128]),
      .c_i     (finished_q[383:256]),
      .d_i     (finished_q[511:384]),
      .chosen_o(leaving)
  );

  always_ff @(posedge clk_i) begin
    came_q <= {came_q[1:0], take};
    if (take) gathered_q <= gathered_q + 1'b1;
    for (int i = 0; i < 4; i++) begin
      if (take && gathered_q[1:0] == 2'(i) || wipe_i.active) group_o[128*i+:128] <= arriving;
    end

    result_valid_q <= leaving_q != '0;
    result_q <= leaving_q != '0 ? result : '0;
    if (leaving_q != '0) begin
      leaving_q <= leaving_q - 1'b1;
      place_q   <= place_q + 1'b1;
    end

    if (turn_i == TURN_Q && running_o) round_q <= round_q + 1'b1;
    if (ends || wipe_i.active) begin
      finished_q <= substituted_i;
      leaving_q <= running_q;
      place_q <= '0;
      running_q <= '0;
    end
    if (starts_o) begin
      running_q <= gathered_q;
      gathered_q <= '0;
      round_q <= 4'd1;
    end

    if (wipe_i.active) begin
      gathered_q <= '0;
      running_q <= '0;
      leaving_q <= '0;
      round_q <= '0;
    end
  end

  logic unused;
  assign unused = ^{aes_i.decrypt, aes_i.key_end};

endmodule
