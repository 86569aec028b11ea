// The constants of FIPS 202, computed as the standard defines them, and the permutation interface.
// Lane (x, y) of a state is element x + 5 * y.

package aesha3_keccak_pkg;

  // What the permutation does with a block.
  typedef struct packed {
    logic [3:0] slot;     // whose state
    logic       load;     // the block replaces the state; otherwise it is XORed in
    logic       permute;  // the rounds follow
    logic       emit;     // the state after them is a result
  } command_t;

  function automatic int round_count(int lane_bits);
    return 12 + 2 * $clog2(lane_bits);
  endfunction

  // Pi moves this lane to (x, y).
  function automatic int pi_source(int x, int y);
    return (x + 3 * y) % 5 + 5 * (x % 5);
  endfunction

  // Rho rotates the lane by this many bits, modulo the lane's width (Algorithm 2).
  function automatic int rho_offset(int lane);
    int x, y, next_y, offset;
    x = 1;
    y = 0;
    offset = 0;
    for (int t = 0; t < 24; t++) begin
      if (x + 5 * y == lane) offset = (t + 1) * (t + 2) / 2;
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
    return offset;
  endfunction

  // Bit j of a round's entry is bit 2^j - 1 of its constant; the others are zero (Algorithm 5).
  typedef logic [31:0][6:0] round_constants_t;

  function automatic round_constants_t make_round_constants();
    round_constants_t constants;
    logic [7:0] lfsr;
    lfsr = 8'h01;
    for (int round = 0; round < 32; round++) begin
      for (int j = 0; j < 7; j++) begin
        constants[round][j] = lfsr[0];
        lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
      end
    end
    return constants;
  endfunction

  localparam round_constants_t ROUND_CONSTANTS = make_round_constants();

  function automatic logic [63:0] spread_round_constant(logic [6:0] bits);
    logic [63:0] lane;
    lane = '0;
    for (int j = 0; j < 7; j++) lane[2**j-1] = bits[j];
    return lane;
  endfunction

endpackage
