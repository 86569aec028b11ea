// The 16-bit carry-less product at the leaves of aesha3_clmul, laid out for six-input LUTs.
// Each of its columns is a sum of up to 16 AND terms. A first LUT sums a group of three; a last LUT
// sums the column's groups, and as many loose terms as it has inputs to spare.

package aesha3_clmul_pkg;

  localparam int LEAF_BITS = 16;
  localparam int GROUPS = 6;
  localparam int LOOSE_TERMS = 3;

  typedef logic [LEAF_BITS-1:0] operand_t;
  typedef logic [2*LEAF_BITS-2:0] columns_t;

  // Which columns have each group, and each loose term.
  typedef struct packed {
    columns_t [GROUPS-1:0]      group;
    columns_t [LOOSE_TERMS-1:0] loose;
  } layout_t;

  function automatic layout_t lay_out();
    for (int column = 0; column < $bits(columns_t); column++) begin
      int terms = column < LEAF_BITS ? column + 1 : $bits(columns_t) - column;
      int groups = (2 * terms - 2) / 5;  // each takes six inputs off the last LUT, and adds one
      for (int i = 0; i < GROUPS; i++) lay_out.group[i][column] = i < groups;
      for (int i = 0; i < LOOSE_TERMS; i++) lay_out.loose[i][column] = i < terms - 3 * groups;
    end
  endfunction

  localparam layout_t LAYOUT = lay_out();

  function automatic columns_t row(operand_t a, operand_t b, int i);
    return (columns_t'(a) & {$bits(columns_t) {b[i%LEAF_BITS]}}) << i;
  endfunction

  // Term `i` of every column that has one. With `a` and `b` swapped, it counts from the other end.
  function automatic columns_t term(operand_t a, operand_t b, int i);
    localparam columns_t LOW = (1 << LEAF_BITS) - 1;
    return i < LEAF_BITS ? row(a, b, i) & LOW | row(a, b, LEAF_BITS - 1 - i) & ~LOW : '0;
  endfunction

endpackage
