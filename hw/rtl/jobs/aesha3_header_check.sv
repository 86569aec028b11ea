// Judges job headers against the format and against what their batch has loaded so far.
// `take_i` makes `header_i` part of the batch, and the verdict follows a cycle later. A fault
// outlasts a wipe, and ends only with `reset_i`.

module aesha3_header_check
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_sponge_pkg::*;
  import aesha3_groestl_pkg::GROESTL_DIGEST_BYTES;
#(
    parameter int HASH_CORE = 0
) (
    input  logic    clk_i,
    input  logic    wipe_i,
    input  logic    reset_i,
    input  header_t header_i,
    input  mode_t   mode_i,
    input  logic    take_i,
    output logic    failed_o,
    output fault_e  fault_o
);

  localparam int SLOTS = slot_count(HASH_CORE);

  logic has_key_q, key_decrypts_q, has_subkey_q, has_context_q, has_outer_q;
  logic [SLOTS-1:0] slot_open_q;
  logic [SLOTS-1:0][3:0] slot_kind_q;

  logic whole_blocks, is_ctr, chains, gcm, is_aes, is_sponge, decrypts, keeps, taps, hashes, has_rate;
  logic has_aad, has_output, is_long, stores, squeezes, answers, keyed, is_empty;
  logic [3:0] kind;  // the rounds and the rate, of which every legal one fits
  logic reserved_low, reserved_high;

  aesha3_any #($bits(header_i.aad_length)) u_aad (.bits_i(header_i.aad_length), .any_o(has_aad));
  aesha3_any #($bits(header_i.output_length)) u_output (.bits_i(header_i.output_length), .any_o(has_output));
  aesha3_any #(18) u_long (.bits_i(header_i.length[27:10]), .any_o(is_long));

  assign decrypts = mode_i.inverse;
  assign chains = mode_i.has_ivs;
  assign gcm = mode_i.ghash && mode_i.counts;
  assign whole_blocks = mode_i.whole_blocks;
  assign is_ctr = mode_i.counts && !mode_i.ghash;
  assign is_aes = mode_i.is_cipher;
  assign keyed = is_aes && !mode_i.polyval;
  assign is_empty = !is_long && header_i.length[9:4] == '0;
  assign is_sponge = mode_i.is_hash;
  assign keeps = header_i.finish == FINISH_KEEP;
  assign stores = header_i.finish == FINISH_STORE;
  assign squeezes = header_i.finish == FINISH_SQUEEZE;
  assign answers = is_sponge && !keeps && !stores;
  assign kind = {has_sha3(HASH_CORE) && header_i.twelve_rounds, header_i.rate[2:0]};
  assign taps = header_i.tap != TAP_NONE;
  assign hashes = is_sponge || is_ctr && taps;

  always_comb begin
    if (HASH_CORE == CORE_BASE) has_rate = header_i.rate == RATE_BYTES_18;
    else if (HASH_CORE == CORE_GROESTL) has_rate = header_i.rate == RATE_BYTES_64;
    else has_rate = header_i.rate >= RATE_BYTES_72 && header_i.rate <= RATE_BYTES_168;
  end

  aesha3_unused_fields #(
      .HASH_CORE(HASH_CORE)
  ) u_unused (
      .header_i,
      .low_o (reserved_low),
      .high_o(reserved_high)
  );

  logic bad_value, bad_length, no_key, no_context, no_slot, not_open;
  logic ends_groestl, saves, reserved_lengths;

  // Grøstl either pads and gives its digest, or does not and gives only its context.
  assign ends_groestl = HASH_CORE == CORE_GROESTL && answers;
  assign saves = header_i.finish == FINISH_SAVE;

  aesha3_any #(6) u_bad_value (
      .bits_i({
        hashes && (!has_rate || stores && !has_outer_hash(HASH_CORE)),
        taps && (header_i.tap > TAP_PAYLOAD || header_i.start != START_SLOT || !keeps),
        HASH_CORE == CORE_GROESTL ? ends_groestl && saves != (header_i.domain == '0) :
            header_i.outer && squeezes && header_i.rate == RATE_BYTES_168,
        mode_i.ghash && (header_i.start > START_CONTEXT || header_i.finish > FINISH_SAVE),
        chains && (header_i.chains == '0 || header_i.chains > 6'd32),
        header_i.counter_first > header_i.counter_last
      }),
      .any_o (bad_value)
  );

  // These are the slowest reserved fields to test. They reach `failed_o` as bad lengths.
  assign reserved_lengths = has_aad && !gcm || has_output && !answers;

  aesha3_any #(6) u_bad_length (
      .bits_i({
        reserved_lengths,
        whole_blocks && header_i.length[3:0] != '0,
        mode_i.feeds_back && !is_long && header_i.length[9:4] < header_i.chains,
        (mode_i.tweaks || mode_i.only_last) && is_empty,
        ends_groestl && header_i.output_length > (saves ? '0 : 24'(GROESTL_DIGEST_BYTES)),
        is_sponge && squeezes && !has_output
      }),
      .any_o (bad_length)
  );
  assign no_key = keyed && header_i.key_size == KEY_SIZE_REUSE &&
      !(has_key_q && key_decrypts_q == decrypts && (has_subkey_q || !gcm));
  assign no_context = header_i.start == START_LAST_CONTEXT && !has_context_q ||
      header_i.outer && squeezes && !has_outer_q;
  assign no_slot = int'(header_i.slot) >= SLOTS;
  assign not_open = header_i.start == START_SLOT && !(slot_open_q[slot_index(header_i.slot, SLOTS)] &&
      slot_kind_q[slot_index(header_i.slot, SLOTS)] == kind);

  // Each reason has a register of its own, which keeps the verdict shallow.
  typedef struct packed {
    logic opcode, reserved_lengths, reserved_high, reserved_low, value, length, key, saved, slot, closed;
  } reasons_t;

  reasons_t reasons, reasons_q;
  logic lacks_q, unused_mode;

  assign reasons = {
    !is_aes && !is_sponge, reserved_lengths, reserved_high, reserved_low,
    bad_value, bad_length, no_key, no_context, no_slot, not_open
  };
  assign failed_o = lacks_q || reasons_q.reserved_high || reasons_q.reserved_low || reasons_q.value ||
      reasons_q.length || reasons_q.closed;
  assign unused_mode = ^mode_i;

  always_comb begin
    if (reasons_q.opcode) fault_o = FAULT_OPCODE;
    else if (reasons_q.reserved_lengths || reasons_q.reserved_high || reasons_q.reserved_low) fault_o = FAULT_RESERVED;
    else if (reasons_q.value) fault_o = FAULT_VALUE;
    else if (reasons_q.length) fault_o = FAULT_LENGTH;
    else if (reasons_q.key) fault_o = FAULT_NO_KEY;
    else if (reasons_q.saved) fault_o = FAULT_NO_CONTEXT;
    else if (reasons_q.slot || reasons_q.closed) fault_o = FAULT_SLOT;
    else fault_o = FAULT_NONE;
  end

  always_ff @(posedge clk_i) begin
    if (take_i) begin
      reasons_q <= reasons;
      lacks_q   <= reasons.opcode || reasons.key || reasons.saved || reasons.slot;
    end
    if (reset_i) {reasons_q, lacks_q} <= '0;

    if (take_i && header_i.key_size != KEY_SIZE_REUSE) begin
      has_key_q <= 1'b1;
      key_decrypts_q <= decrypts;
      has_subkey_q <= gcm;
    end
    if (take_i && mode_i.polyval) has_subkey_q <= 1'b0;
    if (take_i && is_sponge) begin
      has_context_q <= has_context_q || header_i.start == START_CONTEXT || stores && !header_i.outer;
      has_outer_q <= has_outer_q || stores && header_i.outer;
      slot_open_q[slot_index(header_i.slot, SLOTS)] <= keeps;
      slot_kind_q[slot_index(header_i.slot, SLOTS)] <= kind;
    end

    if (take_i && header_i.last || wipe_i) begin
      has_key_q <= 1'b0;
      has_context_q <= 1'b0;
      has_outer_q <= 1'b0;
      slot_open_q <= '0;
    end
  end

endmodule
