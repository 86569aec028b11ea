// Assumes a reset in the first cycle. Later ones may come at any time.

module first_reset (
    input  logic clk_i,
    input  logic reset_i,
    output logic started_o  // from the second cycle on
);

  logic started_q = 1'b0;

  always_ff @(posedge clk_i) started_q <= 1'b1;
  always_comb if (!started_q) assume (reset_i);

  assign started_o = started_q;

endmodule
