// Every Keccak core at the permutation interface, side by side, so that one build serves them all.

module keccak_cores;
  import aesha3_cores_pkg::*;

  keccak_ports #(CORE_BASIC) basic ();
  keccak_ports #(CORE_PIPELINED) pipelined ();
  keccak_ports #(CORE_UNROLLED) unrolled ();
  keccak_ports #(CORE_X2) x2 ();
  keccak_ports #(CORE_X3) x3 ();
  keccak_ports #(CORE_X4) x4 ();
  keccak_ports #(CORE_FOLDED) folded ();
  keccak_ports #(CORE_DSP_COMPACT) dsp_compact ();
  keccak_ports #(CORE_DSP) dsp ();
  keccak_ports #(CORE_DOUBLE) two_rounds ();
endmodule

// aesha3_core without AES, and with the scheduler in front if it has slots.
module keccak_ports
  import aesha3_keccak_pkg::*;
#(
    parameter int CORE = 0
);
  localparam int LANE_BITS = 64;
  localparam int SLOTS = aesha3_cores_pkg::slot_count(CORE);

  logic clk_i;
  logic [5:0] wipe_i;
  logic keccak_valid_i, keccak_ready_o, keccak_result_valid_o, keccak_result_ready_i;
  logic keccak_result_soon_o;
  logic [63:0] keccak_block_i[25], keccak_result_o[25];
  logic [11:0] keccak_command_i;
  logic [7:0] keccak_tag_i, keccak_tag_o;
  keccak_request_t request;
  keccak_response_t response;

  assign request = {keccak_valid_i, keccak_command_i, tag_t'(keccak_tag_i), keccak_result_ready_i};
  assign {keccak_ready_o, keccak_result_soon_o} = {response.ready, response.result_soon};
  assign {keccak_result_valid_o, keccak_tag_o} = {response.result_valid, response.tag[7:0]};

  keccak_behind_interface #(CORE) u_unit (
      .clk_i,
      .wipe_i,
      .request_i (request),
      .response_o(response),
      .block_i   (keccak_block_i),
      .result_o  (keccak_result_o)
  );
endmodule

module keccak_behind_interface
  import aesha3_keccak_pkg::*;
#(
    parameter int CORE = 0
) (
    input  logic             clk_i,
    input  logic [5:0]       wipe_i,
    input  keccak_request_t  request_i,
    output keccak_response_t response_o,
    input  logic [63:0]      block_i [25],
    output logic [63:0]      result_o[25]
);
  keccak_request_t ring_o;
  keccak_response_t ring_i;
  logic [63:0] ring_block_o[25], ring_state_i[25];

  aesha3_core #(
      .AES_LANES(0),
      .HASH_CORE(CORE)
  ) u_core (
      .clk_i,
      .wipe_i,
      .keccak_i (ring_o),
      .keccak_o (ring_i),
      .block_i  (ring_block_o),
      .resumed_i(result_o),
      .state_o  (ring_state_i)
  );

  if (aesha3_cores_pkg::slot_count(CORE) > 1) begin : g_slots
    aesha3_slot_scheduler u_scheduler (.*);
  end else begin : g_one_slot
    assign {ring_o, response_o} = {request_i, ring_i};
    assign ring_block_o = block_i;
    assign result_o = ring_state_i;
  end
endmodule
