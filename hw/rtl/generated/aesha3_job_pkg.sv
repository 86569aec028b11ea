// Generated from hw/regs by `make generate`. Do not edit.

package aesha3_job_pkg;

  typedef enum logic [3:0] {
    OPCODE_ECB_ENCRYPT = 4'd1,
    OPCODE_ECB_DECRYPT = 4'd2,
    OPCODE_CTR = 4'd3,
    OPCODE_SPONGE = 4'd4,
    OPCODE_CBC_ENCRYPT = 4'd5,
    OPCODE_CBC_DECRYPT = 4'd6,
    OPCODE_GCM_ENCRYPT = 4'd7,
    OPCODE_GCM_DECRYPT = 4'd8,
    OPCODE_XTS_ENCRYPT = 4'd9,
    OPCODE_XTS_DECRYPT = 4'd10,
    OPCODE_CFB_ENCRYPT = 4'd11,
    OPCODE_CFB_DECRYPT = 4'd12,
    OPCODE_OFB = 4'd13,
    OPCODE_CBC_MAC = 4'd14,
    OPCODE_POLYVAL = 4'd15
  } opcode_e;

  typedef enum logic [1:0] {
    KEY_SIZE_REUSE = 2'd0,
    KEY_SIZE_AES128 = 2'd1,
    KEY_SIZE_AES192 = 2'd2,
    KEY_SIZE_AES256 = 2'd3
  } key_size_e;

  typedef enum logic [1:0] {
    START_FRESH = 2'd0,
    START_CONTEXT = 2'd1,
    START_LAST_CONTEXT = 2'd2,
    START_SLOT = 2'd3
  } start_e;

  typedef enum logic [1:0] {
    FINISH_SQUEEZE = 2'd0,
    FINISH_SAVE = 2'd1,
    FINISH_KEEP = 2'd2,
    FINISH_STORE = 2'd3
  } finish_e;

  typedef enum logic [3:0] {
    RATE_BYTES_72 = 4'd1,
    RATE_BYTES_104 = 4'd2,
    RATE_BYTES_136 = 4'd3,
    RATE_BYTES_144 = 4'd4,
    RATE_BYTES_168 = 4'd5,
    RATE_BYTES_18 = 4'd6,
    RATE_BYTES_64 = 4'd7
  } rate_e;

  typedef enum logic [1:0] {
    TAP_NONE = 2'd0,
    TAP_RESULT = 2'd1,
    TAP_PAYLOAD = 2'd2
  } tap_e;

  typedef enum logic [3:0] {
    FAULT_NONE = 4'd0,
    FAULT_OPCODE = 4'd1,
    FAULT_RESERVED = 4'd2,
    FAULT_VALUE = 4'd3,
    FAULT_LENGTH = 4'd4,
    FAULT_NO_KEY = 4'd5,
    FAULT_NO_CONTEXT = 4'd6,
    FAULT_SLOT = 4'd7
  } fault_e;

  typedef struct packed {
    logic [3:0] counter_last;
    logic [3:0] counter_first;
    logic [23:0] output_length;
    logic [1:0] reserved_94;
    logic [5:0] chains;
    logic [23:0] aad_length;
    logic [2:0] reserved_61;
    logic outer;
    logic [27:0] length;
    logic [7:0] domain;
    logic [0:0] reserved_23;
    logic twelve_rounds;
    tap_e tap;
    logic [3:0] slot;
    rate_e rate;
    finish_e finish;
    start_e start;
    logic little_endian;
    key_size_e key_size;
    logic last;
    opcode_e opcode;
  } header_t;

  typedef struct packed {
    logic [91:0] reserved_36;
    fault_e fault;
    logic [31:0] magic;
  } status_record_t;

  localparam logic [31:0] STATUS_RECORD_MAGIC = 32'h54415453;

endpackage
