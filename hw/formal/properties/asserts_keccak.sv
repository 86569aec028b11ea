// The permutation's own assertion, behind the sponge engine. Any jobs and beats may come to that.

module asserts_keccak_proof
  import aesha3_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int SIXIE = 1
) (
    input logic       clk_i, in_valid_i, out_room_i, hold_i,
    input wipe_t      wipe_i,
    input hash_job_t  job_i,
    input logic [2:0] lead_i,
    input hash_beat_t in_i
);

  logic started;
  keccak_request_t request;
  keccak_response_t response;
  logic [63:0] block[25], state[25];

  first_reset u_reset (.clk_i, .reset_i(wipe_i.active), .started_o(started));

  aesha3_sponge_engine u_engine (
      .*, .in_ready_o(), .out_valid_o(), .out_o(), .out_loops_o(),
      .keccak_o(request), .keccak_i(response), .block_o(block), .state_i(state)
  );
  aesha3_keccak #(.SIXIE(SIXIE != 0)) u_keccak (
      .clk_i, .wipe_i(wipe_i.active), .request_i(request), .response_o(response),
      .block_i(block), .result_o(state), .hold_i, .parity_o(), .effect_i('{default: '0})
  );

  always_comb if (started && !wipe_i.active) gives_a_result: cover (response.result_valid);

endmodule
