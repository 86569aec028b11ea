// First-in first-out queue of 33 entries: a RAM and an output register.
// It moves an entry a cycle with a latency of two. Ready, valid and data all come from registers.
// During a wipe `in_data_i` must come to zero.

module aesha3_fifo
  import aesha3_pkg::*;
#(
    parameter int WIDTH = 8
) (
    input  logic                       clk_i,
    input  wipe_t                      wipe_i,
    input  logic                       in_valid_i,
    output logic                       in_ready_o,
    input  logic [          WIDTH-1:0] in_data_i,
    output logic                       out_valid_o,
    input  logic                       out_ready_i,
    output logic [          WIDTH-1:0] out_data_o,
    output logic [WIPE_ADDRESS_BITS:0] queued_o      // entries in the RAM, behind the output
);

  logic [WIPE_ADDRESS_BITS-1:0] write_address_q, read_address_q;
  logic [WIDTH-1:0] oldest;
  logic [WIPE_ADDRESS_BITS:0] flips;
  logic push, fetch;

  assign in_ready_o = !queued_o[WIPE_ADDRESS_BITS];
  assign push = in_valid_i && in_ready_o;
  assign fetch = queued_o != '0 && (!out_valid_o || out_ready_i);

  // Counts up or down with no carry chain, because `push` comes late.
  for (genvar i = 0; i <= WIPE_ADDRESS_BITS; i++) begin : g_flip
    localparam logic [WIPE_ADDRESS_BITS:0] BELOW = $bits(flips)'(2 ** i - 1);
    assign flips[i] = (queued_o & BELOW) == (push ? BELOW : '0);
  end

  aesha3_ram #(
      .WIDTH(WIDTH)
  ) u_ram (
      .clk_i,
      .wipe_i,
      .write_i        (push),
      .write_address_i(write_address_q),
      .write_data_i   (in_data_i),
      .read_address_i (read_address_q),
      .read_data_o    (oldest)
  );

  always_ff @(posedge clk_i) begin
    if (push) write_address_q <= write_address_q + 1'b1;
    if (fetch) begin
      read_address_q <= read_address_q + 1'b1;
      out_data_o <= oldest;
    end
    if (push != fetch) queued_o <= queued_o ^ flips;
    out_valid_o <= fetch || (out_valid_o && !out_ready_i);

    if (wipe_i.active) begin
      write_address_q <= '0;
      read_address_q <= '0;
      queued_o <= '0;
      out_valid_o <= 1'b0;
      out_data_o <= '0;
    end
  end

endmodule
