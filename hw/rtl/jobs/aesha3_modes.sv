// What each opcode means. No other module knows one. No registers.
// An opcode that the design lacks is neither a cipher's nor a hash's.

module aesha3_modes
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
#(
    parameter bit HAS_AES = 1'b1,
    parameter bit INVERSE = 1'b1,
    parameter bit GHASH   = 1'b1
) (
    input  opcode_e opcode_i,
    output mode_t   mode_o
);

  // The modes, as sums of what they do.
  localparam mode_t CIPHER = '{is_cipher: HAS_AES, default: 1'b0};
  localparam mode_t ECB = CIPHER | mode_t'{whole_blocks: 1'b1, default: 1'b0};
  localparam mode_t UNDO = '{is_cipher: INVERSE, whole_blocks: 1'b1, inverse: 1'b1, default: 1'b0};
  localparam mode_t STREAM = '{has_iv: 1'b1, streams: 1'b1, default: 1'b0};
  localparam mode_t CTR = STREAM | mode_t'{counts: 1'b1, default: 1'b0};
  localparam mode_t FEEDBACK = '{has_iv: 1'b1, feeds_back: 1'b1, default: 1'b0};
  localparam mode_t CFB = CIPHER | STREAM | mode_t'{feeds_text: 1'b1, default: 1'b0};
  localparam mode_t XTS = '{has_iv: 1'b1, has_ivs: 1'b1, tweaks: 1'b1, default: 1'b0};
  localparam mode_t HASHED = '{is_cipher: GHASH, ghash: GHASH, default: 1'b0};

  always_comb begin
    case (opcode_i)
      OPCODE_ECB_ENCRYPT: mode_o = ECB;
      OPCODE_ECB_DECRYPT: mode_o = UNDO;
      OPCODE_CTR:         mode_o = CIPHER | CTR;
      OPCODE_SPONGE:      mode_o = '{is_hash: 1'b1, default: 1'b0};
      OPCODE_CBC_ENCRYPT: mode_o = ECB | FEEDBACK | mode_t'{has_ivs: 1'b1, default: 1'b0};
      OPCODE_CBC_DECRYPT: mode_o = UNDO | mode_t'{has_iv: 1'b1, unchains: 1'b1, default: 1'b0};
      OPCODE_GCM_ENCRYPT: mode_o = HASHED | CTR;
      OPCODE_GCM_DECRYPT: mode_o = HASHED | CTR | mode_t'{macs_payload: GHASH, default: 1'b0};
      OPCODE_XTS_ENCRYPT: mode_o = ECB | XTS;
      OPCODE_XTS_DECRYPT: mode_o = UNDO | XTS;
      OPCODE_CFB_ENCRYPT: mode_o = CFB | FEEDBACK;
      OPCODE_CFB_DECRYPT: mode_o = CFB;
      OPCODE_OFB:         mode_o = CIPHER | STREAM | FEEDBACK;
      OPCODE_CBC_MAC:     mode_o = ECB | FEEDBACK | mode_t'{only_last: 1'b1, default: 1'b0};
      OPCODE_POLYVAL:     mode_o = HASHED | mode_t'{whole_blocks: 1'b1, polyval: GHASH, default: 1'b0};
      default:            mode_o = '0;
    endcase
  end

endmodule
