// ECB and CTR on the block engine: a job's fields in, its result out, a word a cycle at best.
// `job_i` describes the beat on offer. Any number of jobs may be in flight.
// The ciphertext of a job with a tap also leaves on `text_o`, in the cycle that its result does.

module aesha3_cipher_engine
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
(
    input  logic        clk_i,
    input  wipe_t       wipe_i,

    input  header_t     job_i,
    input  field_e      field_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  beat_t       in_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output beat_t       out_o,

    output logic        text_valid_o,
    input  logic        text_ready_i,  // must not wait for `text_valid_o`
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

  // A payload word, kept until its block comes out of the lanes.
  typedef struct packed {
    beat_t beat;
    logic  is_ctr;
    tap_e  tap;
  } waiting_t;

  logic is_ctr, upper_half_q, first_counter_q;
  logic key_word_ends, block_room, waiting_room, take_counter, take_payload;

  assign is_ctr = job_i.opcode == OPCODE_CTR;

  // The last block under the old key goes first.
  assign key_valid_o = in_valid_i && field_i == FIELD_KEY && !block_valid_o;
  assign key_o = upper_half_q ? in_i.data[127:64] : in_i.data[63:0];
  assign key_size_o = job_i.key_size;
  assign key_decrypt_o = job_i.opcode == OPCODE_ECB_DECRYPT;
  assign key_word_ends = upper_half_q || in_i.bytes == 4'd8;

  assign block_room = (!block_valid_o || block_ready_i) && waiting_room && !pause_i;
  assign full_o = !waiting_room;
  assign in_ready_o = field_i == FIELD_KEY ? key_ready_i && !block_valid_o && key_word_ends
                                           : block_room;
  assign take_counter = in_valid_i && field_i == FIELD_COUNTER && block_room;
  assign take_payload = in_valid_i && field_i == FIELD_PAYLOAD && block_room;

  // ECB passes its blocks through the counter's register, which saves a multiplexer.
  aesha3_counter_block u_block (
      .clk_i,
      .load_i         (take_counter || take_payload && !is_ctr || wipe_i.active),
      .block_i        (in_i.data),
      .first_byte_i   (job_i.counter_first),
      .last_byte_i    (job_i.counter_last),
      .little_endian_i(job_i.little_endian),
      .count_i        (take_payload && !first_counter_q),
      .block_o
  );

  always_ff @(posedge clk_i) begin
    if (key_valid_o && key_ready_i) upper_half_q <= !key_word_ends;
    if (take_counter || take_payload) first_counter_q <= take_counter;
    block_valid_o <= take_payload || block_valid_o && !block_ready_i;

    if (wipe_i.active) begin
      upper_half_q  <= 1'b0;
      block_valid_o <= 1'b0;
    end
  end

  // The lanes cannot stall. Each block in them holds a place in the first queue, and the second is
  // as deep, so it always has room.
  waiting_t arriving, waiting;
  word_t result;
  logic waiting_valid, result_valid;

  assign arriving = '{beat: in_i, is_ctr: is_ctr, tap: job_i.tap};

  aesha3_fifo #(
      .WIDTH($bits(waiting_t))
  ) u_waiting (
      .clk_i,
      .wipe_i,
      .in_valid_i (take_payload),
      .in_ready_o (waiting_room),
      .in_data_i  (arriving),
      .out_valid_o(waiting_valid),
      .out_ready_i(out_valid_o && out_ready_i),
      .out_data_o (waiting),
      .queued_o   ()
  );

  aesha3_fifo #(
      .WIDTH($bits(word_t))
  ) u_results (
      .clk_i,
      .wipe_i,
      .in_valid_i (result_valid_i),
      .in_ready_o (),
      .in_data_i  (result_i),
      .out_valid_o(result_valid),
      .out_ready_i(out_valid_o && out_ready_i),
      .out_data_o (result),
      .queued_o   ()
  );

  assign out_valid_o = result_valid && waiting_valid && (waiting.tap == TAP_NONE || text_ready_i);
  assign text_valid_o = out_valid_o && out_ready_i && waiting.tap != TAP_NONE;
  assign text_o = waiting.tap == TAP_PAYLOAD ? waiting.beat : out_o;

  always_comb begin
    out_o = waiting.beat;
    out_o.data = result ^ (waiting.is_ctr ? waiting.beat.data : '0);
  end

  logic unused_job;
  assign unused_job = ^job_i;

endmodule
