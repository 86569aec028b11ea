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

  // The place of a ring that comes to its entry next.
  typedef struct packed {
    logic       free;
    logic       finishing;  // it will have had its last round
    logic [3:0] slot;
  } forecast_t;

  // The values of HASH_CORE. docs/keccak.md compares them.
  localparam int CORE_BASIC = 0;
  localparam int CORE_PIPELINED = 1;
  localparam int CORE_UNROLLED = 2;
  localparam int CORE_X2 = 3;
  localparam int CORE_X3 = 4;
  localparam int CORE_X4 = 5;
  localparam int CORE_FOLDED = 6;
  localparam int CORE_DSP_COMPACT = 7;
  localparam int CORE_DSP = 8;
  localparam int CORE_BASE = 9;  // the basic core on Keccak-f[400]
  localparam int CORE_GROESTL = 10;

  localparam int RING_SLOTS = 8;

  // Zero for a core that is no ring.
  function automatic int ring_rounds(int core);
    case (core)
      CORE_PIPELINED, CORE_DSP: return 1;
      CORE_UNROLLED, CORE_X2: return 2;
      CORE_X3: return 3;
      CORE_X4: return 4;
      default: return 0;
    endcase
  endfunction

  // Registers in each round of a ring.
  function automatic int ring_stages(int core);
    if (core == CORE_DSP) return 4;
    return core == CORE_PIPELINED || core == CORE_UNROLLED ? 2 : 1;
  endfunction

  function automatic int slot_count(int core);
    return ring_rounds(core) == 0 ? 1 : RING_SLOTS;
  endfunction

  function automatic bit is_basic(int core);
    return core == CORE_BASIC || core == CORE_BASE;
  endfunction

  function automatic int lane_width(int core);
    return core == CORE_BASE ? 16 : 64;
  endfunction

  // Only the basic core can lend theta's XORs.
  function automatic bit is_shared(int aes_lanes, int shared_xor, int core);
    return aes_lanes > 0 && shared_xor != 0 && is_basic(core);
  endfunction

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
