// Stops a simulation in the first cycle in which `holds_i` is false, between wipes. Its instance's
// name says what should hold. Instances stand inside `ifndef SYNTHESIS.

module aesha3_assert (
    input logic clk_i,
    input logic wipe_i,
    input logic holds_i
);

`ifndef SYNTHESIS
  logic wiped_q;

  initial wiped_q = 1'b0;

  always @(posedge clk_i) begin
    if (wipe_i) wiped_q <= 1'b1;
    else if (wiped_q) assert (holds_i) else $error("%m does not hold");
  end
`endif

endmodule
