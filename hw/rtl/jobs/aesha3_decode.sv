// Turns a header into the description of its job.
// `take_i` registers that in `job_o`. The other outputs are those of `header_i` as it stands.

module aesha3_decode
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
#(
    parameter bit HAS_AES   = 1'b1,
    parameter bit GHASH     = 1'b1,
    parameter int HASH_CORE = CORE_BASIC
) (
    input  logic    clk_i,
    input  logic    wipe_i,
    input  header_t header_i,
    input  logic    take_i,
    output mode_t   mode_o,
    output parts_t  parts_o,
    output parts_t  first_o,  // every job has a part
    output logic    empty_o,
    output job_t    job_o
);

  localparam counter_t GCM_COUNTER = '{first_byte: 4'd12, last_byte: 4'd15, little_endian: 1'b0};

  aesha3_modes #(
      .HAS_AES(HAS_AES),
      .INVERSE(HAS_AES && has_inverse_cipher(HASH_CORE)),
      .GHASH  (GHASH)
  ) u_modes (
      .opcode_i(header_i.opcode),
      .mode_o
  );

  job_t job;
  logic has_key, has_payload, has_aad, taps, stores, outer, answers;

  aesha3_any #($bits(header_i.length)) u_payload (.bits_i(header_i.length), .any_o(has_payload));
  aesha3_any #($bits(header_i.aad_length)) u_aad (.bits_i(header_i.aad_length), .any_o(has_aad));

  assign has_key = header_i.key_size != KEY_SIZE_REUSE;
  assign empty_o = !has_payload;
  assign taps = HAS_AES && header_i.tap != TAP_NONE;
  assign stores = has_outer_hash(HASH_CORE) && header_i.finish == FINISH_STORE;
  assign outer = has_outer_hash(HASH_CORE) && header_i.outer;
  assign answers = header_i.finish == FINISH_SQUEEZE || header_i.finish == FINISH_SAVE;

  always_comb begin
    job.cipher.mode = mode_o;
    if (header_i.tap == TAP_PAYLOAD) job.cipher.mode.macs_payload = 1'b1;
    job.cipher.key_size = header_i.key_size;
    job.cipher.counter = {header_i.counter_first, header_i.counter_last, header_i.little_endian};
    if (mode_o.ghash) job.cipher.counter = GCM_COUNTER;
    job.cipher.chains = header_i.chains;
    job.cipher.woven = mode_o.feeds_back && header_i.chains > 6'd1;
    job.cipher.segments = mode_o.feeds_back && mode_o.feeds_text && header_i.counter_last != 4'd15;
    job.cipher.saves = header_i.finish == FINISH_SAVE || mode_o.polyval;
    job.cipher.taps = taps;

    job.hash.slot = header_i.slot;
    job.hash.rate = header_i.rate;
    job.hash.twelve = has_sha3(HASH_CORE) && header_i.twelve_rounds;
    job.hash.continues = header_i.start == START_SLOT;
    job.hash.restores = header_i.start == START_CONTEXT || header_i.start == START_LAST_CONTEXT;
    job.hash.brings = header_i.start == START_CONTEXT;
    job.hash.tapped = taps;
    job.hash.empty = !has_payload;
    job.hash.tail = header_i.length[2:0];
    job.hash.closes = header_i.finish != FINISH_KEEP;
    job.hash.pads = header_i.domain != '0;
    job.hash.domain = header_i.domain;
    job.hash.output_length = header_i.output_length;
    job.hash.saves = header_i.finish == FINISH_SAVE || stores;
    job.hash.outer = outer;
    // A Keccak core keeps a digest in its state, and only Grøstl's has to come round.
    job.hash.loops = stores || outer && HASH_CORE == CORE_GROESTL;
    job.hash.looped = 1'b0;

    job.hashes = mode_o.is_hash || taps && has_payload;
    job.has_result = mode_o.is_hash ? answers : has_payload || mode_o.ghash;
    job.last = header_i.last;
  end

  assign parts_o = '{
          report: mode_o.is_hash ? header_i.last && !answers : !has_payload && !mode_o.ghash,
          mask: mode_o.ghash,
          lengths: mode_o.ghash,
          payload: has_payload || mode_o.is_hash,
          aad: mode_o.ghash && has_aad,
          saved: header_i.start == START_CONTEXT,
          counter: HAS_AES && mode_o.has_iv,
          subkey: mode_o.ghash && has_key || mode_o.polyval,
          key: HAS_AES && has_key
      };

  // Only a sponge job can start with its context, and only ECB with neither a field nor a payload.
  logic bare;

  assign bare = !parts_o.key && !parts_o.counter && !mode_o.polyval;
  assign first_o = '{
          key: parts_o.key,
          subkey: mode_o.polyval,
          counter: !parts_o.key && parts_o.counter,
          saved: mode_o.is_hash && parts_o.saved,
          payload: mode_o.is_hash ? !parts_o.saved : bare && has_payload,
          report: !mode_o.is_hash && bare && !has_payload,
          default: 1'b0
      };

  always_ff @(posedge clk_i) begin
    if (take_i) job_o <= job;
    if (wipe_i) job_o <= '0;
  end

  logic unused_header;
  assign unused_header = ^header_i;

endmodule
