def test_the_report_is_the_hardwares(report, lent_device):
    lent_device.hash_many("sha3_256", [b"abc"])
    result = report("info")
    parameters, capabilities = lent_device.profile.parameters, result["capabilities"]
    assert result["profile"] == lent_device.profile.name
    assert capabilities["aes_lanes"] == parameters["AES_LANES"]
    assert capabilities["stream_bits"] == parameters["STREAM_BITS"]
    assert tuple(capabilities["algorithms"]) == lent_device.profile.algorithms
    assert result["counters"]["jobs"] > 0


def test_the_text_has_a_line_for_each_field(command, lent_device):
    lines = [line.split() for line in command("info")[1].splitlines()]
    assert ["aes_lanes", str(lent_device.capabilities.aes_lanes)] in lines
    assert ["Algorithms:", *f"{', '.join(lent_device.profile.algorithms)}.".split()] in lines
