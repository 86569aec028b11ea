// Whether a header has a bit set that its job does not use, in its first four bytes or in the rest.
// The lengths are left to aesha3_header_check. No registers. It is kept whole, so that it stays shallow.

(* keep_hierarchy = "yes" *)
module aesha3_unused_fields
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
#(
    parameter int HASH_CORE = 0
) (
    input  header_t header_i,
    output logic    low_o,
    output logic    high_o
);

  header_t rest;
  mode_t mode;
  logic is_ctr, hashes, squeezes, unused_mode;

  // An opcode that the design lacks has a fault of its own, which comes first.
  aesha3_modes u_modes (.opcode_i(header_i.opcode), .mode_o(mode));

  assign is_ctr = mode.counts && !mode.ghash;
  assign hashes = mode.is_hash || is_ctr && header_i.tap != TAP_NONE;
  assign squeezes = header_i.finish == FINISH_SQUEEZE;
  assign unused_mode = ^mode;

  always_comb begin
    rest = header_i;
    rest.opcode = opcode_e'('0);
    {rest.last, rest.length, rest.aad_length, rest.output_length} = '0;
    if (mode.is_cipher && !mode.polyval) rest.key_size = key_size_e'('0);
    if (is_ctr) begin
      rest.tap = tap_e'('0);
      {rest.little_endian, rest.counter_first, rest.counter_last} = '0;
    end
    if (mode.feeds_back && mode.feeds_text) rest.counter_last = '0;
    if (mode.has_ivs) rest.chains = '0;
    if (hashes || mode.ghash) rest.start = start_e'('0);
    if (hashes || mode.ghash && mode.counts) rest.finish = finish_e'('0);
    if (hashes) begin
      rest.rate = rate_e'('0);
      rest.slot = '0;
      if (has_sha3(HASH_CORE)) rest.twelve_rounds = 1'b0;
    end
    if (mode.is_hash) begin
      if (squeezes || header_i.finish == FINISH_SAVE) rest.domain = '0;
      if (has_outer_hash(HASH_CORE) && (squeezes || header_i.finish == FINISH_STORE)) rest.outer = 1'b0;
    end
  end

  assign low_o  = rest[31:0] != '0;
  assign high_o = rest[127:32] != '0;

endmodule
