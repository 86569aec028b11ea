// Every unit that has a bench, side by side, so that one build serves them all.
// Each `_ports` module gives a unit's ports variables for cocotb to drive and read.

module units;
  fifo_ports fifo ();
  fifo_ports #(.DEPTH(4)) short_fifo ();
  skid_ports skid ();
  byte_packer_ports byte_packer ();
  counter_block_ports counter_block ();
  event_counter_ports event_counter ();
  ghash_ports #(.FULL_RATE(1)) ghash_full_rate ();
  ghash_ports #(.FULL_RATE(0)) ghash_half_rate ();
  core_ports #(.AES_LANES(4), .SHARED_XOR(1), .LANE_BITS(64)) shared_1600 ();
  core_ports #(.AES_LANES(2), .SHARED_XOR(1), .LANE_BITS(16)) shared_400 ();
  core_ports #(.AES_LANES(1), .SHARED_XOR(0), .LANE_BITS(16)) apart_400 ();
  core_ports #(.AES_LANES(10), .SHARED_XOR(0), .LANE_BITS(16), .FAST_KEYS(1)) fast_keys ();
  serial_aes_ports serial_aes ();
endmodule

module fifo_ports #(
    parameter int DEPTH = 32
);
  logic clk_i, in_valid_i, in_ready_o, out_valid_o, out_ready_i, waiting_o;
  logic [15:0] in_i, out_o;
  logic [5:0] wipe_i;
  logic [$clog2(DEPTH):0] queued_o;

  aesha3_fifo #(.entry_t(logic [15:0]), .DEPTH(DEPTH)) u_unit (.*);
endmodule

module skid_ports;
  localparam int DEPTH = 1;

  logic clk_i, in_valid_i, in_ready_o, out_valid_o, out_ready_i;
  logic [15:0] in_i, out_o;
  logic [5:0] wipe_i;

  aesha3_skid #(.entry_t(logic [15:0])) u_unit (.wipe_i(wipe_i[5]), .*);
endmodule

module byte_packer_ports;
  logic clk_i, clear_i, in_valid_i, in_ready_o, in_last_i, out_valid_o, out_ready_i, out_last_o;
  logic [63:0] in_data_i, out_data_o;
  logic [3:0] in_count_i, out_count_o;

  aesha3_byte_packer u_unit (.*);
endmodule

module counter_block_ports;
  logic clk_i, load_i, little_endian_i, count_i;
  logic clear_i = 1'b0;
  logic [127:0] block_i, block_o;
  logic [3:0] first_byte_i, last_byte_i;

  aesha3_counter_block u_unit (
      .step_i   (load_i || count_i),
      .counter_i({first_byte_i, last_byte_i, little_endian_i}),
      .*
  );
endmodule

module event_counter_ports;
  logic clk_i, rst_i, event_i;
  logic [31:0] low_o, high_o;

  aesha3_event_counter u_unit (.*);
endmodule

module ghash_ports #(
    parameter bit FULL_RATE = 1'b1
);
  logic clk_i, wipe_i, in_valid_i, in_ready_o, digest_valid_o, digest_ready_i;
  aesha3_cipher_pkg::ghash_op_e op_i;
  logic [132:0] in_i;
  logic [127:0] digest_o;

  aesha3_ghash #(.FULL_RATE(FULL_RATE)) u_unit (.*);
endmodule

module serial_aes_ports;
  logic clk_i, valid_i, ready_o, recycles_i, running_o, result_valid_o, key_valid_i;
  logic [5:0] wipe_i;
  logic [3:0] key_round_i;
  logic [127:0] key_i, block_i, result_o;

  aesha3_serial_aes u_unit (.round_key_i({key_valid_i, 1'b0, key_round_i, key_i}), .*);
endmodule

module core_ports
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
#(
    parameter int AES_LANES  = 4,
    parameter int SHARED_XOR = 1,
    parameter int LANE_BITS  = 64,
    parameter int FAST_KEYS  = 0
);
  localparam int SLOTS = 1;

  logic clk_i;
  logic [5:0] wipe_i;

  logic key_valid_i, key_ready_o, key_decrypt_i, aes_valid_i, aes_ready_o, aes_result_valid_o;
  logic [63:0] key_i;
  aesha3_job_pkg::key_size_e key_size_i;
  logic [127:0] aes_block_i, aes_result_o, round_key_o;
  logic [31:0] key_end_i;
  logic [3:0] round_o;
  logic round_key_valid_o, bank, keyed_o;

  logic keccak_valid_i, keccak_ready_o, keccak_result_valid_o, keccak_result_ready_i;
  logic keccak_result_soon_o;
  logic [LANE_BITS-1:0] keccak_block_i[25], keccak_result_o[25];
  logic [11:0] keccak_command_i;
  logic [7:0] keccak_tag_i, keccak_tag_o;
  keccak_request_t request;
  keccak_response_t response;

  assign request = {keccak_valid_i, keccak_command_i, tag_t'(keccak_tag_i), keccak_result_ready_i};
  assign {keccak_ready_o, keccak_result_soon_o} = {response.ready, response.result_soon};
  assign {keccak_result_valid_o, keccak_tag_o} = {response.result_valid, response.tag[7:0]};

  aesha3_core #(
      .AES_LANES (AES_LANES),
      .SHARED_XOR(SHARED_XOR),
      .FAST_KEYS (FAST_KEYS),
      .HASH_CORE (LANE_BITS == 16 ? CORE_BASE : CORE_BASIC)
  ) u_unit (
      .clk_i,
      .wipe_i,
      .aes_i   ({key_valid_i, key_i, key_end_i, key_size_i, key_decrypt_i, aes_valid_i, aes_block_i}),
      .aes_o   ({key_ready_o, aes_ready_o, aes_result_valid_o, aes_result_o,
                 round_key_valid_o, bank, round_o, round_key_o, keyed_o}),
      .keccak_i(request),
      .keccak_o(response),
      .block_i (keccak_block_i),
      .state_o (keccak_result_o)
  );
endmodule
