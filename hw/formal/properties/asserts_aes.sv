// The block engine's own assertions, behind the issue stage. Words of any kind may come to that stage,
// but a key's size is one of the three.

module asserts_aes_proof
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
#(
    parameter int LANES     = 4,
    parameter int FAST_KEYS = 0
) (
    input logic   clk_i, reset_i, in_valid_i, finish_ready_i, chains_back_i,
    input issue_t in_i
);

  logic working;
  wipe_t wipe_i;
  aes_request_t request;
  aes_response_t response;

  long_wipe u_wipe (.clk_i, .reset_i, .wipe_o(wipe_i), .working_o(working));

  aesha3_cipher_issue u_issue (
      .*, .in_ready_o(), .finish_valid_o(), .finish_o(), .finished_i('0),
      .aes_o(request), .aes_i(response), .result_valid_o(), .result_o()
  );
  aesha3_aes #(LANES, FAST_KEYS != 0) u_aes (
      .*, .aes_i(request), .aes_o(response), .mixing_o(), .p_o(), .q_o(), .sums_i('{default: '0})
  );

  always_comb assume (!(in_valid_i && in_i.is_key) || in_i.key_size != aesha3_job_pkg::KEY_SIZE_REUSE);

  always_comb if (working) begin
    expands_behind_a_block: cover (response.round_key.valid && response.result_valid);
    starts_while_it_expands: cover (request.block_valid && response.block_ready && u_aes.busy);
  end

endmodule
