// What a mode adds to its next block: the word before, XTS's tweak, or CFB's shift register.
//
// `step_i` applies `op_i`. With `shift_i`, the bytes of `queued_i` up to `last_byte_i` come in at the
// end, one a cycle; then `shifted_o` is set until the next step.

module aesha3_addend
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
(
    input  logic       clk_i,
    input  logic       wipe_i,
    input  logic       step_i,
    input  addend_op_e op_i,     // ADDEND_KEPT with `shift_i`
    input  word_t      word_i,
    input  word_t      queued_i,
    input  logic       shift_i,
    input  logic [3:0] last_byte_i,
    output logic       shifted_o,
    output word_t      addend_o
);

  logic [3:0] byte_q;
  logic shifts;
  word_t next;

  assign shifts = shift_i && !shifted_o;

  aesha3_mux4 #(
      .WIDTH(128)
  ) u_next (
      .select_i(op_i),
      .a_i     (word_i),
      .b_i     ({addend_o[126:0], 1'b0} ^ (addend_o[127] ? 128'h87 : '0)),
      .c_i     (queued_i),
      .d_i     ({queued_i[8*byte_q+:8], addend_o[127:8]}),
      .chosen_o(next)
  );

  always_ff @(posedge clk_i) begin
    if (op_i == ADDEND_KEPT ? shifts : step_i) addend_o <= next;
    if (shifts) {byte_q, shifted_o} <= {byte_q + 1'b1, byte_q == last_byte_i};
    if (step_i || wipe_i) {byte_q, shifted_o} <= '0;
    if (wipe_i) addend_o <= '0;
  end

endmodule
