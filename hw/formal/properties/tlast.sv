// One TLAST for each batch, link by link. The queues between the links are the FIFO's proof.
//
//   last or refused header -> closing ticket -> (queue) -> last word -> (queue) -> TLAST

module tlast_rules
  import aesha3_pkg::*;
(
    input logic    aclk, aresetn, resetting, window,
    input logic    accepted, refused, in_batch,
    input job_t    job,
    input logic    ticket_valid, ticket_ready,
    input ticket_t ticket,
    input logic    retires, retired_closes, retires_status, engine_ends,
    input logic    result_valid, result_ready, result_last,
    input logic    last_word_leaves, batch_done,
    input logic    m_axis_tvalid, m_axis_tready, m_axis_tlast
);

  logic started, ticket_owed_q, word_owed_q, batch_ends, closes, marks, tlast;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  assign batch_ends = refused || accepted && job.last;
  assign closes = ticket_valid && ticket_ready && ticket.ends_batch;
  assign marks = result_valid && result_ready && result_last;
  assign tlast = m_axis_tvalid && m_axis_tready && m_axis_tlast;

  always_ff @(posedge aclk) begin
    ticket_owed_q <= (ticket_owed_q || batch_ends) && !closes && !resetting;
    word_owed_q <= (word_owed_q && !marks || retires && retired_closes) && !resetting;
  end

  always_comb if (started && !resetting) begin
    no_spare_ticket: assert (!closes || ticket_owed_q || batch_ends);
    no_lost_ticket: assert (!ticket_owed_q || in_batch && !accepted && !refused);
    retires_with_result: assert (retires == (engine_ends || retires && retires_status));
    one_last_word: assert (word_owed_q == (result_valid && result_last));
    no_overwritten_word: assert (!(retires && word_owed_q) || marks);
    one_done: assert (batch_done == last_word_leaves);
    one_tlast: assert (tlast == (last_word_leaves && !window));

    batch_with_no_result: cover (closes && ticket_owed_q);
    refusal: cover (closes && refused);
    last_beat: cover (tlast);
  end

endmodule

bind aesha3_top tlast_rules u_rules (
    .*,
    .window(u_bus.window),
    .batch_done(u_bus.batch_done),
    .accepted(progress.accepted),
    .refused(progress.refused),
    .in_batch(progress.in_batch),
    .retires(u_framer.u_tickets.out_valid_o && u_framer.u_tickets.out_ready_i),
    .retired_closes(u_framer.ticket.ends_batch),
    .retires_status(u_framer.ticket.source >= aesha3_pkg::SOURCE_STATUS),
    .engine_ends(ciphered_valid && ciphered_ready && ciphered.last ||
                 hashed_valid && hashed_ready && hashed.last),
    .last_word_leaves(u_bus.u_outlet.u_queue.out_valid_o && u_bus.u_outlet.u_queue.out_ready_i &&
                      u_bus.u_outlet.u_queue.out_o[128])
);
