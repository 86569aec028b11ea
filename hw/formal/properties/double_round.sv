// From any state, one cycle of the double core is two of FIPS 202's rounds. `permutation` proves that
// it has the right constants.

module double_round_proof
  import aesha3_keccak_pkg::*;
(
    input logic            clk_i, wipe_i,
    input keccak_request_t request_i,
    input logic [63:0]     block_i[25]
);

  logic [63:0] result_o[25];
  fips202::state_t state, between, result;

  aesha3_keccak #(.CHAINED(2)) u (
      .*, .response_o(), .hold_i(1'b0), .parity_o(), .effect_i('{default: '0})
  );

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign state[lane%5][lane/5]  = u.state_q[lane];
    assign between[lane%5][lane/5] = u.g_sixie.g_chained.between[lane];
    assign result[lane%5][lane/5] = result_o[lane];
  end

  always_comb begin
    first: assert (between == fips202::round(state, u.iota[0]));
    second: assert (result == fips202::round(between, u.iota[1]));

    spreads_a_constant: cover (state == 0 && result[1][0] != 0);
  end

endmodule
