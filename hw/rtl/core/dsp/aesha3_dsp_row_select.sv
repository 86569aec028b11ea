// Row `y_i` of a state, in two LUTs a bit. The second has inputs to spare for its reader.

module aesha3_dsp_row_select
  import aesha3_dsp_pkg::*;
(
    input  logic [ 2:0] y_i,
    input  logic [63:0] state_i[25],
    output row_t        row_o
);

  for (genvar x = 0; x < 5; x++) begin : g_lane
    logic [63:0] of_four;

    aesha3_mux4 u_mux (
        .select_i(y_i[1:0]),
        .a_i     (state_i[x]),
        .b_i     (state_i[x+5]),
        .c_i     (state_i[x+10]),
        .d_i     (state_i[x+15]),
        .chosen_o(of_four)
    );

    assign row_o[x] = y_i[2] ? state_i[x+20] : of_four;
  end

endmodule
