// A Yosys techmap rule. ABC knows only assertions: a cover is reached when its opposite fails.

module \$cover (
    input A,
    input EN
);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule
