// Judges job headers against the format and against what their batch has loaded so far.
// `take_i` makes `header_i` part of the batch, and the verdict follows a cycle later. A fault
// outlasts a wipe, and ends only with `reset_i`.

module aesha3_header_check
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_sponge_pkg::*;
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

  logic gcm, keyed, is_sponge, decrypts, keeps, stores, squeezes;
  logic reserved_low, reserved_high, bad_value, bad_length, no_key, no_context, no_slot, not_open;
  logic [3:0] kind;  // the rounds and the rate, of which every legal one fits

  aesha3_header_rules #(
      .HASH_CORE(HASH_CORE)
  ) u_rules (
      .header_i,
      .reserved_low_o (reserved_low),
      .reserved_high_o(reserved_high),
      .bad_value_o    (bad_value),
      .bad_length_o   (bad_length)
  );

  assign decrypts = mode_i.inverse;
  assign gcm = mode_i.ghash && mode_i.counts;
  assign keyed = mode_i.is_cipher && !mode_i.polyval;
  assign is_sponge = mode_i.is_hash;
  assign keeps = header_i.finish == FINISH_KEEP;
  assign stores = header_i.finish == FINISH_STORE;
  assign squeezes = header_i.finish == FINISH_SQUEEZE;
  assign kind = {has_sha3(HASH_CORE) && header_i.twelve_rounds, header_i.rate[2:0]};

  assign no_key = keyed && header_i.key_size == KEY_SIZE_REUSE &&
      !(has_key_q && key_decrypts_q == decrypts && (has_subkey_q || !gcm));
  assign no_context = header_i.start == START_LAST_CONTEXT && !has_context_q ||
      header_i.outer && squeezes && !has_outer_q;
  assign no_slot = int'(header_i.slot) >= SLOTS;
  assign not_open = header_i.start == START_SLOT && !(slot_open_q[slot_index(header_i.slot, SLOTS)] &&
      slot_kind_q[slot_index(header_i.slot, SLOTS)] == kind);

  // Each reason has a register of its own, which keeps the verdict shallow.
  typedef struct packed {logic opcode, reserved_high, reserved_low, value, length, key, saved, slot, closed;} reasons_t;

  reasons_t reasons, reasons_q;
  logic lacks_q, unused_mode;

  assign reasons = {
    !mode_i.is_cipher && !is_sponge, reserved_high, reserved_low,
    bad_value, bad_length, no_key, no_context, no_slot, not_open
  };
  assign failed_o = lacks_q || reasons_q.reserved_high || reasons_q.reserved_low || reasons_q.value ||
      reasons_q.length || reasons_q.closed;
  assign unused_mode = ^mode_i;

  always_comb begin
    if (reasons_q.opcode) fault_o = FAULT_OPCODE;
    else if (reasons_q.reserved_high || reasons_q.reserved_low) fault_o = FAULT_RESERVED;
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
