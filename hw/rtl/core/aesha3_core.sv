// The block engine (aesha3_aes) and the permutation that HASH_CORE chooses, whose headers give the
// contracts of the two groups of ports. A ring (aesha3_keccak_ring) has the last two ports in place
// of the two ready signals and the tags.
//
// With SHARED_XOR, AES lanes and the basic permutation are AE$HA-3: they share the unified XOR
// section. AES has it whenever a block is in the lanes, and the permutation holds its state
// meanwhile. In every other case both run at once.
//
// CORE_GROESTL (aesha3_groestl) is the block engine and the hash in one. Lanes 0 to 7 carry its
// block and its result, lanes 8 to 15 its chaining value, and bit 0 of the tag is `fresh_i`.

module aesha3_core
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_aes_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
#(
    parameter int AES_LANES   = 4,
    parameter int SHARED_XOR  = 1,
    parameter int HASH_CORE   = CORE_BASIC,
    parameter int LANE_BITS   = lane_width(HASH_CORE),
    parameter int TAG_BITS    = 10
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,

    input  logic                 key_valid_i,
    output logic                 key_ready_o,
    input  logic [         63:0] key_i,
    input  key_size_e            key_size_i,
    input  logic                 key_decrypt_i,
    input  logic                 aes_valid_i,
    output logic                 aes_ready_o,
    input  block_t               aes_block_i,
    output logic                 aes_result_valid_o,
    output block_t               aes_result_o,

    input  logic                 keccak_valid_i,
    output logic                 keccak_ready_o,
    input  logic [LANE_BITS-1:0] keccak_block_i[25],
    input  command_t             keccak_command_i,
    input  logic [ TAG_BITS-1:0] keccak_tag_i,
    output logic                 keccak_result_valid_o,
    input  logic                 keccak_result_ready_i,
    output logic [LANE_BITS-1:0] keccak_result_o[25],
    output logic [ TAG_BITS-1:0] keccak_tag_o,

    output forecast_t            keccak_forecast_o,
    input  logic [LANE_BITS-1:0] keccak_resumed_i[25]
);

  localparam bit SHARED = is_shared(AES_LANES, SHARED_XOR, HASH_CORE);

  logic [LANE_BITS-1:0] parity[5], effect[5];
  logic mixing;

  if (HASH_CORE == CORE_GROESTL) begin : g_groestl
    logic [511:0] block, chain, result;
    logic unused_groestl;

    assign unused_groestl = ^{key_decrypt_i, keccak_tag_i};
    assign {mixing, keccak_tag_o} = '0;
    assign effect = parity;

    always_comb begin
      keccak_result_o = '{default: '0};
      for (int i = 0; i < 8; i++) keccak_result_o[i] = result[64*i+:64];
    end

    for (genvar i = 0; i < 8; i++) begin : g_column
      assign {chain[64*i+:64], block[64*i+:64]} = {keccak_block_i[8+i], keccak_block_i[i]};
    end

    aesha3_groestl u_groestl (
        .clk_i,
        .wipe_i,
        .key_valid_i,
        .key_ready_o,
        .key_i,
        .key_size_i,
        .aes_valid_i,
        .aes_ready_o,
        .aes_block_i,
        .aes_result_valid_o,
        .aes_result_o,
        .block_valid_i (keccak_valid_i),
        .block_ready_o (keccak_ready_o),
        .block_i       (block),
        .chain_i       (chain),
        .fresh_i       (keccak_tag_i[0]),
        .command_i     (keccak_command_i),
        .result_valid_o(keccak_result_valid_o),
        .result_ready_i(keccak_result_ready_i),
        .result_o      (result)
    );
  end else if (AES_LANES > 0) begin : g_aes
    block_t p[AES_LANES], q[AES_LANES], sums[AES_LANES];
    logic [LANE_BITS-1:0] shared_parity[5];

    aesha3_aes #(
        .LANES(AES_LANES)
    ) u_aes (
        .clk_i,
        .wipe_i,
        .key_valid_i,
        .key_ready_o,
        .key_i,
        .key_size_i,
        .key_decrypt_i,
        .block_valid_i (aes_valid_i),
        .block_ready_o (aes_ready_o),
        .block_i       (aes_block_i),
        .result_valid_o(aes_result_valid_o),
        .result_o      (aes_result_o),
        .mixing_o      (mixing),
        .p_o           (p),
        .q_o           (q),
        .sums_i        (sums)
    );

    for (genvar x = 0; x < 5; x++) begin : g_sheet
      assign shared_parity[x] = SHARED ? parity[x] : '0;
    end

    aesha3_unified_xor #(
        .AES_LANES(AES_LANES),
        .LANE_BITS(LANE_BITS)
    ) u_unified_xor (
        .parity_i(shared_parity),
        .effect_o(effect),
        .p_i     (p),
        .q_i     (q),
        .sums_o  (sums)
    );
  end else begin : g_no_aes
    logic unused_aes;

    assign unused_aes = ^{key_valid_i, key_i, key_size_i, key_decrypt_i, aes_valid_i, aes_block_i};
    assign {key_ready_o, aes_ready_o} = '1;
    assign {aes_result_valid_o, aes_result_o, mixing} = '0;
    assign effect = parity;
  end

  if (is_basic(HASH_CORE)) begin : g_basic
    aesha3_keccak #(
        .LANE_BITS(LANE_BITS),
        .TAG_BITS (TAG_BITS),
        .SIXIE    (SHARED)
    ) u_keccak (
        .clk_i,
        .wipe_i        (wipe_i.active),
        .block_valid_i (keccak_valid_i),
        .block_ready_o (keccak_ready_o),
        .block_i       (keccak_block_i),
        .command_i     (keccak_command_i),
        .tag_i         (keccak_tag_i),
        .result_valid_o(keccak_result_valid_o),
        .result_ready_i(keccak_result_ready_i),
        .result_o      (keccak_result_o),
        .tag_o         (keccak_tag_o),
        .hold_i        (SHARED && mixing),
        .parity_o      (parity),
        .effect_i      (effect)
    );
  end else begin : g_apart
    logic unused_sharing;

    assign unused_sharing = ^{mixing, effect[0], effect[1], effect[2], effect[3], effect[4]};
    assign parity = '{default: '0};
  end

  if (HASH_CORE == CORE_DSP_COMPACT) begin : g_dsp_compact
    aesha3_keccak_dsp_compact #(
        .TAG_BITS(TAG_BITS)
    ) u_keccak (
        .clk_i,
        .wipe_i,
        .block_valid_i (keccak_valid_i),
        .block_ready_o (keccak_ready_o),
        .block_i       (keccak_block_i),
        .command_i     (keccak_command_i),
        .tag_i         (keccak_tag_i),
        .result_valid_o(keccak_result_valid_o),
        .result_ready_i(keccak_result_ready_i),
        .result_o      (keccak_result_o),
        .tag_o         (keccak_tag_o)
    );
  end

  if (HASH_CORE == CORE_FOLDED) begin : g_folded
    aesha3_keccak_folded #(
        .TAG_BITS(TAG_BITS)
    ) u_keccak (
        .clk_i,
        .wipe_i,
        .block_valid_i (keccak_valid_i),
        .block_ready_o (keccak_ready_o),
        .block_i       (keccak_block_i),
        .command_i     (keccak_command_i),
        .tag_i         (keccak_tag_i),
        .result_valid_o(keccak_result_valid_o),
        .result_ready_i(keccak_result_ready_i),
        .result_o      (keccak_result_o),
        .tag_o         (keccak_tag_o)
    );
  end

  if (ring_rounds(HASH_CORE) > 0) begin : g_ring
    logic unused_handshake;

    assign unused_handshake = ^{keccak_tag_i, keccak_result_ready_i};
    assign keccak_ready_o = 1'b1;
    assign keccak_tag_o = '0;

    aesha3_keccak_ring #(
        .CORE(HASH_CORE)
    ) u_keccak (
        .clk_i,
        .wipe_i       (wipe_i.active),
        .forecast_o   (keccak_forecast_o),
        .block_valid_i(keccak_valid_i),
        .block_i      (keccak_block_i),
        .command_i    (keccak_command_i),
        .resumed_i    (keccak_resumed_i),
        .state_valid_o(keccak_result_valid_o),
        .state_o      (keccak_result_o)
    );
  end else begin : g_one_slot
    logic [LANE_BITS-1:0] unused_resumed[25];

    assign unused_resumed = keccak_resumed_i;
    assign keccak_forecast_o = '0;
  end

  logic unused_wipe;
  assign unused_wipe = ^wipe_i.address;

endmodule
