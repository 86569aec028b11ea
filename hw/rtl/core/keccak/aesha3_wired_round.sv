// One round but for iota, in three LUT levels and with no register.

module aesha3_wired_round (
    input  logic [63:0] state_i[25],
    output logic [63:0] state_o[25]
);

  logic [63:0] parity[5], effect[5];

  aesha3_parity u_parity (.blank_i(1'b0), .state_i, .parity_o(parity));
  aesha3_theta_effect u_effect (.parity_i(parity), .effect_o(effect));
  aesha3_sixie u_sixie (.state_i, .effect_i(effect), .state_o);

endmodule
