"""The I-Table, worked out apart from its generator, and block RAMs as a netlist describes them."""


def _double(byte):
    return (byte << 1) ^ (0x11B if byte & 0x80 else 0)


def _i_table():
    powers = [1]
    while len(powers) < 256:
        powers.append(powers[-1] ^ _double(powers[-1]))
    sbox = []
    for byte in range(256):
        inverse = powers[255 - powers.index(byte)] if byte else 0
        spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4
        sbox.append((spread ^ spread >> 8 ^ 0x63) & 0xFF)
    plain = [sbox.index(byte) for byte in range(256)]
    return [*sbox, *sbox, *(_double(_double(s)) * 0x101 ^ s for s in plain), *plain]


I_TABLE = _i_table()


def ram(words, width=18, kind="RAMB18E1"):
    """Return a RAM's properties. A word's parity bits, one for each byte, are its highest."""
    parity_bits = width // 9
    data_bits = width - parity_bits
    data = sum(word % (1 << data_bits) << at * data_bits for at, word in enumerate(words))
    parity = sum(word >> data_bits << at * parity_bits for at, word in enumerate(words))
    rows = 128 if "36" in kind else 64
    properties = {"REF_NAME": kind, "READ_WIDTH_A": width, "READ_WIDTH_B": width}
    for name, bits, count in (("INIT", data, rows), ("INITP", parity, rows // 8)):
        assert bits >> 256 * count == 0
        for row in range(count):
            properties[f"{name}_{row:02X}"] = f"256'h{(bits >> 256 * row) % (1 << 256):064X}"
    return properties
