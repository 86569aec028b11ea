// The hash unit's way in: queues its jobs, and gives each one's beats in turn. They are the job's
// own fields or, if it is `tapped`, a cipher job's ciphertext. So the parser runs ahead while that
// is still in the lanes. A job that `loops` is followed by a second, whose beats are its result:
// a context to store, or else a digest to hash from the outer context.
//
// `job_o` describes the beat on offer. Every ready but `out_ready_i` comes from a register.

module aesha3_tap
  import aesha3_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter bit HAS_TAP    = 1'b1,
    parameter bit HAS_LOOP   = 1'b1,
    parameter int SLOTS      = 1,
    parameter int LANE_BYTES = 8
) (
    input  logic       clk_i,
    input  wipe_t      wipe_i,

    input  logic       job_valid_i,
    output logic       job_ready_o,
    input  hash_job_t  job_i,
    input  logic       in_valid_i,
    output logic       in_ready_o,
    input  hash_beat_t in_i,

    input  logic       text_valid_i,
    output logic       text_ready_o,
    input  beat_t      text_i,
    output logic       text_waiting_o,

    input  logic       loop_valid_i,  // there is always room, since nothing passes the second job
    input  beat_t      loop_i,

    output hash_job_t  job_o,
    output logic [2:0] lead_o,  // bytes that the job's slot already has of its present lane
    output logic       out_valid_o,
    input  logic       out_ready_i,
    output hash_beat_t out_o
);

  typedef struct packed {
    hash_job_t  job;
    logic [2:0] lead;
  } entry_t;

  logic [SLOTS-1:0][2:0] leads_q;
  logic [2:0] lead;
  logic [5:0] queued;
  entry_t entry;
  hash_beat_t own;
  beat_t text, loop;
  logic job_valid, job_room, own_valid, text_valid, loop_valid, tapped, looped, again_q;

  assign lead = job_i.continues ? leads_q[slot_index(job_i.slot, SLOTS)] : '0;

  always_ff @(posedge clk_i) begin
    if (job_valid_i) leads_q[slot_index(job_i.slot, SLOTS)] <= lead + job_i.tail & 3'(LANE_BYTES - 1);
    // `job_i` holds for a cycle more, and no job follows another sooner than that.
    again_q <= HAS_LOOP && job_valid_i && job_i.loops;
    job_ready_o <= queued < 6'd24;
  end

  always_comb begin
    entry = '{job: job_i, lead: lead};
    if (again_q) begin
      {entry.job.looped, entry.job.restores, entry.job.brings} = {2'b11, job_i.saves};
      {entry.job.loops, entry.job.continues, entry.job.empty, entry.lead} = '0;
    end
  end

  aesha3_fifo #(
      .entry_t(entry_t)
  ) u_jobs (
      .clk_i,
      .wipe_i,
      .in_valid_i (job_valid_i || again_q),
      .in_ready_o (job_room),
      .in_i       (entry),
      .out_valid_o(job_valid),
      .out_ready_i(out_valid_o && out_ready_i && out_o.beat.last && (looped || !out_o.is_context)),
      .out_o      ({job_o, lead_o}),
      .queued_o   (queued),
      .waiting_o  ()
  );

  aesha3_fifo #(
      .entry_t(hash_beat_t)
  ) u_own (
      .clk_i,
      .wipe_i,
      .in_valid_i,
      .in_ready_o,
      .in_i,
      .out_valid_o(own_valid),
      .out_ready_i(job_valid && !tapped && !looped && out_ready_i),
      .out_o      (own),
      .queued_o   (),
      .waiting_o  ()
  );

  if (HAS_TAP) begin : g_text
    aesha3_fifo #(
        .entry_t(beat_t)
    ) u_text (
        .clk_i,
        .wipe_i,
        .in_valid_i (text_valid_i),
        .in_ready_o (text_ready_o),
        .in_i       (text_i),
        .out_valid_o(text_valid),
        .out_ready_i(job_valid && tapped && out_ready_i),
        .out_o      (text),
        .queued_o   (),
        .waiting_o  (text_waiting_o)
    );
  end else begin : g_no_text
    logic unused_text;

    assign unused_text = ^{text_valid_i, text_i};
    assign {text_ready_o, text_valid, text, text_waiting_o} = '0;
  end

  if (HAS_LOOP) begin : g_loop
    aesha3_fifo #(
        .entry_t(beat_t)
    ) u_loop (
        .clk_i,
        .wipe_i,
        .in_valid_i (loop_valid_i),
        .in_ready_o (),
        .in_i       (loop_i),
        .out_valid_o(loop_valid),
        .out_ready_i(job_valid && looped && out_ready_i),
        .out_o      (loop),
        .queued_o   (),
        .waiting_o  ()
    );
  end else begin : g_no_loop
    logic unused_loop;

    assign unused_loop = ^{loop_valid_i, loop_i};
    assign {loop_valid, loop} = '0;
  end

  assign tapped = HAS_TAP && job_o.tapped;
  assign looped = HAS_LOOP && job_o.looped;
  assign out_valid_o = job_valid && (tapped ? text_valid : looped ? loop_valid : own_valid);
  assign out_o = tapped ? {1'b0, text} : looped ? {job_o.brings, loop} : own;

  logic unused_room;
  assign unused_room = job_room;

`ifndef SYNTHESIS
  aesha3_assert a_a_job_has_room (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i(!(job_valid_i || again_q) || job_room && !(job_valid_i && again_q))
  );
`endif

endmodule
