// A register stage that moves an entry a cycle with a latency of one. Ready, valid and data all
// come from registers, so no path crosses it in either direction. A wipe zeroes it.
// It takes no data that is not valid, so what is meant for another unit stirs nothing behind it.

module aesha3_skid #(
    parameter type entry_t = logic
) (
    input  logic   clk_i,
    input  logic   wipe_i,
    input  logic   in_valid_i,
    output logic   in_ready_o,
    input  entry_t in_i,
    output logic   out_valid_o,
    input  logic   out_ready_i,
    output entry_t out_o
);

  entry_t spare_q;  // what came as the output stalled
  logic advance, filled;

  assign advance = !out_valid_o || out_ready_i;
  assign filled = in_valid_i || !in_ready_o;

  always_ff @(posedge clk_i) begin
    if (in_ready_o && in_valid_i) spare_q <= in_i;
    if (advance) out_valid_o <= filled;
    if (advance && filled) out_o <= in_ready_o ? in_i : spare_q;
    in_ready_o <= advance || in_ready_o && !in_valid_i;

    if (wipe_i) begin
      in_ready_o <= 1'b1;
      out_valid_o <= 1'b0;
      spare_q <= '0;
      out_o <= '0;
    end
  end

endmodule
