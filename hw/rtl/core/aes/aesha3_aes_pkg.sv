// The steps of FIPS 197, and the contents of the I-Table.
// A block holds column c in bits [32*c +: 32]; a column holds row r in bits [8*r +: 8].

package aesha3_aes_pkg;

  typedef logic [127:0] block_t;
  typedef logic [31:0] column_t;

  // What a block in the lanes does next.
  typedef struct packed {
    logic       valid;
    logic       last;
    logic       bank;  // of its round keys
    logic [3:0] round;
  } token_t;

  function automatic logic [7:0] double_byte(logic [7:0] value);
    return {value[6:0], 1'b0} ^ (value[7] ? 8'h1b : 8'h00);
  endfunction

  // `double_byte` on four bytes at once. Whole words simulate several times faster.
  function automatic column_t double_column(column_t column);
    column_t carries = column >> 7 & 32'h01010101;
    return column << 1 & 32'hfefefefe ^ carries ^ carries << 1 ^ carries << 3 ^ carries << 4;
  endfunction

  // Row j of the result is row j + rows of the column.
  function automatic column_t rotate_rows(column_t column, int rows);
    return column >> 8 * rows | column << 32 - 8 * rows;
  endfunction

  function automatic block_t shift_rows(block_t block);
    block_t shifted;
    for (int c = 0; c < 4; c++) begin
      shifted[32*c+:32] = block[32*c+:32] & 32'h000000ff | block[32*((c+1)%4)+:32] & 32'h0000ff00 |
          block[32*((c+2)%4)+:32] & 32'h00ff0000 | block[32*((c+3)%4)+:32] & 32'hff000000;
    end
    return shifted;
  endfunction

  // Column c becomes column -c. On a mirrored block ShiftRows acts as its own inverse would, so
  // decryption mirrors at the way in and the way out, and the lanes need no multiplexer.
  function automatic block_t mirror_columns(block_t block);
    return {block[63:32], block[95:64], block[127:96], block[31:0]};
  endfunction

  // MixColumns of y[j] = p[j] ^ q[j+2], in two steps of one LUT a bit. This is the first.
  function automatic column_t pair_sums(column_t p, column_t q);
    column_t y = p ^ rotate_rows(q, 2);
    return y ^ rotate_rows(y, 1);
  endfunction

  function automatic column_t mix_column(column_t p, column_t q, column_t sums);
    return double_column(sums) ^ rotate_rows(sums, 2) ^ rotate_rows(p, 1) ^ rotate_rows(q, 3);
  endfunction

  // InvMixColumns is MixColumns after a multiplication by 4x^2 + 5.
  function automatic column_t inverse_mix_column(column_t column);
    column_t y = column ^ double_column(double_column(column ^ rotate_rows(column, 2)));
    return mix_column(y, '0, pair_sums(y, '0));
  endfunction

  // Entry {decrypt, last, byte} is {q, p}: {4s, 5s} in inner rounds of decryption and {0, s}
  // otherwise, where s is the S-box or the inverse S-box of the byte.
  typedef logic [1023:0][15:0] i_table_t;

  localparam i_table_t I_TABLE = aesha3_tables_pkg::I_TABLE;

endpackage
