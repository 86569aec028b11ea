// The hash engine for Grøstl-256: bytes in, bytes out. It owns padding and the context, and gathers
// each block while the one before is in its rounds. The way in is as on aesha3_sponge_engine,
// and the other side is aesha3_groestl's.
//
// A message left open stays where it is, in the packer, the block and the core. The two contexts
// stay in RAM, so starting from one takes no longer than starting afresh.

module aesha3_groestl_engine
  import aesha3_pkg::*;
  import aesha3_sponge_pkg::*;
  import aesha3_groestl_pkg::*;
(
    input  logic              clk_i,
    input  wipe_t             wipe_i,

    input  hash_job_t         job_i,
    input  logic              in_valid_i,
    output logic              in_ready_o,
    input  hash_beat_t        in_i,
    output logic              out_valid_o,
    input  logic              out_ready_i,
    output beat_t             out_o,
    output logic              out_loops_o,

    output groestl_request_t  groestl_o,
    input  groestl_response_t groestl_i
);

  typedef enum logic [2:0] {
    OPEN,     // takes the context, if there is one
    PAYLOAD,
    MARK,     // the padding's first byte
    COUNT,    // its last eight
    EMIT
  } step_e;

  step_e step_q;
  state_t block_q;
  pass_t command_q;
  logic [63:0] blocks_q, next_blocks, piece, word, lane;
  logic [5:0] output_length_q;
  logic [3:0] context_word_q, piece_count;
  logic [2:0] place_q;
  logic upper_half_q, saves_q, loops_q, outer_q, block_valid_q, fresh_q;
  logic settled, restores, opens, restarts, piece_ready, feeds, beat_ends, word_valid, counts, writes;

  assign settled = !word_valid && !block_valid_q;
  assign restores = step_q == OPEN && in_valid_i && in_i.is_context && settled;
  assign opens = step_q == OPEN && in_valid_i && !in_i.is_context &&
      (settled || job_i.continues);
  assign restarts = opens && !job_i.continues;

  assign feeds = step_q == PAYLOAD && in_valid_i && piece_ready;
  assign beat_ends = upper_half_q || job_i.empty || in_i.beat.bytes != '0 && in_i.beat.bytes <= 4'd8;
  assign in_ready_o = restores || feeds && beat_ends;

  always_comb begin
    piece = upper_half_q ? in_i.beat.data[127:64] : in_i.beat.data[63:0];
    piece_count = beat_ends && in_i.beat.bytes[2:0] != '0 ? {1'b0, in_i.beat.bytes[2:0]} : 4'd8;
    if (job_i.empty) piece_count = '0;
    if (step_q == MARK) begin
      piece[7:0]  = 8'h80;
      piece_count = 4'd1;
    end
  end

  aesha3_byte_packer u_packer (
      .clk_i,
      .clear_i    (wipe_i.active || restarts),
      .in_valid_i (step_q == PAYLOAD && in_valid_i || step_q == MARK),
      .in_ready_o (piece_ready),
      .in_data_i  (piece),
      .in_count_i (piece_count),
      .in_last_i  (step_q == MARK),
      .out_valid_o(word_valid),
      .out_ready_i(!block_valid_q),
      .out_data_o (word),
      .out_count_o(),
      .out_last_o ()
  );

  // A block starts as zeros, so the count can go straight to its last lane.
  assign counts = step_q == COUNT && settled;
  assign writes = word_valid && !block_valid_q;
  assign next_blocks = blocks_q + 1'b1;

  always_comb begin
    lane = word;
    if (counts) for (int i = 0; i < 64; i += 8) lane[i+:8] = next_blocks[56-i+:8];
  end

  // A context is four words of chaining value and a count. Only a job that has looped has the outer.
  logic [639:0] contexts;
  logic is_outer;

  assign is_outer = job_i.looped && job_i.outer;

  for (genvar i = 0; i < 5; i++) begin : g_context
    aesha3_ram #(
        .WIDTH       (128),
        .ADDRESS_BITS(1)
    ) u_ram (
        .clk_i,
        .wipe_i,
        .write_i        (restores && context_word_q == 4'(i)),
        .write_address_i(is_outer),
        .write_data_i   (in_i.beat.data),
        .read_address_i (i < 4 ? outer_q : is_outer),
        .read_data_o    (contexts[128*i+:128])
    );
  end

  always_ff @(posedge clk_i) begin
    if (restores) context_word_q <= in_i.beat.last ? '0 : context_word_q + 1'b1;

    if (opens) step_q <= PAYLOAD;
    if (feeds) upper_half_q <= !beat_ends;
    if (feeds && beat_ends && in_i.beat.last) begin
      step_q <= !job_i.closes ? OPEN : job_i.saves ? EMIT : MARK;
      saves_q <= job_i.saves;
      loops_q <= job_i.loops;
      output_length_q <= job_i.loops ? 6'(GROESTL_DIGEST_BYTES) : job_i.output_length[5:0];
    end
    if (step_q == MARK && piece_ready) step_q <= COUNT;
    if (counts) step_q <= EMIT;

    if (writes) place_q <= place_q + 1'b1;
    for (int i = 0; i < 7; i++) if (writes && place_q == 3'(i)) block_q[64*i+:64] <= word;
    if (writes && place_q == 3'd7 || counts) begin
      block_q[511:448] <= lane;
      block_valid_q <= 1'b1;
      blocks_q <= next_blocks;
    end
    if (step_q == EMIT && settled) begin
      step_q <= OPEN;
      block_valid_q <= 1'b1;
      command_q.permute <= !saves_q;
      command_q.emit <= 1'b1;
    end

    if (block_valid_q && groestl_i.ready || restarts || wipe_i.active) begin
      block_valid_q <= 1'b0;
      block_q <= '0;
      place_q <= '0;
      command_q <= '{load: restarts, permute: 1'b1, emit: 1'b0};
    end
    if (restarts) begin
      fresh_q  <= !job_i.restores;
      outer_q  <= is_outer;
      blocks_q <= job_i.restores ? contexts[512+:64] : '0;
    end

    if (wipe_i.active) begin
      step_q <= OPEN;
      blocks_q <= '0;
      context_word_q <= '0;
      upper_half_q <= 1'b0;
    end
  end

  // The result is read where it lies. A digest is the state's upper half; a context is the whole
  // state, the count and zeros.
  logic [63:0] saved_blocks_q;
  logic [3:0] out_word_q, last_word_q, last_bytes_q;

  assign out_valid_o = groestl_i.result_valid;
  assign groestl_o = '{
          valid: block_valid_q,
          command: command_q,
          fresh: fresh_q,
          block: block_q,
          chain: contexts[511:0],
          result_ready: out_ready_i && out_o.last
      };

  always_comb begin
    out_o.data = out_word_q < 4'd4 ? groestl_i.result[128*out_word_q[1:0]+:128] : '0;
    if (out_word_q == 4'd4) out_o.data[63:0] = saved_blocks_q;
    out_o.last  = out_word_q == last_word_q;
    out_o.bytes = out_o.last ? last_bytes_q : '0;
  end

  always_ff @(posedge clk_i) begin
    if (out_valid_o && out_ready_i) out_word_q <= out_word_q + 1'b1;
    if (block_valid_q && groestl_i.ready && command_q.emit || wipe_i.active) begin
      saved_blocks_q <= blocks_q;
      out_loops_o <= loops_q;
      out_word_q <= saves_q ? 4'd0 : 4'd2;
      last_word_q <= saves_q ? 4'(CONTEXT_BYTES / 16) : output_length_q > 6'd16 ? 4'd3 : 4'd2;
      last_bytes_q <= saves_q ? 4'(CONTEXT_BYTES % 16) : output_length_q[3:0];
    end
  end

  logic unused_job;
  assign unused_job = ^{job_i, contexts[639:576]};

endmodule
