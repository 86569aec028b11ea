// The way into a ring of lanes: a block that goes round again, or else a new one with its first
// round key added. One LUT a bit.

(* keep_hierarchy = "yes" *)
module aesha3_aes_entry
  import aesha3_aes_pkg::*;
#(
    parameter bit LENDS = 1'b0,  // the key scheduler's word, or the key's end, may take the place of column 0
    parameter bit EAGER = 1'b0
) (
    input  logic    again_i,
    input  block_t  state_i,
    input  logic    decrypt_i,
    input  block_t  block_i,
    input  block_t  first_key_i,
    input  logic    lend_i,
    input  column_t word_i,
    input  logic    early_i,
    input  column_t key_end_i,
    output block_t  shifted_o
);

  block_t fresh;

  always_comb begin
    fresh = shift_rows((decrypt_i ? mirror_columns(block_i) : block_i) ^ first_key_i);
    if (LENDS && EAGER && early_i) fresh[31:0] = key_end_i;
    if (LENDS && lend_i) fresh[31:0] = word_i;
  end

  assign shifted_o = again_i ? shift_rows(state_i) : fresh;

endmodule
