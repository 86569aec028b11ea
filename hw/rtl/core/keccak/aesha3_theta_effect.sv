// Theta's second step: what each column takes from its two neighbours' parities.

module aesha3_theta_effect #(
    parameter int LANE_BITS = 64
) (
    input  logic [LANE_BITS-1:0] parity_i[5],
    output logic [LANE_BITS-1:0] effect_o[5]
);

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    localparam int BEFORE = (x + 4) % 5;
    localparam int AFTER = (x + 1) % 5;
    assign effect_o[x] = parity_i[BEFORE] ^
        {parity_i[AFTER][LANE_BITS-2:0], parity_i[AFTER][LANE_BITS-1]};
  end

endmodule
