// Only headers steer the parser. Two parsers get the same headers and handshakes, but any two keys,
// contexts and payloads; everything that they put out, but a beat's data, must be the same.

module headers_only_proof
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
#(
    parameter int HASH_CORE = 0
) (
    input logic  clk_i, wipe_i, word_valid_i, cipher_ready_i, hash_ready_i, ticket_ready_i,
    input logic  header_room_i,
    input word_t word_i, other_word_i
);

  logic started, differed_q;

  first_reset u_reset (.clk_i, .reset_i(wipe_i), .started_o(started));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    word_t word;
    header_t job_o;
    field_e field_o;
    beat_t beat_o;
    ticket_t ticket_o;
    fault_e fault_o;
    logic word_ready_o, empty_o, cipher_valid_o, hash_valid_o, ticket_valid_o;
    logic accepted_o, refused_o, in_batch_o, hash_header_o;
    logic [23:0] words_left_o;
    logic [255:0] seen;

    assign word = i == 0 || g_copy[0].u_parser.take_header ? word_i : other_word_i;

    aesha3_parser #(.HASH_CORE(HASH_CORE)) u_parser (.*, .word_i(word));

    assign seen = {
      {word_ready_o, cipher_valid_o, hash_valid_o, ticket_valid_o, field_o},
      {accepted_o, refused_o, in_batch_o, hash_header_o, fault_o},
      ticket_valid_o ? ticket_o : '0,
      cipher_valid_o || hash_valid_o ? {job_o, words_left_o, empty_o, beat_o.bytes, beat_o.last} : '0
    };
  end

  always_ff @(posedge clk_i) begin
    if (g_copy[0].cipher_valid_o && cipher_ready_i && word_i != other_word_i) differed_q <= 1'b1;
    if (wipe_i) differed_q <= 1'b0;
  end

  always_comb if (started) begin
    same: assert (g_copy[0].seen == g_copy[1].seen);
    tap_gets_headers: assert (!g_copy[0].hash_header_o || g_copy[0].beat_o.data == g_copy[1].beat_o.data);

    job_after_different_data: cover (differed_q && g_copy[0].accepted_o);
  end

endmodule
