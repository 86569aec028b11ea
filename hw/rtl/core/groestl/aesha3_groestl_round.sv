// One round of P, of Q or of four AES blocks, on the same S-boxes and the same field doublings.
// It takes a state every cycle and never stalls.

(* keep_hierarchy = "yes" *)
module aesha3_groestl_round
  import aesha3_aes_pkg::*;
  import aesha3_groestl_pkg::*;
(
    input  logic       clk_i,
    input  turn_e      turn_i,
    input  logic [3:0] round_i,        // of P or Q
    input  state_t     state_i,

    // A cycle later
    input  block_t     key_i,          // zero for P and Q
    output state_t     substituted_o,

    // Two cycles later
    output state_t     mixed_o
);

  state_t shifted_rows, shifted, substituted, ones, twos, fours;
  block_t woven_key;
  logic hashing_q;

  for (genvar i = 0; i < 512; i += 128) begin : g_block
    assign shifted_rows[i+:128] = weave(shift_rows(unweave(state_i[i+:128])));
  end

  always_comb begin
    case (turn_i)
      TURN_Q:  shifted = add_and_shift(state_i, round_i, 1'b1);
      TURN_P:  shifted = add_and_shift(state_i, round_i, 1'b0);
      default: shifted = shifted_rows;
    endcase
  end

  for (genvar i = 0; i < 512; i += 8) begin : g_byte
    aesha3_sbox u_sbox (
        .byte_i(shifted[i+:8]),
        .byte_o(substituted[i+:8])
    );
  end

  for (genvar i = 0; i < 512; i += 64) begin : g_column
    aesha3_groestl_terms u_terms (
        .hashing_i(hashing_q),
        .column_i (substituted_o[i+:64]),
        .ones_o   (ones[i+:64]),
        .twos_o   (twos[i+:64]),
        .fours_o  (fours[i+:64])
    );
  end

  assign woven_key = weave(key_i);

  always_ff @(posedge clk_i) begin
    hashing_q <= turn_i != TURN_AES;
    substituted_o <= substituted;
    for (int i = 0; i < 512; i += 32) begin
      mixed_o[i+:32] <= ones[i+:32] ^ double_column(twos[i+:32] ^ double_column(fours[i+:32])) ^
          woven_key[i%128+:32];
    end
  end

endmodule
