// Runs the wipe: active from the cycle after `start_i` until 64 cycles after it falls.

module aesha3_wiper
  import aesha3_pkg::*;
(
    input  logic  clk_i,
    input  logic  start_i,
    output wipe_t wipe_o
);

  logic [WIPE_ADDRESS_BITS:0] cycle_q;
  logic active_q;

  always_ff @(posedge clk_i) begin
    if (active_q) cycle_q <= cycle_q + 1'b1;
    if (cycle_q == '1) active_q <= 1'b0;

    if (start_i) begin
      cycle_q  <= '0;
      active_q <= 1'b1;
    end
  end

  assign wipe_o = '{active: active_q, address: cycle_q[WIPE_ADDRESS_BITS-1:0]};

endmodule
