// Runs the wipe: from the cycle after `reset_i` until 64 cycles after it falls, and for 64 cycles
// whenever work has ended and no more waits.
//
// `busy_i` says that a byte entered, or was inside, a cycle ago. So the way in is first closed for a
// cycle, and opens again with no wipe if a byte has just got through.

module aesha3_wiper
  import aesha3_pkg::*;
(
    input  logic  clk_i,
    input  logic  reset_i,
    input  logic  busy_i,
    output wipe_t wipe_o,
    output logic  resetting_o,  // this wipe is a reset's
    output logic  closed_o      // no byte may enter
);

  logic [WIPE_ADDRESS_BITS:0] cycle_q;
  logic used_q;
  // It reaches every register that holds a secret.
  (* max_fanout = 128 *) logic active_q;

  always_ff @(posedge clk_i) begin
    if (active_q) begin
      cycle_q <= cycle_q + 1'b1;
      used_q  <= 1'b0;
      if (cycle_q == '1) {active_q, resetting_o, closed_o} <= '0;
    end else begin
      used_q   <= used_q || busy_i;
      closed_o <= used_q && !busy_i;
      active_q <= closed_o && used_q && !busy_i;
    end

    if (reset_i) begin
      cycle_q <= '0;
      {active_q, resetting_o, closed_o} <= '1;
    end
  end

  assign wipe_o = '{active: active_q, address: cycle_q[WIPE_ADDRESS_BITS-1:0]};

endmodule
