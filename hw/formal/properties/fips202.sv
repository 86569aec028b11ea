// FIPS 202, section 3.2, bit by bit. It shares nothing with the design.

package fips202;

  typedef logic [4:0][4:0][63:0] state_t;  // [x][y][z]

  // Table 2, [x][y].
  localparam int OFFSETS[5][5] = '{
      '{0, 36, 3, 105, 210},
      '{1, 300, 10, 45, 66},
      '{190, 6, 171, 15, 253},
      '{28, 55, 153, 21, 120},
      '{91, 276, 231, 136, 78}
  };

  function automatic state_t theta(state_t a);
    logic [4:0][63:0] c, d;
    for (int x = 0; x < 5; x++) c[x] = a[x][0] ^ a[x][1] ^ a[x][2] ^ a[x][3] ^ a[x][4];
    for (int x = 0; x < 5; x++)
      for (int z = 0; z < 64; z++) d[x][z] = c[(x+4)%5][z] ^ c[(x+1)%5][(z+63)%64];
    for (int x = 0; x < 5; x++) for (int y = 0; y < 5; y++) theta[x][y] = a[x][y] ^ d[x];
  endfunction

  function automatic state_t rho(state_t a);
    for (int x = 0; x < 5; x++)
      for (int y = 0; y < 5; y++)
        for (int z = 0; z < 64; z++) rho[x][y][z] = a[x][y][(z+320-OFFSETS[x][y])%64];
  endfunction

  function automatic state_t pi(state_t a);
    for (int x = 0; x < 5; x++) for (int y = 0; y < 5; y++) pi[x][y] = a[(x+3*y)%5][x];
  endfunction

  function automatic state_t chi(state_t a);
    for (int x = 0; x < 5; x++)
      for (int y = 0; y < 5; y++) chi[x][y] = a[x][y] ^ (~a[(x+1)%5][y] & a[(x+2)%5][y]);
  endfunction

  function automatic logic rc(int t);
    logic [0:8] r = 9'b100000000;
    for (int i = 1; i <= t % 255; i++) begin
      r = {1'b0, r[0:7]};
      r[0] ^= r[8];
      r[4] ^= r[8];
      r[5] ^= r[8];
      r[6] ^= r[8];
    end
    return r[0];
  endfunction

  function automatic logic [23:0][63:0] round_constants();
    round_constants = '0;
    for (int i = 0; i < 24; i++)
      for (int j = 0; j <= 6; j++) round_constants[i][2**j-1] = rc(j + 7 * i);
  endfunction

  localparam logic [23:0][63:0] RC = round_constants();

  function automatic state_t round(state_t a, logic [63:0] constant);
    round = chi(pi(rho(theta(a))));
    round[0][0] ^= constant;
  endfunction

endpackage
