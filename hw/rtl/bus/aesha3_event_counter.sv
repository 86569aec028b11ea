// Counts the cycles with `event_i`, one cycle late, in 64 bits. The halves have their own carry
// chains and still change together.

module aesha3_event_counter (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        event_i,
    output logic [31:0] low_o,
    output logic [31:0] high_o
);

  logic event_q, low_full_q;

  always_ff @(posedge clk_i) begin
    event_q <= event_i;
    if (event_q) begin
      low_o <= low_o + 1'b1;
      low_full_q <= low_o == 32'hffff_fffe;
      if (low_full_q) high_o <= high_o + 1'b1;
    end

    if (rst_i) begin
      event_q <= 1'b0;
      low_full_q <= 1'b0;
      low_o <= '0;
      high_o <= '0;
    end
  end

endmodule
