// Theta's first step: the parity of each column, or zero with `blank_i`. One LUT a bit.

(* keep_hierarchy = "yes" *)
module aesha3_parity #(
    parameter int LANE_BITS = 64
) (
    input  logic                 blank_i,
    input  logic [LANE_BITS-1:0] state_i [25],
    output logic [LANE_BITS-1:0] parity_o[ 5]
);

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign parity_o[x] = blank_i ? '0 :
        state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
  end

endmodule
