// The permutation's round is FIPS 202's, for every state and each of the 24 round constants: SixIE
// through the unified XOR section, with the AES side at zero, or the round split before chi.

module round_proof
  import aesha3_keccak_pkg::*;
#(
    parameter int SIXIE = 1
) (
    input fips202::state_t state_i,
    input logic [4:0]      index_i
);

  logic [63:0] state_lanes[25], parity[5], chi[25], iota;
  fips202::state_t result, expected;

  aesha3_parity u_parity (.blank_i(1'b0), .state_i(state_lanes), .parity_o(parity));

  if (SIXIE != 0) begin : g_sixie
    logic [63:0] effect[5];

    aesha3_unified_xor u_xor (
        .parity_i(parity), .effect_o(effect), .p_i('{default: '0}), .q_i('{default: '0}), .sums_o()
    );
    aesha3_sixie u_sixie (.state_i(state_lanes), .effect_i(effect), .state_o(chi));
  end else begin : g_split
    logic [63:0] moved[25];

    aesha3_split_theta u_theta (
        .round_i(1'b1), .keep_i('1), .state_i(state_lanes), .parity_i(parity), .state_o(moved)
    );
    aesha3_split_chi u_chi (
        .round_i(1'b1), .absorb_i(1'b0), .state_i(moved), .block_i(state_lanes), .state_o(chi)
    );
  end

  assign iota = spread_round_constant(ROUND_CONSTANTS[index_i]);

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign state_lanes[lane] = state_i[lane%5][lane/5];
    assign result[lane%5][lane/5] = chi[lane] ^ (lane == 0 ? iota : '0);
  end

  assign expected = fips202::round(state_i, fips202::RC[index_i]);

  always_comb if (index_i < 24) begin
    equal: assert (result == expected);

    last_constant: cover (state_i == 0 && index_i == 23 && result == 64'h8000000080008008);
  end

endmodule
