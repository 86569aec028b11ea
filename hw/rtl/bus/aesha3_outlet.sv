// Queues result words and cuts them into AXI4-Stream beats or, with `window_i`, register reads.
// `window_i` changes only during a wipe, so the window never shows what the stream asked for.
// A window read cannot wait: with no result it gives zero, and `underrun_o` pulses.

module aesha3_outlet
  import aesha3_pkg::*;
#(
    parameter int STREAM_BITS = 64
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  logic                   window_i,

    input  logic                   word_valid_i,
    output logic                   word_ready_o,
    input  word_t                  word_i,
    input  logic                   word_last_i,

    output logic                   stream_valid_o,
    input  logic                   stream_ready_i,
    output logic [STREAM_BITS-1:0] stream_data_o,
    output logic                   stream_last_o,

    input  logic                   window_read_i,
    output logic [           31:0] window_data_o,
    output logic [            7:0] window_ready_o,  // in words
    output logic                   underrun_o,

    output logic                   batch_done_o,    // the last byte of a batch is leaving
    output logic                   busy_o           // a byte is inside
);

  localparam int STREAM_QUARTERS = STREAM_BITS / 32;

  word_t word;
  logic [1:0] quarter_q, next_quarter;
  logic [WIPE_ADDRESS_BITS:0] queued;
  logic valid, last, window_valid, give, completes, ends_word, waiting;

  aesha3_fifo #(
      .entry_t(logic [$bits(word_t):0])
  ) u_queue (
      .clk_i,
      .wipe_i,
      .in_valid_i (word_valid_i),
      .in_ready_o (word_ready_o),
      .in_i       ({word_last_i, word_i}),
      .out_valid_o(valid),
      .out_ready_i(window_i ? window_read_i && &quarter_q : stream_ready_i && ends_word),
      .out_o      ({last, word}),
      .queued_o   (queued),
      .waiting_o  (waiting)
  );

  assign stream_valid_o = valid && !wipe_i.active && !window_i;
  assign window_valid = valid && !wipe_i.active && window_i;
  assign give = stream_valid_o && stream_ready_i || window_valid && window_read_i;
  assign {completes, next_quarter} = {1'b0, quarter_q} + (window_i ? 3'd1 : 3'(STREAM_QUARTERS));

  assign ends_word = 32'(quarter_q) / STREAM_QUARTERS == 4 / STREAM_QUARTERS - 1;
  assign stream_data_o = word[STREAM_BITS*(32'(quarter_q)/STREAM_QUARTERS)+:STREAM_BITS];
  assign stream_last_o = last && ends_word;

  assign window_data_o = window_valid ? word[32*quarter_q+:32] : '0;
  assign window_ready_o = window_valid ? 8'(queued) + 8'd1 : '0;
  assign underrun_o = window_read_i && !window_valid;

  assign batch_done_o = give && last && completes;
  assign busy_o = valid || waiting;

  always_ff @(posedge clk_i) begin
    if (give) quarter_q <= next_quarter;
    if (wipe_i.active) quarter_q <= '0;
  end

endmodule
