// GHASH's field: polynomials modulo x^128 + x^7 + x^2 + x + 1.
// The top bit is the coefficient of x^0, so a shift to the right multiplies by x.

package aesha3_ghash_pkg;

  typedef logic [127:0] element_t;
  typedef logic [254:0] unreduced_t;

  // An element as a word of a stream, or the reverse.
  function automatic element_t swap_bytes(element_t element);
    for (int i = 0; i < 16; i++) swap_bytes[8*i+:8] = element[8*(15-i)+:8];
  endfunction

  function automatic element_t reduce(unreduced_t product);
    element_t excess = {product[126:0], 1'b0};
    // What the shifts below push past x^127 comes round once more.
    excess[127:121] ^= excess[6:0] ^ {excess[1:0], 5'b0};
    return product[254:127] ^ excess
        ^ {1'b0, excess[127:1]} ^ {2'b0, excess[127:2]} ^ {7'b0, excess[127:7]};
  endfunction

  // Squaring is linear, so it needs no multiplier.
  function automatic element_t square(element_t element);
    unreduced_t spread = '0;
    for (int i = 0; i < 128; i++) spread[2*i] = element[i];
    return reduce(spread);
  endfunction

endpackage
