// From any state at all, reachable or not, the shell, the engines and the core are idle 65 cycles
// after a write to RESET is decoded, and stay so until input comes. There is no first reset.

module soft_reset_rules
  import aesha3_cores_pkg::*;
#(
    parameter int CORE = CORE_BASIC
) (
    input logic aclk, aresetn, soft_reset, wiping, window, window_write,
    input logic s_axis_tvalid, s_axis_tready,
    input logic shell_busy, faulty, offering, aes_ready
);

  localparam int WIPE_CYCLES = 64;

  logic undisturbed_q = 1'b0;
  logic was_busy_q, hash_offering, hash_ready, core_ready;
  logic [6:0] cycles_q;

  // The basic core and Grøstl's say `ready` only after an offer, so their state is read.
  if (CORE == CORE_GROESTL) begin : g_groestl
    assign hash_offering = u_hash.groestl_o.valid || u_hash.groestl_i.result_valid;
    assign hash_ready = !u_core.g_groestl.u_groestl.busy_q;
  end else begin : g_sponge
    assign hash_offering = u_hash.g_sponge.request.valid || u_hash.g_sponge.response.result_valid ||
        u_hash.keccak_o.valid || u_hash.keccak_i.result_valid;
    if (ring_rounds(CORE) > 0) begin : g_ring
      assign hash_ready = u_hash.g_sponge.response.ready && u_hash.keccak_i.forecast.free;
    end else begin : g_basic
      assign hash_ready = !u_core.g_basic.u_keccak.running_q;
    end
  end

  assign core_ready = aes_ready && hash_ready;

  always_ff @(posedge aclk) begin
    if (cycles_q != WIPE_CYCLES) cycles_q <= cycles_q + 1;
    else if (s_axis_tvalid || window_write) undisturbed_q <= 1'b0;
    if (soft_reset || !aresetn) begin
      undisturbed_q <= 1'b1;
      was_busy_q <= aresetn && shell_busy && faulty && offering && !core_ready;
      cycles_q <= 0;
    end
  end

  always_comb if (undisturbed_q) begin
    wipe_length: assert (wiping == (cycles_q != WIPE_CYCLES));
    if (cycles_q == WIPE_CYCLES) begin
      shell_idle: assert (!faulty && (s_axis_tvalid || window_write || !shell_busy) && s_axis_tready == !window);
      engines_idle: assert (!offering && !hash_offering && core_ready);

      recovers: cover (was_busy_q);
    end
  end

endmodule

bind aesha3_top soft_reset_rules #(HASH_CORE) u_rules (
    .*,
    .soft_reset(u_bus.from_registers.RESET.req),
    .wiping(wipe.active),
    .window(u_bus.window),
    .window_write(u_bus.window_write),
    .shell_busy(u_bus.u_control.busy || u_bus.u_control.holding_i || progress.in_batch),
    .faulty(progress.fault != aesha3_job_pkg::FAULT_NONE),
    .offering(m_axis_tvalid || ciphered_valid || hashed_valid || text_valid || u_hash.beat_valid ||
              aes_request.key_valid || aes_request.block_valid || u_cipher.g_unit.result_valid),
    .aes_ready(aes_response.keyed && aes_response.block_ready && !u_cipher.g_unit.u_issue.serial_running)
);
