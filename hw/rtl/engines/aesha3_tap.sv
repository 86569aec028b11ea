// The hash engine's input in a design with AES: its own jobs and, in their turn, the ciphertext of
// CTR jobs with a tap. To the engine such a job is one that continues a slot and keeps it open.
//
// Both come through queues, so the parser runs ahead while ciphertext is still in the lanes. The
// parser gives each job's header as `header_valid_i` takes it, and only when `in_ready_o`.
//
// With BURSTS, the lanes hold Keccak up while they work, and each start costs their latency. Then
// `pause_o` keeps AES back from when this queue and the cipher engine's are full until both empty.

module aesha3_tap
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
#(
    parameter bit BURSTS = 1'b1
) (
    input  logic    clk_i,
    input  wipe_t   wipe_i,

    input  logic    header_valid_i,
    input  field_e  field_i,
    input  logic    in_valid_i,
    output logic    in_ready_o,
    input  beat_t   in_i,

    input  logic    text_valid_i,
    output logic    text_ready_o,
    input  beat_t   text_i,
    input  logic    cipher_full_i,
    output logic    pause_o,

    output header_t job_o,
    output field_e  field_o,
    output logic    empty_o,
    output logic    out_valid_o,
    input  logic    out_ready_i,
    output beat_t   out_o
);

  typedef struct packed {
    logic  is_header;
    logic  is_context;
    beat_t beat;
  } item_t;

  item_t arriving, item;
  beat_t text;
  header_t header;
  logic item_valid, text_valid, tapping_q;
  logic [WIPE_ADDRESS_BITS:0] text_queued;

  assign arriving = '{is_header: header_valid_i, is_context: field_i == FIELD_CONTEXT, beat: in_i};

  aesha3_fifo #(
      .WIDTH($bits(item_t))
  ) u_jobs (
      .clk_i,
      .wipe_i,
      .in_valid_i (header_valid_i || in_valid_i),
      .in_ready_o,
      .in_data_i  (arriving),
      .out_valid_o(item_valid),
      .out_ready_i(!tapping_q && (item.is_header || out_ready_i)),
      .out_data_o (item),
      .queued_o   ()
  );

  aesha3_fifo #(
      .WIDTH($bits(beat_t))
  ) u_text (
      .clk_i,
      .wipe_i,
      .in_valid_i (text_valid_i),
      .in_ready_o (text_ready_o),
      .in_data_i  (text_i),
      .out_valid_o(text_valid),
      .out_ready_i(tapping_q && out_ready_i),
      .out_data_o (text),
      .queued_o   (text_queued)
  );

  assign header = item.beat.data;
  assign out_valid_o = tapping_q ? text_valid : item_valid && !item.is_header;
  assign out_o = tapping_q ? text : item.beat;
  assign field_o = !tapping_q && item.is_context ? FIELD_CONTEXT : FIELD_PAYLOAD;

  always_ff @(posedge clk_i) begin
    if (tapping_q) begin
      if (text_valid && out_ready_i && text.last) tapping_q <= 1'b0;
    end else if (item_valid && item.is_header) begin
      job_o <= header;
      empty_o <= header.length == '0;
      tapping_q <= header.tap != TAP_NONE && header.length != '0;
    end

    if (BURSTS && cipher_full_i && !text_ready_o) pause_o <= 1'b1;
    if (text_queued == '0 || wipe_i.active) pause_o <= 1'b0;

    if (wipe_i.active) begin
      job_o <= '0;
      empty_o <= 1'b0;
      tapping_q <= 1'b0;
    end
  end

endmodule
