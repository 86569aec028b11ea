// The forward AES S-box in logic: four LUTs and their wide multiplexers for each bit.

(* keep_hierarchy = "yes" *)
module aesha3_sbox
  import aesha3_aes_pkg::*;
(
    input  logic [7:0] byte_i,
    output logic [7:0] byte_o
);

  logic [7:0] entries[256];

  initial for (int i = 0; i < 256; i++) entries[i] = I_TABLE[i][7:0];

  assign byte_o = entries[byte_i];

endmodule
