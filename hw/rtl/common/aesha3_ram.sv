// Distributed RAM of up to 32 words, with a clocked write and an unclocked read.
// During a wipe it writes `write_data_i` everywhere, so the writer must bring that to zero.

module aesha3_ram
  import aesha3_pkg::*;
#(
    parameter int WIDTH        = 8,
    parameter int ADDRESS_BITS = WIPE_ADDRESS_BITS
) (
    input  logic                    clk_i,
    input  wipe_t                   wipe_i,
    input  logic                    write_i,
    input  logic [ADDRESS_BITS-1:0] write_address_i,
    input  logic [       WIDTH-1:0] write_data_i,
    input  logic [ADDRESS_BITS-1:0] read_address_i,
    output logic [       WIDTH-1:0] read_data_o
);

  if (ADDRESS_BITS > WIPE_ADDRESS_BITS) begin : g_too_deep
    $error("aesha3_ram: a wipe would not reach every word");
  end

  (* ram_style = "distributed" *) logic [WIDTH-1:0] words_q[2**ADDRESS_BITS];

  logic [ADDRESS_BITS-1:0] address;
  assign address = wipe_i.active ? ADDRESS_BITS'(wipe_i.address) : write_address_i;

  always_ff @(posedge clk_i) begin
    if (write_i || wipe_i.active) words_q[address] <= write_data_i;
  end

  assign read_data_o = words_q[read_address_i];

  logic unused_address;
  assign unused_address = ^wipe_i.address;

endmodule
