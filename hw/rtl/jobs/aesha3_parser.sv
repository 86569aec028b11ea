// Splits the input into jobs, a word a cycle: hands each field to its unit, and gives the framer a
// ticket for each result to come. After a bad header it sends a ticket for a status record, and
// takes and drops all input until `reset_i`.
//
// `job_o` and `part_o` describe the beat on offer. A job's ticket, and its work for the hash unit,
// go in the cycle after its header, which is taken only when there is room for both.
// Every ready must come from a register.

module aesha3_parser
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter bit HAS_AES   = 1'b1,
    parameter bit GHASH     = 1'b1,
    parameter int HASH_CORE = 0
) (
    input  logic        clk_i,
    input  logic        wipe_i,
    input  logic        reset_i,       // only during a wipe
    output progress_t   progress_o,

    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  word_t       word_i,

    output job_t        job_o,
    output parts_t      part_o,        // one bit is set
    output beat_t       beat_o,
    output logic [23:0] words_left_o,  // of the payload's whole words
    output logic        ends_sector_o, // or the payload
    output logic        cipher_valid_o,
    input  logic        cipher_ready_i,
    output logic        hash_job_valid_o,
    input  logic        hash_job_ready_i,
    output logic        hash_valid_o,
    input  logic        hash_ready_i,

    output logic        ticket_valid_o,
    input  logic        ticket_ready_i,
    output ticket_t     ticket_o
);

  localparam int CONTEXT_WORDS = (CONTEXT_BYTES + 15) / 16;

  header_t header;
  mode_t mode;
  parts_t parts, first;
  fault_e fault;
  logic take_header, failed, is_hash, empty;

  assign header  = word_i;
  assign is_hash = !HAS_AES || job_o.cipher.mode.is_hash;

  aesha3_decode #(
      .HAS_AES  (HAS_AES),
      .GHASH    (GHASH),
      .HASH_CORE(HASH_CORE)
  ) u_decode (
      .clk_i,
      .wipe_i,
      .header_i(header),
      .take_i  (take_header),
      .mode_o  (mode),
      .parts_o (parts),
      .first_o (first),
      .empty_o (empty),
      .job_o
  );

  aesha3_header_check #(
      .HASH_CORE(HASH_CORE)
  ) u_check (
      .clk_i,
      .wipe_i,
      .reset_i,
      .header_i(header),
      .mode_i  (mode),
      .take_i  (take_header),
      .failed_o(failed),
      .fault_o (fault)
  );

  // The way through a job's parts. A blank beat takes no word of the input.

  parts_t parts_q, later, next;  // `parts_q` has `part_o` and those after it
  logic [3:0] field_word_q;  // of a key or a context
  logic at_header_q, in_field_q, blank_q, opened_q, batch_open_q;
  logic wants_header, offers, room, take_field, part_ends, goes_on, next_is_field, next_blank;

  aesha3_next_part u_next (
      .parts_i   (parts_q),
      .part_i    (part_o),
      .later_o   (later),
      .next_o    (next),
      .any_o     (goes_on),
      .is_field_o(next_is_field)
  );

  assign next_blank = next.subkey || next.payload && job_o.hash.empty ||
      (next.lengths || next.mask) && job_o.cipher.saves;

  assign wants_header = at_header_q && ticket_ready_i && hash_job_ready_i;
  assign take_header = word_valid_i && wants_header && !failed;
  assign offers = (word_valid_i || blank_q) && in_field_q && !failed;
  assign room = is_hash ? hash_ready_i : cipher_ready_i;
  assign take_field = offers && room;
  assign part_ends = take_field && beat_o.last || part_o.report && ticket_ready_i;

  assign hash_valid_o = offers && is_hash;
  assign cipher_valid_o = offers && !is_hash;
  assign word_ready_o = wants_header || in_field_q && !blank_q && room || failed;

  always_ff @(posedge clk_i) begin
    opened_q <= take_header;
    if (take_header) batch_open_q <= !header.last;
    if (take_field) field_word_q <= beat_o.last ? '0 : field_word_q + 1'b1;
    if (take_header || part_ends) begin
      parts_q <= at_header_q ? parts : later;
      part_o <= at_header_q ? first : next;
      at_header_q <= !at_header_q && !goes_on;
      in_field_q <= at_header_q ? !first.report : next_is_field;
      blank_q <= at_header_q ? mode.is_hash && !parts.saved && empty : next_blank;
    end

    if (wipe_i) begin
      {parts_q, part_o, field_word_q} <= '0;
      {in_field_q, opened_q, batch_open_q} <= '0;
      at_header_q <= 1'b1;
    end
  end

  // Where each field ends.

  logic last_aad, last_sector_q;
  logic [3:0] aad_bytes, payload_bytes;
  logic [4:0] later_ivs_q, later_sectors_q;

  aesha3_field_counter #(
      .LENGTH_BITS($bits(header.aad_length))
  ) u_aad (
      .clk_i,
      .load_i       (take_header),
      .length_i     (header.aad_length),
      .step_i       (take_field && part_o.aad),
      .whole_words_o(),
      .last_o       (last_aad),
      .bytes_o      (aad_bytes)
  );

  aesha3_field_counter #(
      .LENGTH_BITS($bits(header.length)),
      .REPEATS    (HAS_AES)
  ) u_payload (
      .clk_i,
      .load_i       (take_header),
      .length_i     (header.length),
      .step_i       (take_field && part_o.payload),
      .whole_words_o(words_left_o),
      .last_o       (ends_sector_o),
      .bytes_o      (payload_bytes)
  );

  // Whether the present word is the last IV, or the last of a sponge's context.
  logic last_iv, last_saved, last_saved_q;

  assign last_iv = later_ivs_q == '0;
  assign last_saved = !is_hash || last_saved_q;

  always_ff @(posedge clk_i) begin
    if (take_field) last_saved_q <= field_word_q == 4'(CONTEXT_WORDS - 2);
    if (take_field && part_o.counter) later_ivs_q <= later_ivs_q - 1'b1;
    if (take_field && part_o.payload && ends_sector_o) begin
      later_sectors_q <= later_sectors_q - 1'b1;
      last_sector_q   <= later_sectors_q == 5'd1;
    end
    if (take_header) begin
      later_ivs_q <= mode.has_ivs ? 5'(header.chains - 1'b1) : '0;
      later_sectors_q <= 5'(header.chains - 1'b1);
      last_sector_q <= !(HAS_AES && mode.tweaks) || header.chains == 6'd1;
      last_saved_q <= 1'b0;
    end
  end

  assign beat_o.data = word_i;
  assign beat_o.last = !(part_o.key && !field_word_q[0] && job_o.cipher.key_size != KEY_SIZE_AES128 ||
      part_o.counter && !last_iv || part_o.saved && !last_saved || part_o.aad && !last_aad ||
      part_o.payload && !(ends_sector_o && last_sector_q));
  assign beat_o.bytes = (part_o.aad ? aad_bytes : '0) | (part_o.payload ? payload_bytes : '0) |
      (part_o.saved && is_hash && last_saved_q ? 4'(CONTEXT_BYTES % 16) : '0);

  // What follows a header.

  logic reports;

  assign reports = failed || !job_o.has_result;
  assign hash_job_valid_o = opened_q && !failed && job_o.hashes;
  assign ticket_valid_o = opened_q && (failed || job_o.has_result) || part_o.report && job_o.last && !failed;
  assign ticket_o = '{
          source: reports ? SOURCE_STATUS : is_hash ? SOURCE_HASH : SOURCE_CIPHER,
          fault: fault,
          ends_batch: reports || job_o.last
      };
  assign progress_o = '{
          fault: fault,
          accepted: opened_q && !failed,
          refused: opened_q && failed,
          in_batch: opened_q || !failed && (batch_open_q || !at_header_q)
      };

`ifndef SYNTHESIS
  aesha3_assert a_room_lasts_until_it_is_used (
      .clk_i,
      .wipe_i,
      .holds_i(!opened_q || ticket_ready_i)
  );
`endif

endmodule
