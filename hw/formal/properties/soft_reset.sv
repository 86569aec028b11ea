// From any state at all, reachable or not, the shell, the engines and the core are idle 65 cycles
// after a write to RESET is decoded, and stay so until input comes. There is no first reset.

module soft_reset_rules (
    input logic aclk, aresetn, soft_reset, wiping, window, window_write,
    input logic s_axis_tvalid, s_axis_tready,
    input logic shell_busy, faulty, offering, core_ready
);

  localparam int WIPE_CYCLES = 64;

  logic undisturbed_q = 1'b0;
  logic was_busy_q;
  logic [6:0] cycles_q;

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
      shell_idle: assert (!faulty && (s_axis_tvalid || !shell_busy) && s_axis_tready == !window);
      engines_idle: assert (!offering && core_ready);

      recovers: cover (was_busy_q);
    end
  end

endmodule

bind aesha3_top soft_reset_rules u_rules (
    .*,
    .soft_reset(from_registers.RESET.req),
    .wiping(wipe.active),
    .shell_busy(u_control.busy_i),
    .faulty(fault != aesha3_job_pkg::FAULT_NONE),
    .offering(m_axis_tvalid || cipher_result_valid || hash_result_valid || key_valid || aes_valid ||
              aes_result_valid || engine_valid || keccak_valid || keccak_result_valid),
    // An idle Grøstl pipeline takes a block only in every third cycle.
    .core_ready(key_ready && aes_ready && (keccak_ready || HASH_CORE == aesha3_cores_pkg::CORE_GROESTL))
);
