// Puts results in the order of their tickets, a word a cycle. It zeroes the padding of each field,
// writes status records, and marks the last word of each batch.

module aesha3_framer
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
(
    input  logic    clk_i,
    input  wipe_t   wipe_i,

    input  logic    ticket_valid_i,
    output logic    ticket_ready_o,
    input  ticket_t ticket_i,

    input  logic    cipher_valid_i,
    output logic    cipher_ready_o,
    input  beat_t   cipher_i,
    input  logic    hash_valid_i,
    output logic    hash_ready_o,
    input  beat_t   hash_i,

    output logic    word_valid_o,
    input  logic    word_ready_i,
    output word_t   word_o,
    output logic    word_last_o,
    output logic    busy_o           // a result is owed or inside
);

  ticket_t ticket;
  status_record_t record;
  beat_t beat;
  logic has_ticket, beat_valid, advance, waiting;

  aesha3_fifo #(
      .entry_t(ticket_t)
  ) u_tickets (
      .clk_i,
      .wipe_i,
      .in_valid_i (ticket_valid_i),
      .in_ready_o (ticket_ready_o),
      .in_i       (ticket_i),
      .out_valid_o(has_ticket),
      .out_ready_i(advance && beat_valid && beat.last),
      .out_o      (ticket),
      .queued_o   (),
      .waiting_o  (waiting)
  );

  always_comb begin
    record = '0;
    record.magic = STATUS_RECORD_MAGIC;
    record.fault = ticket.fault;

    case (ticket.source)
      SOURCE_CIPHER: {beat_valid, beat} = {cipher_valid_i, cipher_i};
      SOURCE_HASH:   {beat_valid, beat} = {hash_valid_i, hash_i};
      default:       {beat_valid, beat} = {1'b1, record, 4'd0, 1'b1};
    endcase
  end

  assign advance = !word_valid_o || word_ready_i;
  assign cipher_ready_o = advance && has_ticket && ticket.source == SOURCE_CIPHER;
  assign hash_ready_o = advance && has_ticket && ticket.source == SOURCE_HASH;
  assign busy_o = waiting || has_ticket || word_valid_o;

  always_ff @(posedge clk_i) begin
    if (advance) begin
      word_valid_o <= has_ticket && beat_valid;
      word_last_o <= beat.last && ticket.ends_batch;
      word_o <= beat.data;
      for (int i = 1; i < 16; i++) if (beat.bytes != '0 && beat.bytes <= 4'(i)) word_o[8*i+:8] <= '0;
    end

    if (wipe_i.active) word_valid_o <= 1'b0;
  end

endmodule
