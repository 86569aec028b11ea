// The wipe after a batch loses nothing, by stream or by window. What was accepted and not yet parsed,
// the results owed, and what was framed and not yet delivered are counted at the handshakes. Only a
// reset clears the counts, and during any other wipe they are zero.

module self_wipe_bytes_rules #(
    parameter int BITS = 64
) (
    input logic aclk, aresetn, resetting, wiping, window, holding, overrun, window_traffic,
    input logic s_axis_tvalid, s_axis_tready, written, word_valid, word_ready,
    input logic ticket_valid, ticket_ready, retires,
    input logic result_valid, result_ready, m_axis_tvalid, m_axis_tready, read
);

  localparam int BEAT = BITS / 32;  // all in quarters of a word

  logic started, enters, empty;
  logic [7:0] unparsed_q, owed_q, undelivered_q;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  assign enters = s_axis_tvalid && s_axis_tready || written;
  assign empty = !enters && unparsed_q == 0 && owed_q == 0 && !result_valid && undelivered_q == 0;

  always_ff @(posedge aclk) begin
    unparsed_q <= unparsed_q + (s_axis_tvalid && s_axis_tready ? BEAT : 0) + written -
        (word_valid && word_ready ? 4 : 0);
    owed_q <= owed_q + (ticket_valid && ticket_ready) - retires;
    undelivered_q <= undelivered_q + (result_valid && result_ready ? 4 : 0) -
        (m_axis_tvalid && m_axis_tready ? BEAT : 0) - read;
    if (resetting) {unparsed_q, owed_q, undelivered_q} <= '0;
  end

  always_comb if (started && !resetting) begin
    loses_nothing: assert (!wiping || empty && !ticket_valid);
    holding_is_exact: assert (holding == !empty);
    window_write_waits: assert (!(wiping && overrun));
    drops_only_when_full: assert (!(overrun && window) || unparsed_q >= 4 * 33);

    by_stream: cover (wiping && !window);
    by_window: cover (wiping && window && window_traffic);
  end

  // Lemmas about the inside, proved with the rest. They make the properties inductive.
  `define ENTRIES(fifo) (8'(fifo.queued_o) + fifo.out_valid_o)
  `define SOUND(fifo) (fifo.queued_o <= 32 && fifo.waiting_o == (fifo.queued_o != 0))

  logic [1:0] in_quarter, out_quarter;

  assign {in_quarter, out_quarter} = {u_bus.u_inlet.quarter_q, u_bus.u_outlet.quarter_q};

  always_comb if (started) begin
    lemma_wiper: assert ((wiping || !resetting) && (u_bus.closed || !wiping));
    if (!resetting) begin
      lemma_parser: assert (!u_parser.at_header_q || !u_parser.in_field_q && !u_parser.part_o.report);
      lemma_queues: assert (`SOUND(u_bus.u_inlet.u_queue) && `SOUND(u_framer.u_tickets) &&
                            `SOUND(u_bus.u_outlet.u_queue));
      lemma_quarters: assert ((window || in_quarter % BEAT == 0 && out_quarter % BEAT == 0) &&
                              (in_quarter == 0 || !u_bus.u_inlet.full_q) &&
                              (out_quarter == 0 || u_bus.u_outlet.valid));
      lemma_unparsed: assert (unparsed_q ==
                              4 * (`ENTRIES(u_bus.u_inlet.u_queue) + u_bus.u_inlet.full_q) + in_quarter);
      lemma_owed: assert (owed_q == `ENTRIES(u_framer.u_tickets));
      lemma_undelivered: assert (undelivered_q == 4 * `ENTRIES(u_bus.u_outlet.u_queue) - out_quarter);
    end
  end

endmodule

bind aesha3_top self_wipe_bytes_rules #(STREAM_BITS) u_rules (
    .*,
    .wiping (wipe.active),
    .window (u_bus.window),
    .holding(u_bus.u_control.holding_i),
    .overrun(u_bus.overrun),
    .written(u_bus.to_registers.WINDOW_IN.wr_ack && !u_bus.overrun),
    .read   (u_bus.window_read && !u_bus.underrun),
    .window_traffic(u_traffic.followed_o),
    .retires(u_framer.u_tickets.out_valid_o && u_framer.u_tickets.out_ready_i)
);
