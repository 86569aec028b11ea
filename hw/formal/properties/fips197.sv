// FIPS 197, sections 4 and 5, and the entry that the I-Table holds for an S-box value.
// It shares nothing with the design.

package fips197;

  typedef logic [7:0] byte_t;
  typedef byte_t [3:0] column_t;

  function automatic byte_t multiply(byte_t a, byte_t b);
    multiply = 0;
    for (int i = 0; i < 8; i++) begin
      multiply ^= a & {8{b[i]}};
      a = a << 1 ^ 8'h1b & {8{a[7]}};
    end
  endfunction

  // b^254
  function automatic byte_t invert(byte_t b);
    invert = 1;
    for (int i = 1; i < 8; i++) begin
      b = multiply(b, b);
      invert = multiply(invert, b);
    end
  endfunction

  function automatic byte_t s_box(byte_t value);
    byte_t b = invert(value), c = 8'h63;
    for (int i = 0; i < 8; i++)
      s_box[i] = b[i] ^ b[(i+4)%8] ^ b[(i+5)%8] ^ b[(i+6)%8] ^ b[(i+7)%8] ^ c[i];
  endfunction

  // The S-box, or its inverse.
  function automatic logic [255:0][7:0] tabulate(logic inverse);
    for (int x = 0; x < 256; x++) begin
      if (inverse) tabulate[s_box(8'(x))] = 8'(x);
      else tabulate[x] = s_box(8'(x));
    end
  endfunction

  // MixColumns, or InvMixColumns.
  function automatic column_t mix(column_t s, logic inverse);
    column_t row = inverse ? {8'h09, 8'h0d, 8'h0b, 8'h0e} : {8'h01, 8'h01, 8'h03, 8'h02};
    mix = 0;
    for (int r = 0; r < 4; r++) for (int i = 0; i < 4; i++) mix[r] ^= multiply(s[(r+i)%4], row[i]);
  endfunction

  // {q, p}: where the table's proof and the column's meet.
  function automatic logic [15:0] entry(byte_t s, logic inverse_mix);
    return inverse_mix ? {multiply(s, 4), multiply(s, 5)} : {8'h00, s};
  endfunction

endpackage
