// aesha3_core with a register on every port, so that a timing run of the core alone times the paths
// through its ports too. The registers break the handshakes: it is for measuring, not for use.

module aesha3_registered_core
  import aesha3_pkg::*;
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
    input  logic [LANE_BITS-1:0] resumed_i[25],
    output logic [LANE_BITS-1:0] state_o  [25],
    input  groestl_request_t     groestl_i,
    output groestl_response_t    groestl_o
);

  wipe_t wipe_q;
  aes_request_t aes_q;
  aes_response_t aes;
  keccak_request_t keccak_q;
  keccak_response_t keccak;
  groestl_request_t groestl_q;
  groestl_response_t groestl;
  logic [LANE_BITS-1:0] block_q[25], resumed_q[25], state[25];

  always_ff @(posedge clk_i) begin
    {wipe_q, aes_q, keccak_q, groestl_q} <= {wipe_i, aes_i, keccak_i, groestl_i};
    {aes_o, keccak_o, groestl_o} <= {aes, keccak, groestl};
    block_q <= block_i;
    resumed_q <= resumed_i;
    state_o <= state;
  end

  aesha3_core #(
      .AES_LANES (AES_LANES),
      .SHARED_XOR(SHARED_XOR),
      .HASH_CORE (HASH_CORE),
      .FAST_KEYS (FAST_KEYS)
  ) u_core (
      .clk_i,
      .wipe_i   (wipe_q),
      .aes_i    (aes_q),
      .aes_o    (aes),
      .keccak_i (keccak_q),
      .keccak_o (keccak),
      .block_i  (block_q),
      .resumed_i(resumed_q),
      .state_o  (state),
      .groestl_i(groestl_q),
      .groestl_o(groestl)
  );

endmodule
