// The 16-bit carry-less product at the leaves of aesha3_clmul, laid out for six-input LUTs.
// Each of its columns is a sum of up to 16 AND terms. A first LUT sums a group of three; a last LUT
// sums the column's groups, and as many loose terms as it has inputs to spare.

package aesha3_clmul_pkg;

  localparam int LEAF_BITS = 16;
  localparam int COLUMNS = 2 * LEAF_BITS;  // the top one is empty
  localparam int GROUPS = 6;
  localparam int LOOSE_TERMS = 3;

  typedef logic [LEAF_BITS-1:0] operand_t;
  typedef logic [COLUMNS-1:0] columns_t;
  typedef columns_t [GROUPS-1:0] groups_t;

  // Which columns have each group, and each loose term.
  typedef struct packed {
    groups_t                    group;
    columns_t [LOOSE_TERMS-1:0] loose;
  } layout_t;

  localparam layout_t LAYOUT = aesha3_tables_pkg::CLMUL_LAYOUT;

  // `a` times bit `i` of `b`, which is zero outside it.
  function automatic columns_t row(operand_t a, operand_t b, int i);
    return (columns_t'(a) & {COLUMNS{1'(b >> i)}}) << i;
  endfunction

  // Term `i` of every column that has one. With `a` and `b` swapped, it counts from the other end.
  function automatic columns_t term(operand_t a, operand_t b, int i);
    localparam columns_t LOW = (1 << LEAF_BITS) - 1;
    return row(a, b, i) & LOW | row(a, b, LEAF_BITS - 1 - i) & ~LOW;
  endfunction

  function automatic columns_t sum_group(operand_t a, operand_t b, int i);
    return (term(a, b, 3 * i) ^ term(a, b, 3 * i + 1) ^ term(a, b, 3 * i + 2)) & LAYOUT.group[i];
  endfunction

  // The two levels of LUTs. The simulator compiles each once, not once for each of the 27 leaves.
`ifndef SYNTHESIS
  function automatic void sum_groups(operand_t a, operand_t b, output groups_t groups);
    /* verilator no_inline_task */
    for (int i = 0; i < GROUPS; i++) groups[i] = sum_group(a, b, i);
  endfunction
`endif

  function automatic columns_t sum_columns(operand_t a, operand_t b, groups_t groups);
    /* verilator no_inline_task */
    sum_columns = '0;
    for (int i = 0; i < GROUPS; i++) sum_columns ^= groups[i] & LAYOUT.group[i];
    for (int i = 0; i < LOOSE_TERMS; i++) sum_columns ^= term(b, a, i) & LAYOUT.loose[i];
  endfunction

endpackage
