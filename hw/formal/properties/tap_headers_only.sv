// Only headers steer the tap. Two taps get what `headers_only` shows to be the same: handshakes,
// headers, and each beat's size. All that they put out, but a beat's data, must be the same.
//
// The queues' RAMs are left free. What goes into them is proved to differ only in a beat's data, so
// by the FIFO's proof the same may be assumed of what comes out.

module tap_headers_only_proof
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
#(
    parameter bit BURSTS = 1'b1
) (
    input logic   clk_i, header_valid_i, in_valid_i, text_valid_i, cipher_full_i, out_ready_i,
    input wipe_t  wipe_i,
    input field_e field_i,
    input beat_t  in_i, other_in_i, text_i, other_text_i
);

  typedef struct packed {
    logic  is_header;
    logic  is_context;
    beat_t beat;
  } item_t;

  function automatic logic same_size(beat_t a, b);
    return a.bytes == b.bytes && a.last == b.last;
  endfunction

  function automatic logic same_item(item_t a, b);
    return a.is_header == b.is_header && a.is_context == b.is_context &&
        (a.is_header ? a.beat.data == b.beat.data : same_size(a.beat, b.beat));
  endfunction

  logic started, differed_q;

  first_reset u_reset (.clk_i, .reset_i(wipe_i.active), .started_o(started));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    beat_t in, text, out_o;
    header_t job_o;
    field_e field_o;
    logic in_ready_o, text_ready_o, pause_o, empty_o, out_valid_o;

    always_comb begin
      in = i == 0 ? in_i : other_in_i;
      if (header_valid_i) in.data = in_i.data;
      else if (in_valid_i) {in.bytes, in.last} = {in_i.bytes, in_i.last};
      text = i == 0 ? text_i : other_text_i;
      if (text_valid_i) {text.bytes, text.last} = {text_i.bytes, text_i.last};
    end

    aesha3_tap #(.BURSTS(BURSTS)) u (.*, .in_i(in), .text_i(text));
  end

  always_ff @(posedge clk_i) begin
    if (g_copy[0].out_valid_o && g_copy[0].out_o != g_copy[1].out_o) differed_q <= 1'b1;
    if (wipe_i.active) differed_q <= 1'b0;
  end

  `define SAME(signal) (g_copy[0].signal == g_copy[1].signal)
  `define BOTH(signal) g_copy[0].signal, g_copy[1].signal

  always_comb if (started) begin
    same_handshakes: assert (`SAME(in_ready_o) && `SAME(text_ready_o) && `SAME(out_valid_o));
    same_pause: assert (`SAME(pause_o));
    same_job: assert (`SAME(job_o) && `SAME(field_o) && `SAME(empty_o));
    same_beat: assert (!g_copy[0].out_valid_o || same_size(`BOTH(out_o)));

    same_jobs_queued: assert (`SAME(u.u_jobs.push) && `SAME(u.u_jobs.queued_o) &&
                              (!g_copy[0].u.u_jobs.push || same_item(`BOTH(u.u_jobs.in_data_i))));
    same_text_queued: assert (`SAME(u.u_text.push) && `SAME(u.u_text.queued_o) &&
                              (!g_copy[0].u.u_text.push || same_size(`BOTH(u.u_text.in_data_i))));
    if (g_copy[0].u.u_jobs.queued_o != 0) assume (same_item(`BOTH(u.u_jobs.oldest)));
    if (g_copy[0].u.u_text.queued_o != 0) assume (same_size(`BOTH(u.u_text.oldest)));

    tap_after_different_data: cover (differed_q && g_copy[0].u.tapping_q && g_copy[0].out_valid_o);
  end

  // Lemmas about the inside, proved with the rest. They make the properties inductive.
  always_comb if (started) begin
    lemma_state: assert (`SAME(u.tapping_q) && `SAME(u.item_valid) && `SAME(u.text_valid));
    lemma_heads: assert (same_item(`BOTH(u.item)) && same_size(`BOTH(u.text)));
  end

endmodule
