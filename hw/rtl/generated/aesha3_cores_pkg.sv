// Generated from hw/regs by `make generate`. Do not edit.
// The values of HASH_CORE. hw/regs/cores.py explains their properties.

package aesha3_cores_pkg;

  localparam int CORE_BASIC = 0;
  localparam int CORE_PIPELINED = 1;
  localparam int CORE_UNROLLED = 2;
  localparam int CORE_X2 = 3;
  localparam int CORE_X3 = 4;
  localparam int CORE_X4 = 5;
  localparam int CORE_FOLDED = 6;
  localparam int CORE_DSP_COMPACT = 7;
  localparam int CORE_DSP = 8;
  localparam int CORE_BASE = 9;
  localparam int CORE_GROESTL = 10;
  localparam int CORE_DOUBLE = 11;

  localparam int HASH_CORES = 12;
  localparam int RING_SLOTS = 8;

  function automatic int slot_count(int core);
    case (core)
      CORE_PIPELINED: return 8;
      CORE_UNROLLED: return 8;
      CORE_X2: return 8;
      CORE_X3: return 8;
      CORE_X4: return 8;
      CORE_DSP: return 8;
      default: return 1;
    endcase
  endfunction

  function automatic int lane_width(int core);
    case (core)
      CORE_BASE: return 16;
      default: return 64;
    endcase
  endfunction

  function automatic int ring_rounds(int core);
    case (core)
      CORE_PIPELINED: return 1;
      CORE_UNROLLED: return 2;
      CORE_X2: return 2;
      CORE_X3: return 3;
      CORE_X4: return 4;
      CORE_DSP: return 1;
      default: return 0;
    endcase
  endfunction

  function automatic int ring_stages(int core);
    case (core)
      CORE_PIPELINED: return 2;
      CORE_UNROLLED: return 2;
      CORE_DSP: return 4;
      default: return 1;
    endcase
  endfunction

  function automatic int chained_rounds(int core);
    case (core)
      CORE_DOUBLE: return 2;
      default: return 1;
    endcase
  endfunction

  function automatic int required_aes_lanes(int core);
    case (core)
      CORE_GROESTL: return 4;
      default: return 0;
    endcase
  endfunction

  function automatic bit can_share_xor(int core);
    case (core)
      CORE_BASIC: return 1'b1;
      CORE_BASE: return 1'b1;
      default: return 1'b0;
    endcase
  endfunction

  function automatic bit has_inverse_cipher(int core);
    case (core)
      CORE_GROESTL: return 1'b0;
      default: return 1'b1;
    endcase
  endfunction

  function automatic bit has_outer_hash(int core);
    case (core)
      CORE_BASE: return 1'b0;
      default: return 1'b1;
    endcase
  endfunction

  function automatic bit has_sha3(int core);
    case (core)
      CORE_BASE: return 1'b0;
      CORE_GROESTL: return 1'b0;
      default: return 1'b1;
    endcase
  endfunction

  function automatic bit has_keccak_400(int core);
    case (core)
      CORE_BASE: return 1'b1;
      default: return 1'b0;
    endcase
  endfunction

  function automatic bit has_groestl_256(int core);
    case (core)
      CORE_GROESTL: return 1'b1;
      default: return 1'b0;
    endcase
  endfunction

endpackage
