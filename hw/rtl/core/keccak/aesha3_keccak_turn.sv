// What aesha3_keccak will do in the next cycle. No registers. It is kept whole, so that it stays shallow.

(* keep_hierarchy = "yes" *)
module aesha3_keccak_turn
  import aesha3_keccak_pkg::*;
#(
    parameter bit SIXIE = 1'b1
) (
    input  logic            wipe_i,
    input  logic            hold_i,
    input  keccak_request_t request_i,
    input  logic            took_i,
    input  logic            stepped_i,
    input  logic            running_i,
    input  logic            next_to_last_i,
    input  logic            last_round_i,
    input  logic            emit_i,
    output logic            running_o,
    output logic            last_round_o,
    output logic            step_o,
    output logic            take_o,
    output logic            change_o,
    output state_parts_t    replace_o,  // as aesha3_absorb takes them
    output state_parts_t    add_o
);

  state_parts_t load;
  logic overlaps, unused;

  assign load = request_i.command.load;
  assign overlaps = SIXIE || !emit_i && load[0] == load[STATE_PARTS-1];
  assign unused = ^request_i;

  assign running_o = took_i ? request_i.command.permute : running_i && !(stepped_i && last_round_i);
  assign last_round_o = stepped_i ? next_to_last_i : last_round_i;
  assign step_o = running_o && !hold_i && !(last_round_o && emit_i && !request_i.result_ready);
  assign take_o = request_i.valid && !took_i && (!running_o || last_round_o && step_o && overlaps);
  assign change_o = step_o || take_o || wipe_i;
  // At rest the round is not chosen, so what AES sends through the shared XORs goes no further.
  assign replace_o = wipe_i || !step_o ? '1 : take_o ? load : '0;
  assign add_o = take_o && !wipe_i ? ~load : '0;

endmodule
