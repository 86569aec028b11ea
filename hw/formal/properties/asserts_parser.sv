// The assertions are those of the parser and of the register block. This adds a reset and a cover.

module asserts_parser_covers (
    input logic aclk, aresetn, resetting, hash_job_valid, ticket_valid
);

  logic started;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  always_comb if (started && !resetting) uses_both: cover (hash_job_valid && ticket_valid);

endmodule

bind aesha3_top asserts_parser_covers u_covers (.*);
