// Logs each I-Table entry to reads.txt as it is first read. If fault.txt holds this instance's
// name, an address and a mask, that entry is spoilt. Both files are in the current folder.

module table_probe (
    input logic        clk_i, read_i, decrypt_i, last_i,
    input logic [15:0] bytes_i
);

  bit seen[1024];
  bit started = 1'b0;
  int file, address, mask;
  string name, faulty;

  initial begin
    name = $sformatf("%m");
    foreach (seen[i]) seen[i] = 1'b0;
  end

  always @(posedge clk_i) begin
    if (!started) begin
      file = $fopen("fault.txt", "r");
      if (file != 0) begin
        if ($fscanf(file, "%s %d %d", faulty, address, mask) == 3 && faulty == name)
          aesha3_i_table.entries[address] ^= 16'(mask);
        $fclose(file);
      end
      started = 1'b1;
    end else if (read_i) begin
      for (int port = 0; port < 2; port++) begin
        address = int'({decrypt_i, last_i, bytes_i[8*port+:8]});
        if (!seen[address]) begin
          seen[address] = 1'b1;
          file = $fopen("reads.txt", "a");
          $fdisplay(file, "%s %0d", name, address);
          $fclose(file);
        end
      end
    end
  end

endmodule

bind aesha3_i_table table_probe u_probe (.*);
