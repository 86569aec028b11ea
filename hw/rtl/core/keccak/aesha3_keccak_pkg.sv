// The constants of FIPS 202, and the permutation interface.
// Lane (x, y) of a state is element x + 5 * y.

package aesha3_keccak_pkg;

  // A bit for each part of a state. The first four end where the SHA-3 digests do, after 28, 32, 48
  // and 64 bytes. So a block can replace all but the digest, which is how the outer hash gets it.
  localparam int STATE_PARTS = 5;

  typedef logic [STATE_PARTS-1:0] state_parts_t;

  // What the permutation does with a block.
  typedef struct packed {
    logic [3:0]   slot;     // whose state
    state_parts_t load;     // it replaces these, from some part to the last, and is XORed into the rest
    logic         twelve;   // only the last twelve rounds
    logic         permute;  // the rounds follow
    logic         emit;     // the state after them is a result
  } command_t;

  // The place of a ring that comes to its entry next.
  typedef struct packed {
    logic       free;
    logic       finishing;  // it will have had its last round
    logic [3:0] slot;
  } forecast_t;

  // It travels with a block, and comes back with its result.
  typedef logic [10:0] tag_t;

  // The permutation's ports, beside its block and its result. aesha3_keccak gives their contract,
  // and aesha3_keccak_ring that of a ring.
  typedef struct packed {
    logic     valid;
    command_t command;
    tag_t     tag;
    logic     result_ready;
  } keccak_request_t;

  typedef struct packed {
    logic      ready;
    logic      result_soon;   // from before `result_ready` is needed until the result is taken
    logic      result_valid;
    tag_t      tag;
    forecast_t forecast;      // only a ring's
  } keccak_response_t;

  // The part that holds a half of a lane, counted from the state's first. Narrow lanes have no digest.
  function automatic int state_part(int half, int lane_bits);
    if (lane_bits != 64 || half >= 16) return 4;
    return half < 7 ? 0 : half < 8 ? 1 : half < 12 ? 2 : 3;
  endfunction

  // The bits of a lane that are in those parts.
  function automatic logic [63:0] lane_mask(state_parts_t parts, int lane, int lane_bits);
    return {{32{parts[state_part(2*lane+1, lane_bits)]}}, {32{parts[state_part(2*lane, lane_bits)]}}};
  endfunction

  // Whether aesha3_keccak is the core.
  function automatic bit is_basic(int core);
    return aesha3_cores_pkg::can_share_xor(core) || aesha3_cores_pkg::chained_rounds(core) > 1;
  endfunction

  function automatic bit is_shared(int aes_lanes, int shared_xor, int core);
    return aes_lanes > 0 && shared_xor != 0 && aesha3_cores_pkg::can_share_xor(core);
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
    return int'(aesha3_tables_pkg::RHO_OFFSETS[lane]);
  endfunction

  // Bit j of a round's entry is bit 2^j - 1 of its constant; the others are zero (Algorithm 5).
  typedef logic [31:0][6:0] round_constants_t;

  localparam round_constants_t ROUND_CONSTANTS = aesha3_tables_pkg::ROUND_CONSTANTS;

  function automatic logic [63:0] spread_round_constant(logic [6:0] bits);
    logic [63:0] lane;
    lane = '0;
    for (int j = 0; j < 7; j++) lane[2**j-1] = bits[j];
    return lane;
  endfunction

endpackage
