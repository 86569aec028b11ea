// The coprocessor. Jobs come in on `s_axis` and results leave on `m_axis`, or both go through the
// register window on `s_axi`; docs/reference.md gives their format and the registers.
//
//   inlet -> parser -+-> cipher engine <-> core -+-> framer -> outlet
//                    |        | tap              |
//                    +-> hash engine   <-> core -+
//
// One clock, and a synchronous reset of one cycle or more. Either reset, hard or soft, wipes every
// key, state and buffer in 64 cycles. A soft reset withdraws a pending output beat.

module aesha3_top
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int STREAM_BITS = 64,
    parameter int AES_LANES   = 4,
    parameter int SHARED_XOR  = 1,
    parameter int HASH_CORE   = CORE_BASIC,
    parameter int GHASH       = 1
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
  if (HASH_CORE < 0 || HASH_CORE > 10) begin : g_bad_core
    $error("aesha3: HASH_CORE must be 0 to 10");
  end
  if (HASH_CORE == CORE_GROESTL && AES_LANES != 4) begin : g_bad_groestl
    $error("aesha3: AES_LANES must be 4 with the Groestl core");
  end

  localparam bit HAS_GHASH = GHASH != 0 && AES_LANES > 0;
  localparam int SLOTS = slot_count(HASH_CORE);
  localparam int LANE_BITS = lane_width(HASH_CORE);

  logic clk_i;
  wipe_t wipe;

  assign clk_i = aclk;

  // Registers

  aesha3_regs_pkg::aesha3_regs__in_t  to_registers;
  aesha3_regs_pkg::aesha3_regs__out_t from_registers;

  aesha3_regs u_registers (
      .clk            (aclk),
      .rst            (!aresetn),
      .s_axil_awaddr  (s_axi_awaddr),
      .s_axil_awprot  (s_axi_awprot),
      .s_axil_awvalid (s_axi_awvalid),
      .s_axil_awready (s_axi_awready),
      .s_axil_wdata   (s_axi_wdata),
      .s_axil_wstrb   (s_axi_wstrb),
      .s_axil_wvalid  (s_axi_wvalid),
      .s_axil_wready  (s_axi_wready),
      .s_axil_bresp   (s_axi_bresp),
      .s_axil_bvalid  (s_axi_bvalid),
      .s_axil_bready  (s_axi_bready),
      .s_axil_araddr  (s_axi_araddr),
      .s_axil_arprot  (s_axi_arprot),
      .s_axil_arvalid (s_axi_arvalid),
      .s_axil_arready (s_axi_arready),
      .s_axil_rdata   (s_axi_rdata),
      .s_axil_rresp   (s_axi_rresp),
      .s_axil_rvalid  (s_axi_rvalid),
      .s_axil_rready  (s_axi_rready),
      .hwif_in        (to_registers),
      .hwif_out       (from_registers)
  );

  assign irq = from_registers.EVENTS.intr;

  logic window, window_write, window_read, overrun, underrun;
  logic [31:0] window_in, window_out;
  logic [7:0] window_room, window_ready;
  logic accepted, refused, batch_done, starved, in_batch, inlet_busy, framer_busy, outlet_busy;
  fault_e fault;

  aesha3_control #(
      .STREAM_BITS(STREAM_BITS),
      .AES_LANES  (AES_LANES),
      .SHARED_XOR (SHARED_XOR),
      .HASH_CORE  (HASH_CORE),
      .GHASH      (HAS_GHASH)
  ) u_control (
      .clk_i,
      .rst_i         (!aresetn),
      .registers_i   (from_registers),
      .registers_o   (to_registers),
      .wipe_o        (wipe),
      .window_o      (window),
      .window_write_o(window_write),
      .window_data_o (window_in),
      .window_read_o (window_read),
      .window_data_i (window_out),
      .window_room_i (window_room),
      .window_ready_i(window_ready),
      .window_fault_i(overrun || underrun),
      .fault_i       (fault),
      .accepted_i    (accepted),
      .refused_i     (refused),
      .batch_done_i  (batch_done),
      .busy_i        (inlet_busy || in_batch || framer_busy || outlet_busy),
      .starved_i     (starved),
      .blocked_i     (m_axis_tvalid && !m_axis_tready)
  );

  // Jobs in

  logic job_word_valid, job_word_ready;
  word_t job_word;

  aesha3_inlet #(
      .STREAM_BITS(STREAM_BITS)
  ) u_inlet (
      .clk_i,
      .wipe_i        (wipe),
      .window_i      (window),
      .stream_valid_i(s_axis_tvalid),
      .stream_ready_o(s_axis_tready),
      .stream_data_i (s_axis_tdata),
      .window_write_i(window_write),
      .window_data_i (window_in),
      .window_room_o (window_room),
      .overrun_o     (overrun),
      .word_valid_o  (job_word_valid),
      .word_ready_i  (job_word_ready),
      .word_o        (job_word),
      .busy_o        (inlet_busy)
  );

  logic unused_framing;
  assign unused_framing = ^{s_axis_tkeep, s_axis_tlast};

  assign starved = in_batch && !job_word_valid && !s_axis_tvalid;

  header_t job;
  field_e field;
  beat_t beat;
  logic [23:0] words_left;
  ticket_t ticket;
  logic cipher_valid, cipher_ready, hash_header, header_room, hash_valid, hash_ready, empty;
  logic ticket_valid, ticket_ready;

  aesha3_parser #(
      .HAS_AES  (AES_LANES > 0),
      .GHASH    (HAS_GHASH),
      .HASH_CORE(HASH_CORE)
  ) u_parser (
      .clk_i,
      .wipe_i          (wipe.active),
      .word_valid_i    (job_word_valid),
      .word_ready_o    (job_word_ready),
      .word_i          (job_word),
      .job_o           (job),
      .field_o         (field),
      .beat_o          (beat),
      .words_left_o    (words_left),
      .empty_o         (empty),
      .cipher_valid_o  (cipher_valid),
      .cipher_ready_i  (cipher_ready),
      .hash_header_o   (hash_header),
      .header_room_i   (header_room),
      .hash_valid_o    (hash_valid),
      .hash_ready_i    (hash_ready),
      .ticket_valid_o  (ticket_valid),
      .ticket_ready_i  (ticket_ready),
      .ticket_o        (ticket),
      .fault_o         (fault),
      .accepted_o      (accepted),
      .refused_o       (refused),
      .in_batch_o      (in_batch)
  );

  // Engines

  beat_t cipher_result, hash_result;
  logic cipher_result_valid, cipher_result_ready, hash_result_valid, hash_result_ready;

  logic [63:0] key;
  key_size_e key_size;
  word_t aes_block, aes_result;
  logic key_valid, key_ready, key_decrypt, aes_valid, aes_ready, aes_result_valid;

  header_t engine_job;
  field_e engine_field;
  beat_t engine_beat;
  logic engine_empty, engine_valid, engine_ready;

  if (AES_LANES > 0) begin : g_cipher
    beat_t text, ciphered;
    logic text_valid, text_ready, ciphered_valid, ciphered_ready, full, pause, unused_empty;

    assign header_room = hash_ready;
    assign unused_empty = empty;

    aesha3_tap #(
        .BURSTS(is_shared(AES_LANES, SHARED_XOR, HASH_CORE))
    ) u_tap (
        .clk_i,
        .wipe_i        (wipe),
        .header_valid_i(hash_header),
        .field_i       (field),
        .in_valid_i    (hash_valid),
        .in_ready_o    (hash_ready),
        .in_i          (beat),
        .text_valid_i  (text_valid),
        .text_ready_o  (text_ready),
        .text_i        (text),
        .cipher_full_i (full),
        .pause_o       (pause),
        .job_o         (engine_job),
        .field_o       (engine_field),
        .empty_o       (engine_empty),
        .out_valid_o   (engine_valid),
        .out_ready_i   (engine_ready),
        .out_o         (engine_beat)
    );

    aesha3_cipher_engine #(
        .GHASH    (HAS_GHASH),
        .FULL_RATE(AES_LANES > 4)
    ) u_cipher (
        .clk_i,
        .wipe_i        (wipe),
        .job_i         (job),
        .field_i       (field),
        .words_left_i  (words_left),
        .in_valid_i    (cipher_valid),
        .in_ready_o    (cipher_ready),
        .in_i          (beat),
        .out_valid_o   (ciphered_valid),
        .out_ready_i   (ciphered_ready),
        .out_o         (ciphered),
        .text_valid_o  (text_valid),
        .text_ready_i  (text_ready),
        .text_o        (text),
        .full_o        (full),
        .pause_i       (pause),
        .key_valid_o   (key_valid),
        .key_ready_i   (key_ready),
        .key_o         (key),
        .key_size_o    (key_size),
        .key_decrypt_o (key_decrypt),
        .block_valid_o (aes_valid),
        .block_ready_i (aes_ready),
        .block_o       (aes_block),
        .result_valid_i(aes_result_valid),
        .result_i      (aes_result)
    );

    // A packet's ciphertext leaves after the last packet's digest, but the hash needs it sooner.
    // On the shared core the lanes and the hash take turns anyway.
    if (!is_shared(AES_LANES, SHARED_XOR, HASH_CORE)) begin : g_ahead
      aesha3_fifo #(
          .WIDTH($bits(beat_t))
      ) u_ciphered (
          .clk_i,
          .wipe_i     (wipe),
          .in_valid_i (ciphered_valid),
          .in_ready_o (ciphered_ready),
          .in_data_i  (ciphered),
          .out_valid_o(cipher_result_valid),
          .out_ready_i(cipher_result_ready),
          .out_data_o (cipher_result),
          .queued_o   ()
      );
    end else begin : g_in_step
      assign {cipher_result_valid, cipher_result} = {ciphered_valid, ciphered};
      assign ciphered_ready = cipher_result_ready;
    end
  end else begin : g_no_cipher
    logic unused_cipher;

    assign unused_cipher = ^{
      hash_header, words_left, cipher_valid, cipher_result_ready,
      key_ready, aes_ready, aes_result_valid, aes_result
    };
    assign {engine_job, engine_empty, engine_valid, engine_beat} = {job, empty, hash_valid, beat};
    assign engine_field = field;
    assign {header_room, hash_ready} = {1'b1, engine_ready};
    assign {cipher_ready, cipher_result_valid, cipher_result} = '0;
    assign {key_valid, key, key_decrypt, aes_valid, aes_block} = '0;
    assign key_size = KEY_SIZE_REUSE;
  end

  logic [LANE_BITS-1:0] keccak_block[25], keccak_result[25];
  command_t keccak_command;
  read_out_t block_tag, result_tag;
  logic keccak_valid, keccak_ready, keccak_result_valid, keccak_result_ready;

  if (HASH_CORE == CORE_GROESTL) begin : g_groestl
    logic [511:0] block, chain, state;
    logic fresh, unused_tag;

    assign unused_tag = ^result_tag;
    assign block_tag = read_out_t'(fresh);

    always_comb begin
      keccak_block = '{default: '0};
      for (int i = 0; i < 8; i++) keccak_block[i] = block[64*i+:64];
      for (int i = 0; i < 8; i++) keccak_block[8+i] = chain[64*i+:64];
    end

    for (genvar i = 0; i < 8; i++) begin : g_column
      assign state[64*i+:64] = keccak_result[i];
    end

    aesha3_groestl_engine u_groestl (
        .clk_i,
        .wipe_i       (wipe.active),
        .job_i        (engine_job),
        .field_i      (engine_field),
        .empty_i      (engine_empty),
        .in_valid_i   (engine_valid),
        .in_ready_o   (engine_ready),
        .in_i         (engine_beat),
        .out_valid_o  (hash_result_valid),
        .out_ready_i  (hash_result_ready),
        .out_o        (hash_result),
        .block_valid_o(keccak_valid),
        .block_ready_i(keccak_ready),
        .block_o      (block),
        .chain_o      (chain),
        .fresh_o      (fresh),
        .command_o    (keccak_command),
        .state_valid_i(keccak_result_valid),
        .state_ready_o(keccak_result_ready),
        .state_i      (state)
    );
  end else begin : g_sponge
    // Only a ring outruns a lane a cycle.
    aesha3_sponge_engine #(
        .LANE_BITS(LANE_BITS),
        .BYTES    (SLOTS > 1 && STREAM_BITS > 64 ? 16 : LANE_BITS / 8),
        .SLOTS    (SLOTS)
    ) u_sponge (
        .clk_i,
        .wipe_i       (wipe),
        .job_i        (engine_job),
        .field_i      (engine_field),
        .empty_i      (engine_empty),
        .in_valid_i   (engine_valid),
        .in_ready_o   (engine_ready),
        .in_i         (engine_beat),
        .out_valid_o  (hash_result_valid),
        .out_ready_i  (hash_result_ready),
        .out_o        (hash_result),
        .block_valid_o(keccak_valid),
        .block_ready_i(keccak_ready),
        .block_o      (keccak_block),
        .command_o    (keccak_command),
        .tag_o        (block_tag),
        .state_valid_i(keccak_result_valid),
        .state_ready_o(keccak_result_ready),
        .state_i      (keccak_result),
        .tag_i        (result_tag)
    );
  end

  logic [LANE_BITS-1:0] core_block[25], core_result[25], resumed[25];
  command_t core_command;
  read_out_t core_tag;
  forecast_t forecast;
  logic core_valid, core_ready, core_result_valid;

  if (SLOTS > 1) begin : g_slots
    logic unused_handshake;

    assign unused_handshake = ^{core_ready, core_tag};
    assign resumed = keccak_result;

    aesha3_slot_scheduler #(
        .TAG_BITS($bits(read_out_t))
    ) u_scheduler (
        .clk_i,
        .wipe_i            (wipe),
        .block_valid_i     (keccak_valid),
        .block_ready_o     (keccak_ready),
        .block_i           (keccak_block),
        .command_i         (keccak_command),
        .tag_i             (block_tag),
        .result_valid_o    (keccak_result_valid),
        .result_ready_i    (keccak_result_ready),
        .result_o          (keccak_result),
        .tag_o             (result_tag),
        .forecast_i        (forecast),
        .ring_valid_o      (core_valid),
        .ring_block_o      (core_block),
        .ring_command_o    (core_command),
        .ring_state_valid_i(core_result_valid),
        .ring_state_i      (core_result)
    );
  end else begin : g_one_slot
    logic unused_forecast;

    assign unused_forecast = ^forecast;
    assign resumed = '{default: '0};
    assign core_valid = keccak_valid;
    assign keccak_ready = core_ready;
    assign core_block = keccak_block;
    assign core_command = keccak_command;
    assign keccak_result_valid = core_result_valid;
    assign keccak_result = core_result;
    assign result_tag = core_tag;
  end

  aesha3_core #(
      .AES_LANES  (AES_LANES),
      .SHARED_XOR (SHARED_XOR),
      .HASH_CORE  (HASH_CORE),
      .TAG_BITS   ($bits(read_out_t))
  ) u_core (
      .clk_i,
      .wipe_i               (wipe),
      .key_valid_i          (key_valid),
      .key_ready_o          (key_ready),
      .key_i                (key),
      .key_size_i           (key_size),
      .key_decrypt_i        (key_decrypt),
      .aes_valid_i          (aes_valid),
      .aes_ready_o          (aes_ready),
      .aes_block_i          (aes_block),
      .aes_result_valid_o   (aes_result_valid),
      .aes_result_o         (aes_result),
      .keccak_valid_i       (core_valid),
      .keccak_ready_o       (core_ready),
      .keccak_block_i       (core_block),
      .keccak_command_i     (core_command),
      .keccak_tag_i         (block_tag),
      .keccak_result_valid_o(core_result_valid),
      .keccak_result_ready_i(keccak_result_ready),
      .keccak_result_o      (core_result),
      .keccak_tag_o         (core_tag),
      .keccak_forecast_o    (forecast),
      .keccak_resumed_i     (resumed)
  );

  // Results out

  logic result_valid, result_ready, result_last;
  word_t result;

  aesha3_framer u_framer (
      .clk_i,
      .wipe_i        (wipe),
      .ticket_valid_i(ticket_valid),
      .ticket_ready_o(ticket_ready),
      .ticket_i      (ticket),
      .cipher_valid_i(cipher_result_valid),
      .cipher_ready_o(cipher_result_ready),
      .cipher_i      (cipher_result),
      .hash_valid_i  (hash_result_valid),
      .hash_ready_o  (hash_result_ready),
      .hash_i        (hash_result),
      .word_valid_o  (result_valid),
      .word_ready_i  (result_ready),
      .word_o        (result),
      .word_last_o   (result_last),
      .busy_o        (framer_busy)
  );

  aesha3_outlet #(
      .STREAM_BITS(STREAM_BITS)
  ) u_outlet (
      .clk_i,
      .wipe_i        (wipe),
      .window_i      (window),
      .word_valid_i  (result_valid),
      .word_ready_o  (result_ready),
      .word_i        (result),
      .word_last_i   (result_last),
      .stream_valid_o(m_axis_tvalid),
      .stream_ready_i(m_axis_tready),
      .stream_data_o (m_axis_tdata),
      .stream_last_o (m_axis_tlast),
      .window_read_i (window_read),
      .window_data_o (window_out),
      .window_ready_o(window_ready),
      .underrun_o    (underrun),
      .batch_done_o  (batch_done),
      .busy_o        (outlet_busy)
  );

  assign m_axis_tkeep = '1;

endmodule
