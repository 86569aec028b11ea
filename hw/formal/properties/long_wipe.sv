// Turns a reset in the first cycle, and any later one, into a wipe of eight cycles or more.

module long_wipe (
    input  logic              clk_i,
    input  logic              reset_i,
    output aesha3_pkg::wipe_t wipe_o,
    output logic              working_o  // between wipes
);

  logic started;
  logic [2:0] left_q;

  first_reset u_reset (.clk_i, .reset_i, .started_o(started));

  always_ff @(posedge clk_i) left_q <= reset_i ? '1 : left_q - (left_q != 0);

  assign wipe_o = '{active: reset_i || left_q != 0, address: '0};
  assign working_o = started && !wipe_o.active;

endmodule
