// The AES modes on the block engine: a job's fields in, its result out, a word a cycle at best.
// `job_i` describes the beat on offer. Any number of jobs may be in flight.
//
// This half makes each beat's block, and a note of what to do with the result. The other half,
// aesha3_cipher_finisher, carries the notes out in order, and its header covers the outputs.

module aesha3_cipher_engine
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
#(
    parameter bit GHASH = 1'b1,
    parameter bit FULL_RATE = 1'b1  // the lanes can finish more than two blocks in five cycles
) (
    input  logic        clk_i,
    input  wipe_t       wipe_i,

    input  header_t     job_i,
    input  field_e      field_i,
    input  logic [23:0] words_left_i,  // of the payload, this one included
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  beat_t       in_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output beat_t       out_o,

    output logic        text_valid_o,
    input  logic        text_ready_i,
    output beat_t       text_o,
    output logic        full_o,
    input  logic        pause_i,       // no block may start

    output logic        key_valid_o,
    input  logic        key_ready_i,
    output logic [63:0] key_o,
    output key_size_e   key_size_o,
    output logic        key_decrypt_o,
    output logic        block_valid_o,
    input  logic        block_ready_i,
    output word_t       block_o,
    input  logic        result_valid_i,
    input  word_t       result_i
);

  note_t note;
  word_t chained, finished;
  logic upper_half_q, first_counter_q;
  logic gcm, counts, chains, squeezes, is_payload, is_counter, links;
  logic key_word_ends, room, note_room, take, chained_valid, chains_back;

  assign gcm = GHASH && is_gcm(job_i.opcode);
  assign counts = gcm || job_i.opcode == OPCODE_CTR;
  assign chains = job_i.opcode == OPCODE_CBC_ENCRYPT;
  assign squeezes = job_i.finish == FINISH_SQUEEZE;
  assign is_payload = field_i == FIELD_PAYLOAD;
  assign is_counter = field_i == FIELD_COUNTER;
  assign links = chains && is_payload;

  // The last block under the old key goes first.
  assign key_valid_o = in_valid_i && field_i == FIELD_KEY && !block_valid_o;
  assign key_o = upper_half_q ? in_i.data[127:64] : in_i.data[63:0];
  assign key_size_o = job_i.key_size;
  assign key_decrypt_o = uses_inverse_cipher(job_i.opcode);
  assign key_word_ends = upper_half_q || in_i.bytes == 4'd8;

  assign room = (!block_valid_o || block_ready_i) && note_room && !pause_i &&
      (chained_valid || !links);
  assign take = in_valid_i && field_i != FIELD_KEY && room;
  assign in_ready_o = field_i == FIELD_KEY ? key_ready_i && !block_valid_o && key_word_ends : room;
  assign full_o = !note_room;

  always_comb begin
    note = '0;
    note.beat = in_i;
    note.hashes = gcm;
    note.op = GHASH_ABSORB;
    note.text_is_word = 1'b1;
    case (field_i)
      FIELD_SUBKEY: begin
        note.has_block = 1'b1;
        note.text_is_word = 1'b0;
        note.op = GHASH_KEY;
      end
      FIELD_CONTEXT: note.op = GHASH_LOAD;
      FIELD_LENGTHS: note.op = squeezes ? GHASH_LAST : GHASH_FINISH;
      FIELD_MASK: begin
        note.has_block = squeezes;
        note.hashes = 1'b0;
        note.adds_digest = GHASH;
        note.gives = 1'b1;
      end
      FIELD_PAYLOAD: begin
        note.has_block = 1'b1;
        note.gives = 1'b1;
        note.beat.last = in_i.last && !gcm;
        note.adds_word = counts || job_i.opcode == OPCODE_CBC_DECRYPT;
        note.taps = job_i.tap != TAP_NONE;
        note.text_is_word = job_i.tap == TAP_PAYLOAD || job_i.opcode == OPCODE_GCM_DECRYPT;
        note.chains_back = chains && words_left_i > 24'(job_i.chains);
        // The register still holds the block before: the last ciphertext, or the IV.
        if (job_i.opcode == OPCODE_CBC_DECRYPT) note.beat.data = block_o;
      end
      default: ;
    endcase
  end

  // Every mode passes its blocks through the counter's register, which saves a multiplexer.
  aesha3_counter_block u_block (
      .clk_i,
      .load_i         (take && (is_counter || field_i == FIELD_MASK || is_payload && !counts)),
      .clear_i        (take && field_i == FIELD_SUBKEY || wipe_i.active),
      .block_i        (in_i.data ^ (links ? chained : '0)),
      .first_byte_i   (gcm ? 4'd12 : job_i.counter_first),
      .last_byte_i    (gcm ? 4'd15 : job_i.counter_last),
      .little_endian_i(job_i.little_endian),
      .count_i        (take && is_payload && !first_counter_q),
      .block_o
  );

  // What CBC encryption's next blocks are to be XORed with: the IVs, and then the results. A job's
  // last results do not come back, so each job finds this empty.
  aesha3_fifo #(
      .WIDTH($bits(word_t))
  ) u_chains (
      .clk_i,
      .wipe_i,
      .in_valid_i (take && chains && is_counter || chains_back),
      .in_ready_o (),
      .in_data_i  (is_counter ? in_i.data : finished),
      .out_valid_o(chained_valid),
      .out_ready_i(take && links),
      .out_data_o (chained),
      .queued_o   ()
  );

  always_ff @(posedge clk_i) begin
    if (key_valid_o && key_ready_i) upper_half_q <= !key_word_ends;
    if (take && (is_counter || is_payload)) first_counter_q <= is_counter;
    block_valid_o <= take && note.has_block || block_valid_o && !block_ready_i;

    if (wipe_i.active) begin
      upper_half_q  <= 1'b0;
      block_valid_o <= 1'b0;
    end
  end

  aesha3_cipher_finisher #(
      .GHASH    (GHASH),
      .FULL_RATE(FULL_RATE)
  ) u_finisher (
      .clk_i,
      .wipe_i,
      .note_valid_i (take && !is_counter),
      .note_ready_o (note_room),
      .note_i       (note),
      .result_valid_i,
      .result_i,
      .out_valid_o,
      .out_ready_i,
      .out_o,
      .text_valid_o,
      .text_ready_i,
      .text_o,
      .chains_back_o(chains_back)
  );

  assign finished = out_o.data;

  logic unused_job;
  assign unused_job = ^job_i;

endmodule
