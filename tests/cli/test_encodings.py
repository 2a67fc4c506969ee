"""Files in Windows-1252, as Excel's plain CSV and old editors save them."""

from pathlib import Path

import pytest

from harness import assert_refused, small_survey, trace

ECHO_SHARE = 1e-4  # bounds the error of a float32 ray's time, which need only tell the reflector


BOX = "model: {x: [0, 4000], z: [0, 1500], vp: 2000}\nshots: {x: 100, z: 0}\nangles: [10]\n"


def save(name, text):
    Path(name).write_bytes(text.encode("cp1252"))
    return Path(name)


def test_names_stay_distinct_and_pairs_find_them():
    save("r.csv", "name,x,z\nMüller,1200,500\nMöller,1400,500\nBjörn,1600,500\n")
    save("p.csv", "shot,receiver\n0,Möller\n")
    survey = small_survey(receivers={"file": "r.csv"}, pairs={"file": "p.csv"})
    result = trace(survey)
    assert result["receivers/name"].tolist() == [r"M\xFCller", r"M\xF6ller", r"Bj\xF6rn"]
    assert result["arrivals/receiver"].tolist() == [1]
    assert "r.csv:2: a name is not UTF-8" in result.log
    save("p.csv", "shot,receiver\n0,Bjørn\n")
    assert_refused(survey, r"no receiver 'Bj\xF8rn'", "save the file as UTF-8")


def test_a_discontinuity_keeps_its_name():
    save("m.nd", "0 5 3\n20 5 3\nMohorovièiæ\n20 8 4.5\n60 8 4.5\n")
    model = {"file": "m.nd", "x": [0, 100_000], "z": [0, 50_000]}
    phases = [{"name": "PmP", "events": [{"reflect": r"Mohorovi\xE8i\xE6"}]}]
    result = trace(small_survey(model=model, phases=phases, angles=[0], trace={"max_time": 20}))
    assert result["rays/t"] == pytest.approx([8, 8], rel=ECHO_SHARE)
    assert "m.nd: a name is not UTF-8" in result.log


@pytest.mark.parametrize(
    ("name", "text", "sections"),
    [
        ("r.csv", "1\xa0200;1\xa0000\n500;300\n", {"receivers": {"file": "r.csv"}}),
        ("r.csv", "x (°);z\n500;300\n", {"receivers": {"file": "r.csv"}}),
        ("m.nd", "0 5 3\n1\xa0000 5 3\n", {"model": {"file": "m.nd", "x": [0, 4000]}}),
        (
            "v.txt",
            "1500 1500\n1\xa0600 1600\n",
            {"model": {"vp": {"file": "v.txt", "spacing": 9, "axes": ["x", "z"]}}},
        ),
        ("v.rsf", 'n1=2 n2=2 d1=9 d2=9 in="süd.bin"\n', {"model": {"vp": {"file": "v.rsf"}}}),
    ],
)
def test_a_refusal_that_such_a_byte_causes_gives_the_remedy(name, text, sections):
    save(name, text)
    assert assert_refused(small_survey(**sections), name).count("save the file as UTF-8") == 1


def test_a_survey_may_have_such_bytes_in_comments_and_names():
    text = BOX + """# 20 °C "ä\nphases: [{name: Süd}, {name: 'Söd'}, {name: "Säd"}]  # é\n"""
    result = trace(save("s.yaml", text))
    assert result["phases/name"].tolist() == [r"S\xFCd", r"S\xF6d", "Säd"]
    assert "phases[0].name: a name is not UTF-8" in result.log
    assert trace(result["survey"]).attrs["fingerprint"] == result.attrs["fingerprint"]
