// What stands behind the registers: the resets, the sticky status, the counters and the window's
// strobes. Only `window_data_i` carries data to the register bus.

module aesha3_control
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_regs_pkg::*;
#(
    parameter int STREAM_BITS = 64,
    parameter int AES_LANES   = 4,
    parameter int SHARED_XOR  = 1,
    parameter int HASH_CORE   = CORE_BASIC,
    parameter bit GHASH       = 1'b1,
    parameter bit SERIAL_AES  = 1'b1,
    parameter bit FAST_KEYS   = 1'b0
) (
    input  logic              clk_i,
    input  logic              rst_i,
    input  aesha3_regs__out_t registers_i,
    output aesha3_regs__in_t  registers_o,

    output wipe_t             wipe_o,
    output logic              resetting_o,
    output logic              closed_o,
    output logic              window_o,
    output logic              window_write_o,
    output logic [31:0]       window_data_o,
    output logic              window_read_o,
    input  logic [31:0]       window_data_i,
    input  logic [ 7:0]       window_room_i,
    input  logic [ 7:0]       window_ready_i,
    input  logic              window_fault_i,

    input  progress_t         progress_i,
    input  logic              batch_done_i,
    input  logic              holding_i,  // a byte is arriving, or is in a queue of the bus or owed to one
    input  logic              dry_i,      // no input is there or on offer
    input  logic              blocked_i
);

  localparam int COUNTERS = 5;

  logic [15:0] session_q;
  logic window_fault_q, writing_q, reset_taken_q, done_q;
  logic [31:0] low[COUNTERS], high[COUNTERS];
  logic [COUNTERS-1:0] events;

  // All that the registers show is a cycle late, which keeps it out of the way of the read-back.
  logic [31:0] read_q;
  logic [7:0] room_q, ready_q;
  fault_e fault_q;
  logic holding_q, in_batch_q, read_taken_q, busy;

  always_ff @(posedge clk_i) begin
    {holding_q, in_batch_q, fault_q} <= {holding_i, progress_i.in_batch, progress_i.fault};
    {room_q, ready_q} <= {resetting_o ? 8'd0 : window_room_i, window_ready_i};
    read_q <= window_read_o ? window_data_i : '0;
    read_taken_q <= window_read_o && !rst_i;
  end

  assign busy = holding_q || in_batch_q;

  aesha3_wiper u_wiper (
      .clk_i,
      .reset_i(rst_i || registers_i.RESET.req),
      .busy_i (busy),
      .wipe_o,
      .resetting_o,
      .closed_o
  );

  // The writer was promised room, and cannot know of the wipe after a batch. So it waits that out.
  assign window_write_o = writing_q && (!closed_o || resetting_o);
  assign window_data_o = registers_i.WINDOW_IN.wr_data.data;  // it holds until the answer

  // The window's strobes are registered, to keep address decoding out of the queues' enables.
  // No access is answered before its strobe, so the register block holds back the next one.
  always_ff @(posedge clk_i) begin
    writing_q <= registers_i.WINDOW_IN.req || writing_q && !window_write_o;
    window_read_o <= registers_i.WINDOW_OUT.req;
    reset_taken_q <= registers_i.RESET.req;
    done_q <= batch_done_i;

    if (window_fault_i) window_fault_q <= 1'b1;
    if (registers_i.RESET.req) begin
      session_q <= registers_i.RESET.wr_data.session;
      window_o <= registers_i.RESET.wr_data.window;
      window_fault_q <= 1'b0;
    end

    if (rst_i) begin
      session_q <= '0;
      window_o <= 1'b0;
      window_fault_q <= 1'b0;
      writing_q <= 1'b0;
      window_read_o <= 1'b0;
      reset_taken_q <= 1'b0;
      done_q <= 1'b0;
    end
  end

  assign events = {1'b1, {progress_i.accepted, blocked_i, progress_i.in_batch && dry_i, busy} & {4{!resetting_o}}};

  for (genvar i = 0; i < COUNTERS; i++) begin : g_counter
    aesha3_event_counter u_counter (
        .clk_i,
        .rst_i,
        .event_i(events[i]),
        .low_o  (low[i]),
        .high_o (high[i])
    );
  end

  always_comb begin
    registers_o.CAPABILITIES.stream_bytes.next = 8'(STREAM_BITS / 8);
    registers_o.CAPABILITIES.aes_lanes.next = 8'(AES_LANES);
    registers_o.CAPABILITIES.slots.next = 5'(slot_count(HASH_CORE));
    registers_o.CAPABILITIES.hash_core.next = 4'(HASH_CORE);
    registers_o.CAPABILITIES.ghash.next = GHASH;
    registers_o.CAPABILITIES.serial_aes.next = SERIAL_AES;
    registers_o.CAPABILITIES.fast_keys.next = FAST_KEYS;
    registers_o.CAPABILITIES.shared_xor.next = is_shared(AES_LANES, SHARED_XOR, HASH_CORE);

    registers_o.ALGORITHMS.ecb.next = AES_LANES > 0;
    registers_o.ALGORITHMS.inverse_cipher.next = AES_LANES > 0 && has_inverse_cipher(HASH_CORE);
    registers_o.ALGORITHMS.ctr.next = AES_LANES > 0;
    registers_o.ALGORITHMS.cbc.next = AES_LANES > 0;
    registers_o.ALGORITHMS.gcm.next = GHASH;
    registers_o.ALGORITHMS.tap.next = AES_LANES > 0;
    registers_o.ALGORITHMS.xts.next = AES_LANES > 0;
    registers_o.ALGORITHMS.cfb.next = AES_LANES > 0;
    registers_o.ALGORITHMS.ofb.next = AES_LANES > 0;
    registers_o.ALGORITHMS.cbc_mac.next = AES_LANES > 0;
    registers_o.ALGORITHMS.polyval.next = GHASH;
    registers_o.ALGORITHMS.sha3.next = has_sha3(HASH_CORE);
    registers_o.ALGORITHMS.keccak_400.next = has_keccak_400(HASH_CORE);
    registers_o.ALGORITHMS.groestl_256.next = has_groestl_256(HASH_CORE);
    registers_o.ALGORITHMS.twelve_rounds.next = has_sha3(HASH_CORE);
    registers_o.ALGORITHMS.outer_hash.next = has_outer_hash(HASH_CORE);

    registers_o.STATUS.busy.next = busy;
    registers_o.STATUS.wiping.next = resetting_o;
    registers_o.STATUS.window.next = window_o;
    registers_o.STATUS.window_fault.next = window_fault_q;
    registers_o.STATUS.fault.next = fault_q;
    registers_o.STATUS.session.next = session_q;

    registers_o.EVENTS.done.next = done_q;
    registers_o.EVENTS.fault.next = progress_i.refused && !resetting_o;

    registers_o.WINDOW_LEVEL.room.next = room_q;
    registers_o.WINDOW_LEVEL.ready.next = ready_q;
    registers_o.WINDOW_OUT.rd_data.data = read_q;

    registers_o.BUSY_LOW.count.next = low[0];
    registers_o.BUSY_HIGH.count.next = high[0];
    registers_o.STARVED_LOW.count.next = low[1];
    registers_o.STARVED_HIGH.count.next = high[1];
    registers_o.BLOCKED_LOW.count.next = low[2];
    registers_o.BLOCKED_HIGH.count.next = high[2];
    registers_o.JOBS.count.next = low[3];
    registers_o.CLOCK.count.next = low[4];

    registers_o.RESET.wr_ack = reset_taken_q;
    registers_o.WINDOW_IN.wr_ack = window_write_o;
    registers_o.WINDOW_OUT.rd_ack = read_taken_q;
  end

endmodule
