// The output stream: a beat holds until it is taken, unless a reset withdraws it. Each word of the
// outlet's queue leaves once, in order, with its `last` on its last beat.

module stream_out_rules #(
    parameter int BITS = 64
) (
    input logic              aclk, aresetn, soft_reset, resetting, window,
    input logic              m_axis_tvalid, m_axis_tready, m_axis_tlast,
    input logic [  BITS-1:0] m_axis_tdata,
    input logic [BITS/8-1:0] m_axis_tkeep,
    input logic              queue_valid, queue_ready, queue_last,
    input logic [     127:0] queue_data
);

  logic started, was_reset_q, waited_q, give, ends_word;
  logic [1:0] beat_q;
  logic [BITS:0] offered_q;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  assign give = m_axis_tvalid && m_axis_tready;
  assign ends_word = beat_q == 128 / BITS - 1;

  always_ff @(posedge aclk) begin
    was_reset_q <= !aresetn || soft_reset;
    waited_q <= m_axis_tvalid && !m_axis_tready;
    offered_q <= {m_axis_tlast, m_axis_tdata};
    if (give) beat_q <= ends_word ? 0 : beat_q + 1;
    if (resetting) beat_q <= 0;
  end

  always_comb if (started) begin
    if (was_reset_q) begin
      quiet_after_reset: assert (!m_axis_tvalid);
    end else if (waited_q) begin
      holds: assert (m_axis_tvalid && {m_axis_tlast, m_axis_tdata} == offered_q);
      stalled_last_beat: cover (give && m_axis_tlast);
    end
    offers_without_ready: assert (m_axis_tvalid == (queue_valid && !resetting && !window));
    if (m_axis_tvalid) begin
      same_bytes: assert (m_axis_tdata == queue_data[BITS*beat_q+:BITS] && m_axis_tkeep == '1);
      last_on_last_beat: assert (m_axis_tlast == (queue_last && ends_word));
      leaves_once: assert (queue_ready == (give && ends_word));
    end
  end

endmodule

bind aesha3_top stream_out_rules #(STREAM_BITS) u_rules (
    .*,
    .soft_reset (u_bus.from_registers.RESET.req),
    .window     (u_bus.window),
    .queue_valid(u_bus.u_outlet.u_queue.out_valid_o),
    .queue_ready(u_bus.u_outlet.u_queue.out_ready_i),
    .queue_last (u_bus.u_outlet.u_queue.out_o[128]),
    .queue_data (u_bus.u_outlet.u_queue.out_o[127:0])
);
