// Every Keccak core at the permutation interface, side by side, so that one build serves them all.

module keccak_cores;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;

  keccak_ports #(CORE_BASIC) basic ();
  keccak_ports #(CORE_PIPELINED) pipelined ();
  keccak_ports #(CORE_UNROLLED) unrolled ();
  keccak_ports #(CORE_X2) x2 ();
  keccak_ports #(CORE_X3) x3 ();
  keccak_ports #(CORE_X4) x4 ();
  keccak_ports #(CORE_FOLDED) folded ();
  keccak_ports #(CORE_DSP_COMPACT) dsp_compact ();
  keccak_ports #(CORE_DSP) dsp ();
endmodule

module keccak_ports #(
    parameter int CORE = 0
);
  localparam int LANE_BITS = 64;
  localparam int SLOTS = aesha3_cores_pkg::slot_count(CORE);

  logic clk_i;
  logic [5:0] wipe_i;
  logic keccak_valid_i, keccak_ready_o, keccak_result_valid_o, keccak_result_ready_i;
  logic [63:0] keccak_block_i[25], keccak_result_o[25];
  logic [6:0] keccak_command_i;
  logic [7:0] keccak_tag_i, keccak_tag_o;

  keccak_behind_interface #(CORE) u_unit (.*);
endmodule

// aesha3_core without AES, and with the scheduler in front if it has slots.
module keccak_behind_interface
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
#(
    parameter int CORE = 0
) (
    input  logic        clk_i,
    input  logic [ 5:0] wipe_i,
    input  logic        keccak_valid_i,
    output logic        keccak_ready_o,
    input  logic [63:0] keccak_block_i[25],
    input  command_t    keccak_command_i,
    input  logic [ 7:0] keccak_tag_i,
    output logic        keccak_result_valid_o,
    input  logic        keccak_result_ready_i,
    output logic [63:0] keccak_result_o[25],
    output logic [ 7:0] keccak_tag_o
);
  logic valid, ready, state_valid;
  logic [63:0] block[25], state[25];
  logic [7:0] tag;
  command_t command;
  forecast_t forecast;

  aesha3_core #(
      .AES_LANES  (0),
      .HASH_CORE  (CORE),
      .TAG_BITS   (8)
  ) u_core (
      .clk_i,
      .wipe_i,
      .keccak_valid_i       (valid),
      .keccak_ready_o       (ready),
      .keccak_block_i       (block),
      .keccak_command_i     (command),
      .keccak_tag_i,
      .keccak_result_valid_o(state_valid),
      .keccak_result_ready_i,
      .keccak_result_o      (state),
      .keccak_tag_o         (tag),
      .keccak_forecast_o    (forecast),
      .keccak_resumed_i     (keccak_result_o)
  );

  if (slot_count(CORE) > 1) begin : g_slots
    aesha3_slot_scheduler #(
        .TAG_BITS(8)
    ) u_scheduler (
        .clk_i,
        .wipe_i,
        .block_valid_i     (keccak_valid_i),
        .block_ready_o     (keccak_ready_o),
        .block_i           (keccak_block_i),
        .command_i         (keccak_command_i),
        .tag_i             (keccak_tag_i),
        .result_valid_o    (keccak_result_valid_o),
        .result_ready_i    (keccak_result_ready_i),
        .result_o          (keccak_result_o),
        .tag_o             (keccak_tag_o),
        .forecast_i        (forecast),
        .ring_valid_o      (valid),
        .ring_block_o      (block),
        .ring_command_o    (command),
        .ring_state_valid_i(state_valid),
        .ring_state_i      (state)
    );
  end else begin : g_one_slot
    assign {valid, command} = {keccak_valid_i, keccak_command_i};
    assign block = keccak_block_i;
    assign {keccak_ready_o, keccak_result_valid_o, keccak_tag_o} = {ready, state_valid, tag};
    assign keccak_result_o = state;
  end
endmodule
