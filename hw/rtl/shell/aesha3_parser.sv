// Splits the input into jobs, a word a cycle: hands each field to its engine, and gives the framer
// a ticket for each result to come. After a bad header it sends a ticket for a status record, and
// takes and drops all input until a wipe.

module aesha3_parser
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter bit HAS_AES   = 1'b1,
    parameter bit GHASH     = 1'b1,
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
    output logic [23:0] words_left_o,  // of the payload's whole words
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
    logic mask;
    logic lengths;
    logic payload;
    logic aad;
    logic saved_context;
    logic counter;
    logic subkey;
    logic key;
  } parts_t;

  parts_t parts_q, part, parts;
  logic [4:0] field_word_q, last_iv_q;
  logic opened_q, failed_q, is_hash_q, has_result_q, batch_open_q;

  header_t header;
  fault_e fault;
  logic wants_header, take_header, blank, offers, take_field, is_hash, gcm, has_result, part_ends;

  assign header = word_i;
  assign is_hash = header.opcode == OPCODE_SPONGE;
  assign gcm = GHASH && is_gcm(header.opcode);
  assign has_result = is_hash ? header.finish != FINISH_KEEP : header.length != '0 || gcm;
  assign parts = '{
          report: header.last && !has_result,
          mask: gcm,
          lengths: gcm,
          payload: header.length != '0 || is_hash,
          aad: gcm && header.aad_length != '0,
          saved_context: header.start == START_CONTEXT,
          counter: header.opcode == OPCODE_CTR || is_cbc(header.opcode) || gcm,
          subkey: gcm && header.key_size != KEY_SIZE_REUSE,
          key: header.key_size != KEY_SIZE_REUSE
      };

  for (genvar i = 0; i < $bits(parts_t); i++) begin : g_part
    assign part[i] = parts_q[i] && (parts_q & $bits(parts_t)'((1 << i) - 1)) == '0;
  end

  assign wants_header = parts_q == '0 && ticket_ready_i && header_room_i;
  assign take_header = word_valid_i && wants_header && !failed_q;
  assign hash_header_o = take_header && (is_hash || header.tap != TAP_NONE);

  // A blank beat takes no word of the input.
  assign blank = part.subkey || part.payload && empty_o ||
      (part.lengths || part.mask) && job_o.finish == FINISH_SAVE;
  assign offers = (word_valid_i || blank) && parts_q != '0 && !part.report && !failed_q;
  assign hash_valid_o = offers && is_hash_q;
  assign cipher_valid_o = offers && !is_hash_q;
  assign take_field = hash_valid_o && hash_ready_i || cipher_valid_o && cipher_ready_i;
  assign word_ready_o = wants_header || take_field && !blank || failed_q;

  logic last_aad, last_payload;
  logic [3:0] aad_bytes, payload_bytes;

  aesha3_field_counter #(
      .LENGTH_BITS($bits(header.aad_length))
  ) u_aad (
      .clk_i,
      .load_i       (take_header),
      .length_i     (header.aad_length),
      .step_i       (take_field && part.aad),
      .whole_words_o(),
      .last_o       (last_aad),
      .bytes_o      (aad_bytes)
  );

  aesha3_field_counter #(
      .LENGTH_BITS($bits(header.length))
  ) u_payload (
      .clk_i,
      .load_i       (take_header),
      .length_i     (header.length),
      .step_i       (take_field && part.payload),
      .whole_words_o(words_left_o),
      .last_o       (last_payload),
      .bytes_o      (payload_bytes)
  );

  always_comb begin
    beat_o = '{data: word_i, bytes: '0, last: 1'b1};
    field_o = FIELD_KEY;
    if (part.key) begin
      beat_o.last = field_word_q[0] || job_o.key_size == KEY_SIZE_AES128;
      if (field_word_q[0] && job_o.key_size == KEY_SIZE_AES192) beat_o.bytes = 4'd8;
    end
    if (part.subkey) field_o = FIELD_SUBKEY;
    if (part.counter) begin
      field_o = FIELD_COUNTER;
      beat_o.last = field_word_q == last_iv_q;
    end
    if (part.saved_context) begin
      field_o = FIELD_CONTEXT;
      beat_o.last = !is_hash_q || field_word_q == 5'(CONTEXT_WORDS - 1);
      if (is_hash_q && beat_o.last) beat_o.bytes = 4'(CONTEXT_BYTES % 16);
    end
    if (part.aad) begin
      field_o = FIELD_AAD;
      {beat_o.bytes, beat_o.last} = {aad_bytes, last_aad};
    end
    if (part.payload) begin
      field_o = FIELD_PAYLOAD;
      {beat_o.bytes, beat_o.last} = {payload_bytes, last_payload};
    end
    if (part.lengths) field_o = FIELD_LENGTHS;
    if (part.mask) field_o = FIELD_MASK;
  end

  assign part_ends = take_field && beat_o.last || part.report && ticket_ready_i;

  aesha3_header_check #(
      .HAS_AES  (HAS_AES),
      .GHASH    (GHASH),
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
    if (take_header) begin
      job_o <= header;
      parts_q <= parts;
      fault_o <= fault;
      failed_q <= fault != FAULT_NONE;
      is_hash_q <= is_hash;
      empty_o <= header.length == '0;
      has_result_q <= has_result;
      batch_open_q <= !header.last;
      last_iv_q <= header.opcode == OPCODE_CBC_ENCRYPT ? 5'(header.chains - 1'b1) : '0;
    end

    if (wipe_i) begin
      job_o <= '0;
      parts_q <= '0;
      field_word_q <= '0;
      opened_q <= 1'b0;
      failed_q <= 1'b0;
      fault_o <= FAULT_NONE;
      batch_open_q <= 1'b0;
    end
  end

endmodule
