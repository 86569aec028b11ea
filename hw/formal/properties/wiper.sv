// Whatever `busy_i` does, a wipe that no reset restarts runs for 64 cycles and sweeps the addresses
// twice. The way in is closed for that long, and for one cycle before.

module wiper_proof
  import aesha3_pkg::*;
(
    input logic clk_i, reset_i, busy_i
);

  localparam int WIPE_CYCLES = 64;

  wipe_t wipe_o;
  logic started, resetting_o, closed_o, closing_q, by_reset_q;
  logic [6:0] cycles_q;

  first_reset u_reset (.clk_i, .reset_i, .started_o(started));
  aesha3_wiper u_wiper (.*);

  always_ff @(posedge clk_i) begin
    cycles_q <= wipe_o.active && !reset_i ? cycles_q + 1 : 0;
    closing_q <= closed_o && !wipe_o.active;
    by_reset_q <= reset_i || by_reset_q && wipe_o.active;
  end

  always_comb if (started) begin
    if (wipe_o.active) begin
      sweeps: assert (cycles_q < WIPE_CYCLES && wipe_o.address == cycles_q[4:0] && closed_o);
    end else begin
      runs_in_full: assert (cycles_q == 0 || cycles_q == WIPE_CYCLES);
      opens_again: assert (!closed_o || cycles_q == 0 && !closing_q);
    end
    says_why: assert (resetting_o == (wipe_o.active && by_reset_q));

    ends_without_a_reset: cover (cycles_q == WIPE_CYCLES && !by_reset_q);
  end

endmodule
