# Digilent PYNQ-Z1. Its boot design has the PYNQ-Z2's part, clocks, memory and peripherals.

dict set aesha3::boards pynq-z1 {
    like pynq-z2
}
