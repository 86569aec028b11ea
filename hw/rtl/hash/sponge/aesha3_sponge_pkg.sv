// What the parts of the sponge engine share.

package aesha3_sponge_pkg;
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;

  localparam int CONTEXT_BYTES = 200;

  typedef struct packed {
    logic  is_context;  // or else payload
    beat_t beat;
  } hash_beat_t;

  // What the staging buffer holds. A wipe comes to the zeros last, when its own have arrived.
  typedef enum logic [1:0] {
    ENTRY_BLOCK,
    ENTRY_CONTEXT,
    ENTRY_OUTER,
    ENTRY_ZEROS
  } entry_e;

  // What to read out of a permuted state. It travels through the permutation as the block's tag.
  typedef struct packed {
    logic [7:0] bytes;  // of output
    logic       last;   // the job's output ends with them
    logic       save;   // the whole state follows
    logic       loops;  // it goes back into the hash unit
  } read_out_t;

  // Zero for a code that is no rate.
  function automatic logic [4:0] rate_lanes(rate_e rate, int lane_bits);
    if (lane_bits == 16) return 5'd9;  // Keccak-f[400] has one rate
    case (rate)
      RATE_BYTES_72:  return 5'd9;
      RATE_BYTES_104: return 5'd13;
      RATE_BYTES_136: return 5'd17;
      RATE_BYTES_144: return 5'd18;
      RATE_BYTES_168: return 5'd21;
      default:        return 5'd0;
    endcase
  endfunction

  function automatic logic is_rate(int lanes, int lane_bits);
    if (lane_bits == 16) return lanes == 9;
    return lanes == 9 || lanes == 13 || lanes == 17 || lanes == 18 || lanes == 21;
  endfunction

  // The parts of a state that follow the digest of the SHA-3 with this rate.
  function automatic aesha3_keccak_pkg::state_parts_t after_digest(rate_e rate);
    case (rate)
      RATE_BYTES_144: return 5'b11110;
      RATE_BYTES_136: return 5'b11100;
      RATE_BYTES_104: return 5'b11000;
      default:        return 5'b10000;
    endcase
  endfunction

  // Drops the bits that a checked slot number never has. `slots` is a power of two.
  function automatic int slot_index(logic [3:0] slot, int slots);
    return int'(slot) & slots - 1;
  endfunction

endpackage
