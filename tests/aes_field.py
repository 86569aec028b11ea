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


def round_keys(key):
    """Return the columns that follow the key itself in its expansion (FIPS 197, 5.2)."""
    size, constant = len(key) // 4, 1
    columns = [key[i : i + 4] for i in range(0, len(key), 4)]
    for i in range(size, 4 * size + 28):
        column = columns[-1]
        if i % size == 0:
            first, *rest = map(substitute, column[1:] + column[:1])
            column, constant = [first ^ constant, *rest], multiply(constant, 2)
        elif size == 8 and i % size == 4:
            column = map(substitute, column)
        columns.append(bytes(a ^ b for a, b in zip(columns[-size], column, strict=True)))
    return columns[size:]
