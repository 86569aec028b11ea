// AES encryption of one block at a time, at a round a cycle, for modes that feed each result back.
//
// A block that `recycles_i` has the last result added to it, and is taken together with that
// result's last round, so AES-128 takes ten cycles a block. An offer must hold until it is taken,
// which is in its second cycle at the earliest. The result comes `rounds + 1` cycles after that,
// cannot be stalled, and is zero unless valid. No round key may come while it is `running_o`.

(* keep_hierarchy = "yes" *)
module aesha3_serial_aes
  import aesha3_pkg::*;
  import aesha3_aes_pkg::*;
(
    input  logic       clk_i,
    input  wipe_t      wipe_i,
    input  round_key_t round_key_i,

    input  logic       valid_i,
    output logic       ready_o,
    input  logic       recycles_i,
    input  word_t      block_i,

    output logic       running_o,
    output logic       result_valid_o,
    output word_t      result_o
);

  block_t state_q, first_key_q, key_q, stored_key, substituted, shifted, sums, mixed, kept;
  logic [3:0] rounds_q, next_round_q;
  logic next_to_last_q, last_q, recycles_q, running_d, unused_bank;

  aesha3_ram #(
      .WIDTH       (128),
      .ADDRESS_BITS(4)
  ) u_round_keys (
      .clk_i,
      .wipe_i,
      .write_i        (round_key_i.valid),
      .write_address_i(round_key_i.round),
      .write_data_i   (round_key_i.key),
      .read_address_i (next_round_q),
      .read_data_o    (stored_key)
  );

  for (genvar i = 0; i < 128; i += 8) begin : g_byte
    aesha3_sbox u_sbox (.byte_i(state_q[i+:8]), .byte_o(substituted[i+:8]));
  end

  for (genvar c = 0; c < 128; c += 32) begin : g_column
    assign sums[c+:32]  = pair_sums(shifted[c+:32], '0);
    assign mixed[c+:32] = mix_column(shifted[c+:32], '0, sums[c+:32]);
  end

  assign shifted = shift_rows(substituted);
  assign kept = last_q ? shifted : running_o ? mixed : recycles_q ? state_q : '0;
  assign running_d = ready_o || running_o && !last_q;
  assign unused_bank = round_key_i.bank;

  always_ff @(posedge clk_i) begin
    if (round_key_i.valid) rounds_q <= round_key_i.round;
    if (round_key_i.valid && round_key_i.round == '0 || wipe_i.active) first_key_q <= round_key_i.key;

    ready_o <= valid_i && !ready_o && (!running_o || last_q || next_to_last_q && recycles_i);
    recycles_q <= recycles_i;
    running_o <= running_d;
    next_round_q <= running_d && !next_to_last_q ? next_round_q + 1'b1 : 4'd1;
    next_to_last_q <= running_o && next_round_q + 1'b1 == rounds_q;
    last_q <= next_to_last_q;

    // At rest the state is the last result.
    key_q <= running_d ? stored_key : '0;
    if (running_o || ready_o) state_q <= kept ^ key_q ^ (ready_o ? block_i ^ first_key_q : '0);
    result_valid_o <= last_q;
    result_o <= last_q ? shifted ^ key_q : '0;

    if (wipe_i.active) begin
      {ready_o, running_o, next_to_last_q} <= '0;
      state_q <= '0;
    end
  end

endmodule
