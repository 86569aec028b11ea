// Only headers steer the parser. Two parsers get the same headers and handshakes, but any two keys,
// contexts and payloads; everything that they put out, but a beat's data, must be the same.

module headers_only_proof
  import aesha3_pkg::*;
#(
    parameter int HASH_CORE = 0
) (
    input logic  clk_i, reset_i, self_wipe_i, word_valid_i, cipher_ready_i, hash_ready_i,
    input logic  hash_job_ready_i, ticket_ready_i,
    input word_t word_i, other_word_i
);

  logic started, wipe_i, differed_q;

  first_reset u_reset (.clk_i, .reset_i, .started_o(started));

  assign wipe_i = reset_i || self_wipe_i;

  for (genvar i = 0; i < 2; i++) begin : g_copy
    word_t word;
    job_t job_o;
    parts_t part_o;
    beat_t beat_o;
    ticket_t ticket_o;
    progress_t progress_o;
    logic word_ready_o, cipher_valid_o, hash_job_valid_o, hash_valid_o, ticket_valid_o, ends_sector_o;
    logic [23:0] words_left_o;
    logic [255:0] seen;

    assign word = i == 0 || g_copy[0].u_parser.take_header ? word_i : other_word_i;

    aesha3_parser #(.HASH_CORE(HASH_CORE)) u_parser (.*, .word_i(word));

    // A lemma. With it, induction shows that the copies' registers are equal.
    always_comb assert (!(u_parser.at_header_q && (u_parser.in_field_q || part_o.report)));

    assign seen = {
      {word_ready_o, cipher_valid_o, hash_job_valid_o, hash_valid_o, ticket_valid_o},
      {progress_o, job_o, part_o},
      ticket_valid_o ? ticket_o : '0,
      cipher_valid_o || hash_valid_o ? {words_left_o, ends_sector_o, beat_o.bytes, beat_o.last} : '0
    };
  end

  always_ff @(posedge clk_i) begin
    if (g_copy[0].cipher_valid_o && cipher_ready_i && word_i != other_word_i) differed_q <= 1'b1;
    if (wipe_i) differed_q <= 1'b0;
  end

  always_comb if (started) begin
    same: assert (g_copy[0].seen == g_copy[1].seen);

    job_after_different_data: cover (differed_q && g_copy[0].progress_o.accepted);
  end

endmodule
