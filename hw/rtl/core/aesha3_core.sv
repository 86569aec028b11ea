// The block engine (aesha3_aes) and the hash that HASH_CORE chooses, whose headers give the
// contracts of their ports. The outputs of the kind of hash that is absent are zero.
//
// With SHARED_XOR, AES lanes and the basic permutation are AE$HA-3: they share the unified XOR
// section. AES has it whenever a block is in the lanes, and the permutation holds its state
// meanwhile. In every other case both run at once.
//
// CORE_GROESTL (aesha3_groestl) is the block engine and the hash in one.

module aesha3_core
  import aesha3_pkg::*;
  import aesha3_aes_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_groestl_pkg::*;
#(
    parameter  int AES_LANES  = 4,
    parameter  int SHARED_XOR = 1,
    parameter  int HASH_CORE  = CORE_BASIC,
    parameter  int FAST_KEYS  = 0,
    localparam int LANE_BITS  = lane_width(HASH_CORE)
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,

    input  aes_request_t         aes_i,
    output aes_response_t        aes_o,

    input  keccak_request_t      keccak_i,
    output keccak_response_t     keccak_o,
    input  logic [LANE_BITS-1:0] block_i  [25],
    input  logic [LANE_BITS-1:0] resumed_i[25],  // only a ring's
    output logic [LANE_BITS-1:0] state_o  [25],

    input  groestl_request_t     groestl_i,
    output groestl_response_t    groestl_o
);

  localparam bit SHARED = is_shared(AES_LANES, SHARED_XOR, HASH_CORE);

  logic [LANE_BITS-1:0] parity[5], effect[5];
  logic mixing;

  if (HASH_CORE == CORE_GROESTL) begin : g_groestl
    assign {mixing, keccak_o} = '0;
    assign effect = parity;
    assign state_o = '{default: '0};

    aesha3_groestl u_groestl (.request_i(groestl_i), .response_o(groestl_o), .*);
  end else if (AES_LANES > 0) begin : g_aes
    block_t p[AES_LANES], q[AES_LANES], sums[AES_LANES];
    logic [LANE_BITS-1:0] shared_parity[5];

    aesha3_aes #(
        .LANES    (AES_LANES),
        .FAST_KEYS(FAST_KEYS != 0)
    ) u_aes (
        .clk_i,
        .wipe_i,
        .aes_i,
        .aes_o,
        .mixing_o(mixing),
        .p_o     (p),
        .q_o     (q),
        .sums_i  (sums)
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
    assign {aes_o, mixing} = '0;
    assign effect = parity;
  end

  if (HASH_CORE != CORE_GROESTL) begin : g_no_groestl
    assign groestl_o = '0;
  end

  if (is_basic(HASH_CORE)) begin : g_basic
    aesha3_keccak #(
        .LANE_BITS(LANE_BITS),
        .SIXIE    (SHARED || chained_rounds(HASH_CORE) > 1),
        .CHAINED  (chained_rounds(HASH_CORE))
    ) u_keccak (
        .clk_i,
        .wipe_i    (wipe_i.active),
        .request_i (keccak_i),
        .response_o(keccak_o),
        .block_i,
        .result_o  (state_o),
        .hold_i    (SHARED && mixing),
        .parity_o  (parity),
        .effect_i  (effect)
    );
  end else begin : g_apart
    assign parity = '{default: '0};
  end

  if (HASH_CORE == CORE_DSP_COMPACT) begin : g_dsp_compact
    aesha3_keccak_dsp_compact u_keccak (.request_i(keccak_i), .response_o(keccak_o), .result_o(state_o), .*);
  end

  if (HASH_CORE == CORE_FOLDED) begin : g_folded
    aesha3_keccak_folded u_keccak (.request_i(keccak_i), .response_o(keccak_o), .result_o(state_o), .*);
  end

  if (ring_rounds(HASH_CORE) > 0) begin : g_ring
    aesha3_keccak_ring #(
        .CORE(HASH_CORE)
    ) u_keccak (
        .wipe_i    (wipe_i.active),
        .request_i (keccak_i),
        .response_o(keccak_o),
        .*
    );
  end

  // Each kind of core leaves some of the inputs alone.
  logic [LANE_BITS-1:0] unused_block[25], unused_resumed[25], unused_effect[5];
  logic unused;

  assign unused_block = block_i;
  assign unused_resumed = resumed_i;
  assign unused_effect = effect;
  assign unused = ^{wipe_i, aes_i, keccak_i, groestl_i, mixing};

endmodule
