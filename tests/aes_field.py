"""The field and S-box of FIPS 197, which Grøstl shares."""


def multiply(a, b):
    product = 0
    for bit in range(8):
        product ^= a * (b >> bit & 1)
        a = a << 1 ^ 0x11B * (a >> 7)
    return product


def substitute(byte):
    inverse = next((n for n in range(256) if multiply(byte, n) == 1), 0)
    spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4
    return (spread ^ spread >> 8 ^ 0x63) & 0xFF
