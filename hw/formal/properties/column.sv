// Given the I-Table's entries for any S-box values, the unified XOR section and the mixer make
// MixColumns or InvMixColumns of them and add the round key, with the Keccak side at zero.

module column_proof
  import fips197::*;
(
    input logic          decrypt_i,
    input column_t [3:0] substituted_i, key_i
);

  column_t [3:0] p, q, state;
  logic [127:0] sums[1];

  aesha3_unified_xor #(.AES_LANES(1)) u_xor (
      .parity_i('{default: '0}), .effect_o(), .p_i('{p}), .q_i('{q}), .sums_o(sums)
  );
  aesha3_aes_mix u_mix (.p_i(p), .q_i(q), .sums_i(sums[0]), .key_i, .state_o(state));

  for (genvar c = 0; c < 4; c++) begin : g_column
    for (genvar r = 0; r < 4; r++) begin : g_row
      assign {q[c][r], p[c][r]} = entry(substituted_i[c][r], decrypt_i);
    end

    always_comb equal: assert (state[c] == (mix(substituted_i[c], decrypt_i) ^ key_i[c]));
  end

  // The first column of round 1 in Appendix B, each way.
  always_comb if (key_i == 0) begin
    forwards: cover (!decrypt_i && substituted_i[0] == 32'h305dbfd4 && state[0] == 32'he5816604);
    backwards: cover (decrypt_i && substituted_i[0] == 32'he5816604 && state[0] == 32'h305dbfd4);
  end

endmodule
