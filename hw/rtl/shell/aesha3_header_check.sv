// Judges job headers against the format and against what their batch has loaded so far.
// `fault_o` is the verdict on `header_i` as it stands; `take_i` makes it part of the batch.

module aesha3_header_check
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_sponge_pkg::*;
  import aesha3_groestl_pkg::GROESTL_DIGEST_BYTES;
#(
    parameter bit HAS_AES   = 1'b1,
    parameter bit GHASH     = 1'b1,
    parameter int HASH_CORE = 0
) (
    input  logic    clk_i,
    input  logic    wipe_i,
    input  header_t header_i,
    input  logic    take_i,
    output fault_e  fault_o
);

  localparam int SLOTS = slot_count(HASH_CORE);

  logic has_key_q, key_decrypts_q, has_subkey_q, has_context_q;
  logic [SLOTS-1:0] slot_open_q;
  logic [SLOTS-1:0][$bits(rate_e)-1:0] slot_rate_q;

  logic whole_blocks, is_ctr, chains, gcm, is_aes, is_sponge, decrypts, keeps, taps, hashes, has_rate;
  header_t unused_bits;

  assign decrypts = uses_inverse_cipher(header_i.opcode);
  assign chains = header_i.opcode == OPCODE_CBC_ENCRYPT;
  assign gcm = GHASH && is_gcm(header_i.opcode);
  assign whole_blocks = header_i.opcode == OPCODE_ECB_ENCRYPT || chains ||
      decrypts && HASH_CORE != CORE_GROESTL;
  assign is_ctr = header_i.opcode == OPCODE_CTR;
  assign is_aes = HAS_AES && (whole_blocks || is_ctr || gcm);
  assign is_sponge = header_i.opcode == OPCODE_SPONGE;
  assign keeps = header_i.finish == FINISH_KEEP;
  assign taps = header_i.tap != TAP_NONE;
  assign hashes = is_sponge || is_ctr && taps;

  always_comb begin
    if (HASH_CORE == CORE_BASE) has_rate = header_i.rate == RATE_BYTES_18;
    else if (HASH_CORE == CORE_GROESTL) has_rate = header_i.rate == RATE_BYTES_64;
    else has_rate = header_i.rate >= RATE_BYTES_72 && header_i.rate <= RATE_BYTES_168;
  end

  always_comb begin
    unused_bits = header_i;
    unused_bits.opcode = opcode_e'('0);
    unused_bits.last = 1'b0;
    unused_bits.length = '0;
    if (is_aes) unused_bits.key_size = key_size_e'('0);
    if (is_ctr) begin
      unused_bits.tap = tap_e'('0);
      unused_bits.little_endian = 1'b0;
      unused_bits.counter_first = '0;
      unused_bits.counter_last  = '0;
    end
    if (chains) unused_bits.chains = '0;
    if (gcm) unused_bits.aad_length = '0;
    if (hashes || gcm) begin
      unused_bits.start  = start_e'('0);
      unused_bits.finish = finish_e'('0);
    end
    if (hashes) begin
      unused_bits.rate = rate_e'('0);
      unused_bits.slot = '0;
    end
    if (is_sponge && !keeps) begin
      unused_bits.domain = '0;
      unused_bits.output_length = '0;
    end
  end

  logic bad_value, bad_length, no_key, no_context, bad_slot;
  logic ends_groestl, saves;

  // Grøstl either pads and gives its digest, or does not and gives only its context.
  assign ends_groestl = HASH_CORE == CORE_GROESTL && is_sponge && !keeps;
  assign saves = header_i.finish == FINISH_SAVE;

  assign bad_value = hashes && (!has_rate || header_i.finish > FINISH_KEEP) ||
      taps && (header_i.tap > TAP_PAYLOAD || header_i.start != START_SLOT || !keeps) ||
      ends_groestl && saves != (header_i.domain == '0) ||
      gcm && (header_i.start > START_CONTEXT || header_i.finish > FINISH_SAVE) ||
      chains && (header_i.chains == '0 || header_i.chains > 6'd32) ||
      header_i.counter_first > header_i.counter_last;
  assign bad_length = whole_blocks && header_i.length[3:0] != '0 ||
      header_i.length[27:10] == '0 && header_i.length[9:4] < header_i.chains ||
      ends_groestl && header_i.output_length > (saves ? '0 : 24'(GROESTL_DIGEST_BYTES)) ||
      is_sponge && header_i.finish == FINISH_SQUEEZE && header_i.output_length == '0;
  assign no_key = is_aes && header_i.key_size == KEY_SIZE_REUSE &&
      !(has_key_q && key_decrypts_q == decrypts && (has_subkey_q || !gcm));
  assign no_context = header_i.start == START_LAST_CONTEXT && !has_context_q;
  assign bad_slot = int'(header_i.slot) >= SLOTS || header_i.start == START_SLOT &&
      !(slot_open_q[slot_index(header_i.slot, SLOTS)] &&
        slot_rate_q[slot_index(header_i.slot, SLOTS)] == header_i.rate);

  always_comb begin
    if (!is_aes && !is_sponge) fault_o = FAULT_OPCODE;
    else if (unused_bits != '0) fault_o = FAULT_RESERVED;
    else if (bad_value) fault_o = FAULT_VALUE;
    else if (bad_length) fault_o = FAULT_LENGTH;
    else if (no_key) fault_o = FAULT_NO_KEY;
    else if (no_context) fault_o = FAULT_NO_CONTEXT;
    else if (bad_slot) fault_o = FAULT_SLOT;
    else fault_o = FAULT_NONE;
  end

  always_ff @(posedge clk_i) begin
    if (take_i && header_i.key_size != KEY_SIZE_REUSE) begin
      has_key_q <= 1'b1;
      key_decrypts_q <= decrypts;
      has_subkey_q <= gcm;
    end
    if (take_i && is_sponge) begin
      has_context_q <= has_context_q || header_i.start == START_CONTEXT;
      slot_open_q[slot_index(header_i.slot, SLOTS)] <= keeps;
      slot_rate_q[slot_index(header_i.slot, SLOTS)] <= header_i.rate;
    end

    if (take_i && header_i.last || wipe_i) begin
      has_key_q <= 1'b0;
      has_context_q <= 1'b0;
      slot_open_q <= '0;
    end
  end

endmodule
