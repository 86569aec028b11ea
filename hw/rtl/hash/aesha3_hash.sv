// The hash unit: a job's fields in, its result out. It has the engine that suits HASH_CORE, and
// for a ring the slot scheduler. The ports of the kind of core that is absent are zero.
// aesha3_tap gives the contract of the way in.

module aesha3_hash
  import aesha3_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
  import aesha3_groestl_pkg::*;
#(
    parameter  int STREAM_BITS = 64,
    parameter  int HASH_CORE   = CORE_BASIC,
    parameter  bit HAS_TAP     = 1'b1,
    localparam int LANE_BITS   = lane_width(HASH_CORE)
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,

    input  logic                 job_valid_i,
    output logic                 job_ready_o,
    input  hash_job_t            job_i,
    input  logic                 in_valid_i,
    output logic                 in_ready_o,
    input  beat_t                in_i,
    input  logic                 is_context_i,
    input  logic                 text_valid_i,
    output logic                 text_ready_o,
    input  beat_t                text_i,
    output logic                 text_waiting_o,
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output beat_t                out_o,

    output keccak_request_t      keccak_o,
    input  keccak_response_t     keccak_i,
    output logic [LANE_BITS-1:0] block_o  [25],
    output logic [LANE_BITS-1:0] resumed_o[25],
    input  logic [LANE_BITS-1:0] state_i  [25],
    output groestl_request_t     groestl_o,
    input  groestl_response_t    groestl_i
);

  localparam int SLOTS = slot_count(HASH_CORE);

  hash_job_t job;
  hash_beat_t beat;
  logic [2:0] lead;
  beat_t result;
  logic [5:0] results_queued;
  logic beat_valid, beat_ready, result_valid, result_loops, result_room_q;

  aesha3_tap #(
      .HAS_TAP   (HAS_TAP),
      .HAS_LOOP  (has_outer_hash(HASH_CORE)),
      .SLOTS     (SLOTS),
      .LANE_BYTES(LANE_BITS / 8)
  ) u_tap (
      .in_i        ({is_context_i, in_i}),
      .loop_valid_i(result_valid && result_loops),
      .loop_i      (result),
      .job_o       (job),
      .lead_o      (lead),
      .out_valid_o (beat_valid),
      .out_ready_i (beat_ready),
      .out_o       (beat),
      .*
  );

  // The engines never wait on a word that they have begun, so `result_room_q` falls early.
  always_ff @(posedge clk_i) result_room_q <= results_queued < 6'd24;

  aesha3_fifo #(
      .entry_t(beat_t)
  ) u_results (
      .clk_i,
      .wipe_i,
      .in_valid_i(result_valid && !result_loops),
      .in_ready_o(),
      .in_i      (result),
      .out_valid_o,
      .out_ready_i,
      .out_o,
      .queued_o  (results_queued),
      .waiting_o ()
  );

  if (HASH_CORE == CORE_GROESTL) begin : g_groestl
    logic [LANE_BITS-1:0] unused_state[25];
    logic offered, unused;

    assign result_valid = offered && result_room_q;
    assign unused_state = state_i;
    assign unused = ^{keccak_i, lead};
    assign keccak_o = '0;
    assign block_o = '{default: '0};
    assign resumed_o = '{default: '0};

    aesha3_groestl_engine u_engine (
        .clk_i,
        .wipe_i,
        .job_i      (job),
        .in_valid_i (beat_valid),
        .in_ready_o (beat_ready),
        .in_i       (beat),
        .out_valid_o(offered),
        .out_ready_i(result_room_q),
        .out_o      (result),
        .out_loops_o(result_loops),
        .groestl_o,
        .groestl_i
    );
  end else begin : g_sponge
    keccak_request_t request;
    keccak_response_t response;
    logic [LANE_BITS-1:0] block[25], state[25];
    logic unused;

    assign unused = ^groestl_i;
    assign groestl_o = '0;

    aesha3_sponge_engine #(
        .LANE_BITS(LANE_BITS),
        .BYTES    (LANE_BITS == 64 && STREAM_BITS > 64 ? 16 : LANE_BITS / 8),
        .SLOTS    (SLOTS)
    ) u_engine (
        .clk_i,
        .wipe_i,
        .job_i      (job),
        .lead_i     (lead),
        .in_valid_i (beat_valid),
        .in_ready_o (beat_ready),
        .in_i       (beat),
        .out_room_i (result_room_q),
        .out_valid_o(result_valid),
        .out_o      (result),
        .out_loops_o(result_loops),
        .keccak_o   (request),
        .keccak_i   (response),
        .block_o    (block),
        .state_i    (state)
    );

    if (SLOTS > 1) begin : g_slots
      assign resumed_o = state;

      aesha3_slot_scheduler u_scheduler (
          .clk_i,
          .wipe_i,
          .request_i   (request),
          .response_o  (response),
          .block_i     (block),
          .result_o    (state),
          .ring_o      (keccak_o),
          .ring_i      (keccak_i),
          .ring_block_o(block_o),
          .ring_state_i(state_i)
      );
    end else begin : g_one_slot
      assign keccak_o = request;
      assign response = keccak_i;
      assign block_o = block;
      assign state = state_i;
      assign resumed_o = '{default: '0};
    end
  end

`ifndef SYNTHESIS
  aesha3_assert a_a_result_has_room (
      .clk_i,
      .wipe_i (wipe_i.active),
      .holds_i(!result_valid || !results_queued[5])
  );
`endif

endmodule
