// Counts down the words of a field whose length the header gives. A load wins over a step.
// With REPEATS, the step after the last word starts the same length again.

module aesha3_field_counter #(
    parameter int LENGTH_BITS = 28,
    parameter bit REPEATS     = 1'b0
) (
    input  logic                   clk_i,
    input  logic                   load_i,
    input  logic [LENGTH_BITS-1:0] length_i,
    input  logic                   step_i,
    output logic [LENGTH_BITS-5:0] whole_words_o,  // still to come, this one included
    output logic                   last_o,
    output logic [            3:0] bytes_o         // of this word; zero means all sixteen
);

  logic [LENGTH_BITS-5:0] first_words_q;
  logic [3:0] tail_q;
  logic one_word, one_word_q;

  assign bytes_o  = last_o ? tail_q : '0;
  assign one_word = length_i[LENGTH_BITS-1:5] == '0 && length_i[4:0] <= 5'd16;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      whole_words_o <= whole_words_o - 1'b1;
      last_o <= int'(whole_words_o) == (tail_q == '0 ? 2 : 1);
      if (REPEATS && last_o) {whole_words_o, last_o} <= {first_words_q, one_word_q};
    end
    if (load_i) begin
      {whole_words_o, tail_q, last_o} <= {length_i, one_word};
      {first_words_q, one_word_q} <= {length_i[LENGTH_BITS-1:4], one_word};
    end
  end

endmodule
