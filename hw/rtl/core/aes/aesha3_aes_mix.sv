// The end of an inner round: the second step of MixColumns, and AddRoundKey. One LUT a bit.

(* keep_hierarchy = "yes" *)
module aesha3_aes_mix
  import aesha3_aes_pkg::*;
(
    input  block_t p_i,
    input  block_t q_i,
    input  block_t sums_i,
    input  block_t key_i,
    output block_t state_o
);

  for (genvar c = 0; c < 128; c += 32) begin : g_column
    assign state_o[c+:32] = mix_column(p_i[c+:32], q_i[c+:32], sums_i[c+:32]) ^ key_i[c+:32];
  end

endmodule
