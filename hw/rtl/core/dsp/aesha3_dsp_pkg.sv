// DSP slices as bitwise logic (UG479, UG579), and the rows that Keccak feeds them.

package aesha3_dsp_pkg;

  localparam int SLICE_BITS = 48;

  // OPMODE's Z, Y and X fields. AB and C come from the fabric, CASCADE from the slice below, and P
  // is the slice's own output register.
  typedef enum logic [6:0] {
    C_ALONE      = 7'b011_00_00,
    AB_C         = 7'b011_00_11,
    AB_CASCADE   = 7'b001_00_11,
    P_CASCADE    = 7'b001_00_10,
    AB_C_CASCADE = 7'b001_11_11   // only an XOR, and only on the DSP48E2
  } operands_e;

  // ALUMODE.
  typedef enum logic [3:0] {
    LOGIC_XOR     = 4'b0100,
    LOGIC_AND_NOT = 4'b1101   // the first operand and not the second
  } logic_e;

  // The width of the cascade between two banks of slices.
  function automatic int cascade_bits(int width);
    return (width + SLICE_BITS - 1) / SLICE_BITS * SLICE_BITS;
  endfunction

  // Five lanes of a Keccak state.
  typedef logic [4:0][63:0] row_t;

  // Lane x is the row's lane x + `lanes`.
  function automatic row_t from_ahead(row_t row, int lanes);
    return row >> 64 * lanes | row << 64 * (5 - lanes);
  endfunction

  // Each lane rotated by one bit, as in theta.
  function automatic row_t turned(row_t row);
    row_t result;
    for (int x = 0; x < 5; x++) result[x] = {row[x][62:0], row[x][63]};
    return result;
  endfunction

endpackage
