// The coprocessor. Jobs come in on `s_axis` and results leave on `m_axis`, or both go through the
// register window on `s_axi`; docs/reference.md gives their format and the registers.
//
//   bus -> parser -+-> cipher <-> core -+-> framer -> bus
//                  |     | tap          |
//                  +-> hash   <-> core -+
//
// One clock, and a synchronous reset of one cycle or more. Either reset, hard or soft, wipes every
// key, state and buffer in 64 cycles, and so does the end of a batch that no job follows.
// A soft reset withdraws a pending output beat.

module aesha3_top
  import aesha3_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_groestl_pkg::*;
#(
    parameter int STREAM_BITS = 64,
    parameter int AES_LANES   = 4,
    parameter int SHARED_XOR  = 1,
    parameter int HASH_CORE   = CORE_BASIC,
    parameter int GHASH       = 1,
    parameter int SERIAL_AES  = 1,
    parameter int FAST_KEYS   = 0
) (
    input logic aclk,
    input logic aresetn,

    input  logic [11:0] s_axi_awaddr,
    input  logic [ 2:0] s_axi_awprot,
    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [31:0] s_axi_wdata,
    input  logic [ 3:0] s_axi_wstrb,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [ 1:0] s_axi_bresp,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    input  logic [11:0] s_axi_araddr,
    input  logic [ 2:0] s_axi_arprot,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [ 1:0] s_axi_rresp,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,

    input  logic [  STREAM_BITS-1:0] s_axis_tdata,
    input  logic [STREAM_BITS/8-1:0] s_axis_tkeep,
    input  logic                     s_axis_tlast,
    input  logic                     s_axis_tvalid,
    output logic                     s_axis_tready,

    output logic [  STREAM_BITS-1:0] m_axis_tdata,
    output logic [STREAM_BITS/8-1:0] m_axis_tkeep,
    output logic                     m_axis_tlast,
    output logic                     m_axis_tvalid,
    input  logic                     m_axis_tready,

    output logic irq
);

  if (STREAM_BITS != 32 && STREAM_BITS != 64 && STREAM_BITS != 128) begin : g_bad_stream
    $error("aesha3: STREAM_BITS must be 32, 64 or 128");
  end
  if (AES_LANES < 0 || AES_LANES > 10) begin : g_bad_lanes
    $error("aesha3: AES_LANES must be 0 to 10");
  end
  if (SHARED_XOR != 0 && SHARED_XOR != 1) begin : g_bad_sharing
    $error("aesha3: SHARED_XOR must be 0 or 1");
  end
  if (GHASH != 0 && GHASH != 1) begin : g_bad_ghash
    $error("aesha3: GHASH must be 0 or 1");
  end
  if (SERIAL_AES != 0 && SERIAL_AES != 1) begin : g_bad_serial
    $error("aesha3: SERIAL_AES must be 0 or 1");
  end
  if (FAST_KEYS != 0 && FAST_KEYS != 1) begin : g_bad_keys
    $error("aesha3: FAST_KEYS must be 0 or 1");
  end
  if (HASH_CORE < 0 || HASH_CORE >= HASH_CORES) begin : g_bad_core
    $error("aesha3: HASH_CORE must be 0 to 11");
  end
  if (HASH_CORE == CORE_GROESTL && AES_LANES != 4) begin : g_bad_groestl
    $error("aesha3: AES_LANES must be 4 with the Groestl core");
  end

  localparam bit HAS_GHASH = GHASH != 0 && AES_LANES > 0;
  localparam bit HAS_SERIAL = SERIAL_AES != 0 && AES_LANES > 0;
  localparam bit HAS_FAST_KEYS = FAST_KEYS != 0 && AES_LANES > 0 && HASH_CORE != CORE_GROESTL;
  localparam int LANE_BITS = lane_width(HASH_CORE);

  wipe_t wipe;
  progress_t progress;
  word_t word, result;
  logic resetting, word_valid, word_ready, result_valid, result_ready, result_last, result_owed;

  aesha3_bus #(
      .STREAM_BITS(STREAM_BITS), .AES_LANES(AES_LANES), .SHARED_XOR(SHARED_XOR),
      .HASH_CORE(HASH_CORE), .GHASH(HAS_GHASH), .SERIAL_AES(HAS_SERIAL), .FAST_KEYS(HAS_FAST_KEYS)
  ) u_bus (
      .wipe_o(wipe), .resetting_o(resetting), .progress_i(progress),
      .word_valid_o(word_valid), .word_ready_i(word_ready), .word_o(word),
      .result_valid_i(result_valid), .result_ready_o(result_ready), .result_i(result),
      .result_last_i(result_last), .result_owed_i(result_owed),
      .*
  );

  job_t job;
  parts_t part;
  beat_t beat;
  ticket_t ticket;
  logic [23:0] words_left;
  logic cipher_valid, cipher_ready, hash_job_valid, hash_job_ready, hash_valid, hash_ready;
  logic ends_sector, ticket_valid, ticket_ready;

  aesha3_parser #(.HAS_AES(AES_LANES > 0), .GHASH(HAS_GHASH), .HASH_CORE(HASH_CORE)) u_parser (
      .clk_i(aclk), .wipe_i(wipe.active), .reset_i(resetting), .progress_o(progress),
      .word_valid_i(word_valid), .word_ready_o(word_ready), .word_i(word),
      .job_o(job), .part_o(part), .beat_o(beat), .words_left_o(words_left), .ends_sector_o(ends_sector),
      .cipher_valid_o(cipher_valid), .cipher_ready_i(cipher_ready),
      .hash_job_valid_o(hash_job_valid), .hash_job_ready_i(hash_job_ready),
      .hash_valid_o(hash_valid), .hash_ready_i(hash_ready),
      .ticket_valid_o(ticket_valid), .ticket_ready_i(ticket_ready), .ticket_o(ticket)
  );

  beat_t ciphered, text, hashed;
  aes_request_t aes_request;
  aes_response_t aes_response;
  logic ciphered_valid, ciphered_ready, text_valid, text_ready, text_waiting, hashed_valid, hashed_ready;

  aesha3_cipher #(
      .AES_LANES(AES_LANES), .GHASH(HAS_GHASH), .SERIAL_AES(HAS_SERIAL),
      .BURSTS(is_shared(AES_LANES, SHARED_XOR, HASH_CORE))
  ) u_cipher (
      .clk_i(aclk), .wipe_i(wipe), .job_i(job.cipher), .part_i(part),
      .words_left_i(words_left), .ends_sector_i(ends_sector),
      .in_valid_i(cipher_valid), .in_ready_o(cipher_ready), .in_i(beat),
      .out_valid_o(ciphered_valid), .out_ready_i(ciphered_ready), .out_o(ciphered),
      .text_valid_o(text_valid), .text_ready_i(text_ready), .text_o(text), .text_waiting_i(text_waiting),
      .aes_o(aes_request), .aes_i(aes_response)
  );

  keccak_request_t keccak_request;
  keccak_response_t keccak_response;
  groestl_request_t groestl_request;
  groestl_response_t groestl_response;
  logic [LANE_BITS-1:0] block[25], resumed[25], state[25];

  aesha3_hash #(.STREAM_BITS(STREAM_BITS), .HASH_CORE(HASH_CORE), .HAS_TAP(AES_LANES > 0)) u_hash (
      .clk_i(aclk), .wipe_i(wipe),
      .job_valid_i(hash_job_valid), .job_ready_o(hash_job_ready), .job_i(job.hash),
      .in_valid_i(hash_valid), .in_ready_o(hash_ready), .in_i(beat), .is_context_i(part.saved),
      .text_valid_i(text_valid), .text_ready_o(text_ready), .text_i(text), .text_waiting_o(text_waiting),
      .out_valid_o(hashed_valid), .out_ready_i(hashed_ready), .out_o(hashed),
      .keccak_o(keccak_request), .keccak_i(keccak_response),
      .block_o(block), .resumed_o(resumed), .state_i(state),
      .groestl_o(groestl_request), .groestl_i(groestl_response)
  );

  aesha3_core #(
      .AES_LANES(AES_LANES), .SHARED_XOR(SHARED_XOR), .HASH_CORE(HASH_CORE), .FAST_KEYS(FAST_KEYS)
  ) u_core (
      .clk_i(aclk), .wipe_i(wipe), .aes_i(aes_request), .aes_o(aes_response),
      .keccak_i(keccak_request), .keccak_o(keccak_response),
      .block_i(block), .resumed_i(resumed), .state_o(state),
      .groestl_i(groestl_request), .groestl_o(groestl_response)
  );

  aesha3_framer u_framer (
      .clk_i(aclk), .wipe_i(wipe),
      .ticket_valid_i(ticket_valid), .ticket_ready_o(ticket_ready), .ticket_i(ticket),
      .cipher_valid_i(ciphered_valid), .cipher_ready_o(ciphered_ready), .cipher_i(ciphered),
      .hash_valid_i(hashed_valid), .hash_ready_o(hashed_ready), .hash_i(hashed),
      .word_valid_o(result_valid), .word_ready_i(result_ready), .word_o(result),
      .word_last_o(result_last), .busy_o(result_owed)
  );

  logic unused_job;
  assign unused_job = ^job;

endmodule
