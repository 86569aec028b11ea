// Gathers the job stream into 16-byte words and queues them. The bytes come from AXI4-Stream or,
// with `window_i`, from register writes; `window_i` changes only during a wipe. While `closed_i`,
// nothing is taken. A window write cannot wait: with no room it is dropped, and `overrun_o` pulses.

module aesha3_inlet
  import aesha3_pkg::*;
#(
    parameter int STREAM_BITS = 64
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  logic                   closed_i,
    input  logic                   window_i,

    input  logic                   stream_valid_i,
    output logic                   stream_ready_o,
    input  logic [STREAM_BITS-1:0] stream_data_i,

    input  logic                   window_write_i,
    input  logic [           31:0] window_data_i,
    output logic [            7:0] window_room_o,  // in words
    output logic                   overrun_o,

    output logic                   word_valid_o,
    input  logic                   word_ready_i,
    output word_t                  word_o,
    output logic                   busy_o          // a byte is arriving or inside
);

  localparam int STREAM_QUARTERS = STREAM_BITS / 32;

  word_t word_q;
  logic [1:0] quarter_q;
  logic full_q;

  logic queue_ready, room, take_beat, take_write, completes, waiting;
  logic [1:0] next_quarter;
  logic [WIPE_ADDRESS_BITS:0] queued;

  assign room = (!full_q || queue_ready) && !closed_i;
  assign stream_ready_o = room && !window_i;
  assign take_beat = stream_valid_i && stream_ready_o;
  assign take_write = window_write_i && room && window_i;
  assign overrun_o = window_write_i && !take_write;
  assign {completes, next_quarter} = {1'b0, quarter_q} + (window_i ? 3'd1 : 3'(STREAM_QUARTERS));

  always_ff @(posedge clk_i) begin
    if (queue_ready) full_q <= 1'b0;
    if (take_beat || take_write) begin
      quarter_q <= next_quarter;
      full_q <= completes;
    end
    for (int i = 0; i < 4; i++) begin
      if (take_write && quarter_q == 2'(i) || take_beat && quarter_q == 2'(i - i % STREAM_QUARTERS))
        word_q[32*i+:32] <= window_i ? window_data_i : stream_data_i[32*(i%STREAM_QUARTERS)+:32];
    end

    if (wipe_i.active) begin
      full_q <= 1'b0;
      quarter_q <= '0;
      word_q <= '0;
    end
  end

  aesha3_fifo #(
      .entry_t(word_t)
  ) u_queue (
      .clk_i,
      .wipe_i,
      .in_valid_i (full_q),
      .in_ready_o (queue_ready),
      .in_i       (word_q),
      .out_valid_o(word_valid_o),
      .out_ready_i(word_ready_i),
      .out_o      (word_o),
      .queued_o   (queued),
      .waiting_o  (waiting)
  );

  assign window_room_o = window_i && !full_q ? 8'(2 ** WIPE_ADDRESS_BITS) - 8'(queued) : '0;
  assign busy_o = take_beat || take_write || quarter_q != '0 || full_q || waiting || word_valid_o;

endmodule
