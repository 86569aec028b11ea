// One round but for iota, from a register that takes `state_i` every cycle. With STAGES = 2 there
// is a second register, between theta's second step and the SixIE network.

module aesha3_keccak_round #(
    parameter int STAGES = 1
) (
    input  logic        clk_i,
    input  logic [63:0] state_i[25],
    output logic [63:0] state_o[25]
);

  logic [63:0] state_q[25];

  always_ff @(posedge clk_i) state_q <= state_i;

  if (STAGES == 2) begin : g_register
    logic [63:0] parity[5], effect[5], late_state_q[25], late_effect_q[5];

    always_ff @(posedge clk_i) begin
      late_state_q  <= state_q;
      late_effect_q <= effect;
    end

    aesha3_parity u_parity (.blank_i(1'b0), .state_i(state_q), .parity_o(parity));
    aesha3_theta_effect u_effect (.parity_i(parity), .effect_o(effect));
    aesha3_sixie u_sixie (.state_i(late_state_q), .effect_i(late_effect_q), .state_o);
  end else begin : g_wire
    aesha3_wired_round u_round (.state_i(state_q), .state_o);
  end

endmodule
