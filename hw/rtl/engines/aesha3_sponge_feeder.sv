// Turns one sponge job into pieces of up to 8 bytes, a piece a cycle: its context, its payload and
// its domain byte. The piece that closes the message is marked `last`. It keeps a copy of the last
// context for jobs that reuse it. `start_i` may come only while `idle_o`.

module aesha3_sponge_feeder
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_sponge_pkg::*;
(
    input  logic        clk_i,
    input  wipe_t       wipe_i,

    input  logic        start_i,
    input  header_t     job_i,
    output logic        idle_o,

    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  beat_t       in_i,

    output logic        piece_valid_o,
    input  logic        piece_ready_i,
    output logic [63:0] piece_o,
    output logic [ 3:0] piece_count_o,
    output logic        piece_last_o
);

  typedef enum logic [2:0] {
    IDLE,
    CONTEXT,
    REPLAY,
    PAYLOAD,
    CLOSE
  } state_e;

  state_e state_q, state_d, after_context_q, after_payload_q;
  logic [7:0] domain_q;
  logic [4:0] context_lane_q;
  logic upper_half_q, closes_q;

  logic from_input, advance, step, word_ends, field_ends;
  logic [63:0] half, replayed;

  assign idle_o = state_q == IDLE && !piece_valid_o;
  assign from_input = state_q == CONTEXT || state_q == PAYLOAD;
  assign advance = !piece_valid_o || piece_ready_i;
  assign step = advance && (from_input ? in_valid_i : state_q != IDLE);

  assign half = upper_half_q ? in_i.data[127:64] : in_i.data[63:0];
  assign word_ends = upper_half_q || in_i.bytes != '0 && in_i.bytes <= 4'd8;
  assign field_ends = in_i.last && word_ends;
  assign in_ready_o = from_input && advance && word_ends;

  aesha3_ram #(
      .WIDTH(64)
  ) u_last_context (
      .clk_i,
      .wipe_i,
      .write_i        (state_q == CONTEXT),
      .write_address_i(context_lane_q),
      .write_data_i   (half),
      .read_address_i (context_lane_q),
      .read_data_o    (replayed)
  );

  // An empty message needs a closing piece even with no domain byte.
  state_e after_context, after_payload;
  assign after_payload = job_i.domain != '0 ? CLOSE : IDLE;
  assign after_context = job_i.length != '0 ? PAYLOAD : job_i.finish == FINISH_KEEP ? IDLE : CLOSE;

  always_comb begin
    state_d = state_q;
    case (state_q)
      CONTEXT: if (step && field_ends) state_d = after_context_q;
      REPLAY:  if (step && context_lane_q == 5'(CONTEXT_BYTES / 8 - 1)) state_d = after_context_q;
      PAYLOAD: if (step && field_ends) state_d = after_payload_q;
      CLOSE:   if (step) state_d = IDLE;
      default:
      if (start_i) begin
        if (job_i.start == START_CONTEXT) state_d = CONTEXT;
        else if (job_i.start == START_LAST_CONTEXT) state_d = REPLAY;
        else state_d = after_context;
      end
    endcase
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (step) context_lane_q <= context_lane_q + 1'b1;
    if (step && from_input) upper_half_q <= !word_ends;
    if (start_i) begin
      after_context_q <= after_context;
      after_payload_q <= after_payload;
      closes_q <= job_i.finish != FINISH_KEEP && job_i.domain == '0;
      domain_q <= job_i.domain;
      context_lane_q <= '0;
    end

    if (advance) begin
      piece_valid_o <= step;
      piece_o <= state_q == REPLAY ? replayed : half;
      piece_count_o <= 4'd8;
      piece_last_o <= 1'b0;
      if (state_q == PAYLOAD && field_ends) begin
        if (in_i.bytes[2:0] != '0) piece_count_o <= {1'b0, in_i.bytes[2:0]};
        piece_last_o <= closes_q;
      end
      if (state_q == CLOSE) begin
        piece_o[7:0]  <= domain_q;
        piece_count_o <= closes_q ? 4'd0 : 4'd1;
        piece_last_o  <= 1'b1;
      end
    end

    if (wipe_i.active) begin
      state_q <= IDLE;
      upper_half_q <= 1'b0;
      piece_valid_o <= 1'b0;
    end
  end

  logic unused_job;
  assign unused_job = ^job_i;

endmodule
