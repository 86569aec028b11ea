"""Turns Verilator's SAIF into what Vivado's ``read_saif`` takes."""


def for_vivado(text: str) -> str:
    return text[text.index("(SAIFILE") :]
