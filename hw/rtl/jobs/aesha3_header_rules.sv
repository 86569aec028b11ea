// Which rules of the format a header breaks by itself. No registers. It is kept whole, and reads the
// opcode for itself, so that it stays shallow.

(* keep_hierarchy = "yes" *)
module aesha3_header_rules
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_groestl_pkg::GROESTL_DIGEST_BYTES;
#(
    parameter int HASH_CORE = 0
) (
    input  header_t header_i,
    output logic    reserved_low_o,   // a bit that the job does not use is set, in the first four bytes
    output logic    reserved_high_o,  // or in the rest
    output logic    bad_value_o,
    output logic    bad_length_o
);

  header_t rest;
  mode_t mode;
  logic is_ctr, is_gcm, taps, hashes, squeezes, saves, stores, answers, ends_groestl, has_rate, is_short;
  logic unused_mode;

  // An opcode that the design lacks has a fault of its own, which comes first.
  aesha3_modes u_modes (.opcode_i(header_i.opcode), .mode_o(mode));

  assign is_ctr = mode.counts && !mode.ghash;
  assign is_gcm = mode.counts && mode.ghash;
  assign taps = header_i.tap != TAP_NONE;
  assign hashes = mode.is_hash || is_ctr && taps;
  assign squeezes = header_i.finish == FINISH_SQUEEZE;
  assign saves = header_i.finish == FINISH_SAVE;
  assign stores = header_i.finish == FINISH_STORE;
  assign answers = mode.is_hash && (squeezes || saves);
  assign unused_mode = ^mode;

  always_comb begin
    rest = header_i;
    rest.opcode = opcode_e'('0);
    {rest.last, rest.length} = '0;
    if (mode.is_cipher && !mode.polyval) rest.key_size = key_size_e'('0);
    if (is_ctr) begin
      rest.tap = tap_e'('0);
      {rest.little_endian, rest.counter_first, rest.counter_last} = '0;
    end
    if (mode.feeds_back && mode.feeds_text) rest.counter_last = '0;
    if (mode.has_ivs) rest.chains = '0;
    if (hashes || mode.ghash) rest.start = start_e'('0);
    if (is_gcm) rest.aad_length = '0;
    if (hashes || is_gcm) rest.finish = finish_e'('0);
    if (hashes) begin
      rest.rate = rate_e'('0);
      rest.slot = '0;
      if (has_sha3(HASH_CORE)) rest.twelve_rounds = 1'b0;
    end
    if (answers) {rest.domain, rest.output_length} = '0;
    if (mode.is_hash && has_outer_hash(HASH_CORE) && (squeezes || stores)) rest.outer = 1'b0;

    if (HASH_CORE == CORE_BASE) has_rate = header_i.rate == RATE_BYTES_18;
    else if (HASH_CORE == CORE_GROESTL) has_rate = header_i.rate == RATE_BYTES_64;
    else has_rate = header_i.rate >= RATE_BYTES_72 && header_i.rate <= RATE_BYTES_168;
  end

  assign reserved_low_o = rest[31:0] != '0;
  assign reserved_high_o = rest[127:32] != '0;

  // Grøstl either pads and gives its digest, or does not and gives only its context.
  assign ends_groestl = HASH_CORE == CORE_GROESTL && answers;
  assign is_short = header_i.length[27:10] == '0;

  assign bad_value_o = hashes && (!has_rate || stores && !has_outer_hash(HASH_CORE)) ||
      header_i.outer && squeezes && header_i.rate == RATE_BYTES_168 ||
      taps && (header_i.tap > TAP_PAYLOAD || header_i.start != START_SLOT || header_i.finish != FINISH_KEEP) ||
      ends_groestl && saves != (header_i.domain == '0) ||
      mode.ghash && (header_i.start > START_CONTEXT || header_i.finish > FINISH_SAVE) ||
      mode.has_ivs && (header_i.chains == '0 || header_i.chains > 6'd32) ||
      header_i.counter_first > header_i.counter_last;

  assign bad_length_o = mode.whole_blocks && header_i.length[3:0] != '0 ||
      mode.feeds_back && is_short && header_i.length[9:4] < header_i.chains ||
      (mode.tweaks || mode.only_last) && is_short && header_i.length[9:4] == '0 ||
      ends_groestl && header_i.output_length > (saves ? '0 : 24'(GROESTL_DIGEST_BYTES)) ||
      mode.is_hash && squeezes && header_i.output_length == '0;

endmodule
