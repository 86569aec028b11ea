// The block engine's own assertions, behind the issue stage. Words of any kind may come to that stage,
// but a key's size is one of the three.

module asserts_aes_proof
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
#(
    parameter int LANES = 4
) (
    input logic   clk_i, reset_i, in_valid_i, finish_ready_i, chains_back_i,
    input issue_t in_i
);

  logic started;
  wipe_t wipe_i;
  aes_request_t request;
  aes_response_t response;
  logic [2:0] wiping_q;

  first_reset u_reset (.clk_i, .reset_i, .started_o(started));

  // A wipe lasts eight cycles or more.
  always_ff @(posedge clk_i) wiping_q <= reset_i ? '1 : wiping_q - (wiping_q != 0);
  assign wipe_i = '{active: reset_i || wiping_q != 0, address: '0};

  always_comb assume (!(in_valid_i && in_i.is_key) || in_i.key_size != aesha3_job_pkg::KEY_SIZE_REUSE);

  aesha3_cipher_issue u_issue (
      .*, .in_ready_o(), .finish_valid_o(), .finish_o(), .finished_i('0),
      .aes_o(request), .key_ready_i(response.key_ready), .block_ready_i(response.block_ready)
  );
  aesha3_aes #(LANES) u_aes (
      .*, .aes_i(request), .aes_o(response), .mixing_o(), .p_o(), .q_o(), .sums_i('{default: '0})
  );

  always_comb if (started && !wipe_i.active) begin
    expands_behind_a_block: cover (u_aes.expanding && response.result_valid);
    ends_an_expansion: cover (u_aes.expanded);
  end

endmodule
