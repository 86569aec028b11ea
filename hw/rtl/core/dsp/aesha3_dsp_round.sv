// Theta, rho, pi and chi on 130 DSP48E2 slices and no LUTs, after Kundi and Aziz (2016).
//
// A pipeline that never stops: `state_o` comes from registers, 4 clocks after `state_i`. No path
// has more than two slices, and those are joined by their cascade.

module aesha3_dsp_round
  import aesha3_dsp_pkg::*;
(
    input  logic        clk_i,
    input  logic [63:0] state_i[25],
    output logic [63:0] state_o[25]
);

  row_t rows[5], partial, effect;
  row_t [4:0] state, mixed, moved, next, second, chi;
  logic [63:0] mixed_lanes[25], moved_lanes[25];
  logic [cascade_bits(320)-1:0] two_rows, four_rows, all_but_partial;
  logic [cascade_bits(1600)-1:0] product;

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign state[lane/5][lane%5] = state_i[lane];
    assign mixed_lanes[lane] = mixed[lane/5][lane%5];
    assign moved[lane/5][lane%5] = moved_lanes[lane];
    assign state_o[lane] = chi[lane/5][lane%5];
  end

  for (genvar y = 0; y < 5; y++) begin : g_row
    assign rows[y] = from_ahead(state[y], 4);
    assign next[y] = from_ahead(moved[y], 1);
    assign second[y] = from_ahead(moved[y], 2);
  end

  // Clock 1: the parity of four rows, each column's in the place of the column after it.
  aesha3_dsp_bank #(.ULTRASCALE(1'b1)) u_two_rows (
      .clk_i, .clear_i(1'b0), .operands_i(AB_C),
      .ab_i(rows[0]), .c_i(rows[1]), .cascade_i('0),
      .p_o(), .cascade_o(two_rows)
  );
  aesha3_dsp_bank #(.ULTRASCALE(1'b1), .P_DELAY(1)) u_four_rows (
      .clk_i, .clear_i(1'b0), .operands_i(AB_C_CASCADE),
      .ab_i(rows[2]), .c_i(rows[3]), .cascade_i(two_rows),
      .p_o(partial), .cascade_o(four_rows)
  );

  // Clock 2: theta's effect, from that parity and the fifth row.
  aesha3_dsp_bank #(.ULTRASCALE(1'b1), .AB_DELAY(1), .C_DELAY(1)) u_fifth_row (
      .clk_i, .clear_i(1'b0), .operands_i(AB_C_CASCADE),
      .ab_i(rows[4]), .c_i(turned(from_ahead(rows[4], 2))), .cascade_i(four_rows),
      .p_o(), .cascade_o(all_but_partial)
  );
  aesha3_dsp_bank #(.ULTRASCALE(1'b1), .P_DELAY(1)) u_effect (
      .clk_i, .clear_i(1'b0), .operands_i(AB_CASCADE),
      .ab_i(turned(from_ahead(partial, 2))), .c_i('0), .cascade_i(all_but_partial),
      .p_o(effect), .cascade_o()
  );

  // Clock 3: theta. The state has waited in the slices' input registers.
  aesha3_dsp_bank #(.WIDTH(1600), .ULTRASCALE(1'b1), .AB_DELAY(2), .P_DELAY(1)) u_theta (
      .clk_i, .clear_i(1'b0), .operands_i(AB_C),
      .ab_i(state), .c_i({5{effect}}), .cascade_i('0),
      .p_o(mixed), .cascade_o()
  );

  aesha3_theta_rho_pi u_rho_pi (
      .state_i (mixed_lanes),
      .effect_i('{default: '0}),
      .state_o (moved_lanes)
  );

  // Clock 4: chi.
  aesha3_dsp_bank #(.WIDTH(1600), .ULTRASCALE(1'b1), .LOGIC(LOGIC_AND_NOT)) u_product (
      .clk_i, .clear_i(1'b0), .operands_i(AB_C),
      .ab_i(second), .c_i(next), .cascade_i('0),
      .p_o(), .cascade_o(product)
  );
  aesha3_dsp_bank #(.WIDTH(1600), .ULTRASCALE(1'b1), .P_DELAY(1)) u_chi (
      .clk_i, .clear_i(1'b0), .operands_i(AB_CASCADE),
      .ab_i(moved), .c_i('0), .cascade_i(product),
      .p_o(chi), .cascade_o()
  );

endmodule
