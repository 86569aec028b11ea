// Splits the input into jobs, a word a cycle: hands each field to its engine, and gives the framer
// a ticket for each result to come. After a bad header it sends a ticket for a status record, and
// takes and drops all input until a wipe.

module aesha3_parser
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter bit HAS_AES   = 1'b1,
    parameter int HASH_CORE = 0
) (
    input  logic    clk_i,
    input  logic    wipe_i,

    input  logic    word_valid_i,
    output logic    word_ready_o,
    input  word_t   word_i,

    output header_t job_o,
    output field_e  field_o,
    output beat_t   beat_o,
    output logic    empty_o,           // a hash job with no payload still has one, blank, beat
    output logic    cipher_valid_o,
    input  logic    cipher_ready_i,
    output logic    hash_header_o,     // `beat_o` is the header, just taken, of a job that hashes
    input  logic    header_room_i,
    output logic    hash_valid_o,
    input  logic    hash_ready_i,

    output logic    ticket_valid_o,
    input  logic    ticket_ready_i,
    output ticket_t ticket_o,

    output fault_e  fault_o,
    output logic    accepted_o,        // pulses for each good header
    output logic    refused_o,         // pulses for a bad one
    output logic    in_batch_o
);

  localparam int CONTEXT_WORDS = (CONTEXT_BYTES + 15) / 16;

  // The parts that the job still has to go through. The lowest is the current one, and with none
  // left the next word is a header.
  typedef struct packed {
    logic report;
    logic payload;
    logic saved_context;
    logic counter;
    logic key;
  } parts_t;

  parts_t parts_q, part, parts;
  logic [23:0] whole_words_q;
  logic [3:0] field_word_q;
  logic opened_q, failed_q, is_hash_q, has_result_q, last_payload_q, batch_open_q;

  header_t header;
  fault_e fault;
  logic wants_header, take_header, in_field, blank, take_field, is_hash, has_result, part_ends;

  assign header = word_i;
  assign is_hash = header.opcode == OPCODE_SPONGE;
  assign has_result = is_hash ? header.finish != FINISH_KEEP : header.length != '0;
  assign parts = '{
          report: header.last && !has_result,
          payload: header.length != '0 || is_hash,
          saved_context: header.start == START_CONTEXT,
          counter: header.opcode == OPCODE_CTR,
          key: header.key_size != KEY_SIZE_REUSE
      };

  always_comb begin
    part = '0;
    if (parts_q.key) part.key = 1'b1;
    else if (parts_q.counter) part.counter = 1'b1;
    else if (parts_q.saved_context) part.saved_context = 1'b1;
    else if (parts_q.payload) part.payload = 1'b1;
    else part.report = parts_q.report;
  end

  assign wants_header = parts_q == '0 && ticket_ready_i && header_room_i;
  assign take_header = word_valid_i && wants_header && !failed_q;
  assign in_field = part.key || part.counter || part.saved_context || part.payload;

  assign hash_header_o = take_header && (is_hash || header.tap != TAP_NONE);
  assign blank = part.payload && empty_o;
  assign hash_valid_o = (word_valid_i || blank) && in_field && is_hash_q && !failed_q;
  assign cipher_valid_o = word_valid_i && in_field && !is_hash_q && !failed_q;
  assign take_field = hash_valid_o && hash_ready_i || cipher_valid_o && cipher_ready_i;
  assign word_ready_o = wants_header || take_field && !blank || failed_q;

  always_comb begin
    beat_o.data = word_i;
    beat_o.last = 1'b1;
    beat_o.bytes = '0;
    if (parts_q.key) begin
      field_o = FIELD_KEY;
      beat_o.last = field_word_q[0] || job_o.key_size == KEY_SIZE_AES128;
      if (field_word_q[0] && job_o.key_size == KEY_SIZE_AES192) beat_o.bytes = 4'd8;
    end else if (parts_q.counter) begin
      field_o = FIELD_COUNTER;
    end else if (parts_q.saved_context) begin
      field_o = FIELD_CONTEXT;
      beat_o.last = field_word_q == 4'(CONTEXT_WORDS - 1);
      if (beat_o.last) beat_o.bytes = 4'(CONTEXT_BYTES % 16);
    end else begin
      field_o = FIELD_PAYLOAD;
      beat_o.last = last_payload_q;
      if (last_payload_q) beat_o.bytes = job_o.length[3:0];
    end
  end

  assign part_ends = take_field && beat_o.last || part.report && ticket_ready_i;

  aesha3_header_check #(
      .HAS_AES  (HAS_AES),
      .HASH_CORE(HASH_CORE)
  ) u_check (
      .clk_i,
      .wipe_i,
      .header_i(header),
      .take_i  (take_header),
      .fault_o (fault)
  );

  // A header is taken only with room for its ticket, which follows a cycle later.
  logic reports;
  assign reports = failed_q || !has_result_q;
  assign ticket_valid_o = opened_q && (failed_q || has_result_q) || part.report && !failed_q;
  assign ticket_o = '{
          source: reports ? SOURCE_STATUS : is_hash_q ? SOURCE_HASH : SOURCE_CIPHER,
          fault: fault_o,
          ends_batch: reports || job_o.last
      };

  assign accepted_o = opened_q && !failed_q;
  assign refused_o = opened_q && failed_q;
  assign in_batch_o = opened_q || !failed_q && (batch_open_q || parts_q != '0);

  always_ff @(posedge clk_i) begin
    opened_q <= take_header;
    if (part_ends) parts_q <= parts_q & ~part;
    if (take_field) field_word_q <= beat_o.last ? '0 : field_word_q + 1'b1;
    if (take_field && part.payload) begin
      whole_words_q  <= whole_words_q - 1'b1;
      last_payload_q <= whole_words_q == (job_o.length[3:0] == '0 ? 24'd2 : 24'd1);
    end
    if (take_header) begin
      job_o <= header;
      parts_q <= parts;
      fault_o <= fault;
      failed_q <= fault != FAULT_NONE;
      is_hash_q <= is_hash;
      empty_o <= header.length == '0;
      has_result_q <= has_result;
      batch_open_q <= !header.last;
      whole_words_q <= header.length[27:4];
      last_payload_q <= header.length[27:5] == '0 && header.length[4:0] <= 5'd16;
    end

    if (wipe_i) begin
      job_o <= '0;
      parts_q <= '0;
      field_word_q <= '0;
      opened_q <= 1'b0;
      failed_q <= 1'b0;
      fault_o <= FAULT_NONE;
      batch_open_q <= 1'b0;
      whole_words_q <= '0;
    end
  end

endmodule
