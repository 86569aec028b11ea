// The input stream: exactly the beats with TVALID and TREADY enter the inlet's queue, in order.
// Only a reset drops a beat. The source need not obey any rule. wiper.sv bounds `closed`.

module stream_in_rules #(
    parameter int BITS = 64
) (
    input logic            aclk, aresetn, resetting, closed, window,
    input logic            s_axis_tvalid, s_axis_tready,
    input logic [BITS-1:0] s_axis_tdata,
    input logic            queue_valid, queue_ready,
    input logic [   127:0] queue_data
);

  localparam int BEATS = 128 / BITS;

  logic started, take, push;
  logic [2:0] beats_q, place;
  logic [127:0] word_q;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  assign take = s_axis_tvalid && s_axis_tready;
  assign push = queue_valid && queue_ready;
  assign place = push ? 0 : beats_q;

  always_ff @(posedge aclk) begin
    beats_q <= place + 3'(take);
    for (int i = 0; i < BEATS; i++) if (take && place == i) word_q[BITS*i+:BITS] <= s_axis_tdata;
    if (resetting || window) beats_q <= 0;
  end

  always_comb if (started) begin
    if (resetting || window) begin
      takes_nothing: assert (!s_axis_tready);
    end else begin
      whole_words: assert (beats_q <= BEATS && queue_valid == (beats_q == BEATS));
      same_bytes: assert (!queue_valid || queue_data == word_q);
      ready_with_room: assert (s_axis_tready || !queue_ready || closed);

      back_to_back: cover (push && take && queue_data != 0);
    end
  end

endmodule

bind aesha3_top stream_in_rules #(STREAM_BITS) u_rules (
    .*,
    .closed     (u_bus.closed),
    .window     (u_bus.window),
    .queue_valid(u_bus.u_inlet.u_queue.in_valid_i),
    .queue_ready(u_bus.u_inlet.u_queue.in_ready_o),
    .queue_data (u_bus.u_inlet.u_queue.in_i)
);
