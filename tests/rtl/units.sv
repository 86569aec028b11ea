// Every unit that has a bench, side by side, so that one build serves them all.
// Each `_ports` module gives a unit's ports variables for cocotb to drive and read.

module units;
  fifo_ports fifo ();
  byte_packer_ports byte_packer ();
  counter_block_ports counter_block ();
  event_counter_ports event_counter ();
  ghash_ports #(.FULL_RATE(1)) ghash_full_rate ();
  ghash_ports #(.FULL_RATE(0)) ghash_half_rate ();
  core_ports #(.AES_LANES(4), .SHARED_XOR(1), .LANE_BITS(64)) shared_1600 ();
  core_ports #(.AES_LANES(2), .SHARED_XOR(1), .LANE_BITS(16)) shared_400 ();
  core_ports #(.AES_LANES(1), .SHARED_XOR(0), .LANE_BITS(16)) apart_400 ();
endmodule

module fifo_ports;
  logic clk_i, in_valid_i, in_ready_o, out_valid_o, out_ready_i;
  logic [15:0] in_data_i, out_data_o;
  logic [5:0] wipe_i, queued_o;

  aesha3_fifo #(.WIDTH(16)) u_unit (.*);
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

  aesha3_counter_block u_unit (.*);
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
  aesha3_pkg::ghash_op_e op_i;
  logic [132:0] in_i;
  logic [127:0] digest_o;

  aesha3_ghash #(.FULL_RATE(FULL_RATE)) u_unit (.*);
endmodule

module core_ports #(
    parameter int AES_LANES  = 4,
    parameter int SHARED_XOR = 1,
    parameter int LANE_BITS  = 64
);
  logic clk_i;
  logic [5:0] wipe_i;

  logic key_valid_i, key_ready_o, key_decrypt_i, aes_valid_i, aes_ready_o, aes_result_valid_o;
  logic [63:0] key_i;
  aesha3_job_pkg::key_size_e key_size_i;
  logic [127:0] aes_block_i, aes_result_o;

  logic keccak_valid_i, keccak_ready_o, keccak_result_valid_o, keccak_result_ready_i;
  logic [LANE_BITS-1:0] keccak_block_i[25], keccak_result_o[25], keccak_resumed_i[25];
  logic [6:0] keccak_command_i;
  logic [5:0] keccak_forecast_o;
  logic [7:0] keccak_tag_i, keccak_tag_o;

  aesha3_core #(
      .AES_LANES (AES_LANES),
      .SHARED_XOR(SHARED_XOR),
      .LANE_BITS (LANE_BITS),
      .TAG_BITS  (8)
  ) u_unit (.*);
endmodule
