// The first step of MixBytes on one column, or of MixColumns on the two woven into it: the sums of
// the rows that are multiplied by 1, by 2 and by 4. One LUT a bit for each.
//
//   rows ahead    0  1  2  3  4  5  6  7
//   Grøstl        2  2  3  4  5  3  5  7
//   AES           2  .  3  .  1  .  1  .

(* keep_hierarchy = "yes" *)
module aesha3_groestl_terms (
    input  logic        hashing_i,
    input  logic [63:0] column_i,
    output logic [63:0] ones_o,
    output logic [63:0] twos_o,
    output logic [63:0] fours_o
);

  logic [63:0] ahead[8];

  for (genvar rows = 0; rows < 8; rows++) begin : g_ahead
    assign ahead[rows] = column_i >> 8 * rows | column_i << 64 - 8 * rows;
  end

  assign ones_o  = ahead[2] ^ ahead[4] ^ ahead[6] ^ (hashing_i ? ahead[5] ^ ahead[7] : '0);
  assign twos_o  = ahead[0] ^ ahead[2] ^ (hashing_i ? ahead[1] ^ ahead[5] ^ ahead[7] : '0);
  assign fours_o = hashing_i ? ahead[3] ^ ahead[4] ^ ahead[6] ^ ahead[7] : '0;

endmodule
