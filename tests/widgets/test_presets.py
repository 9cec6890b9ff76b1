import pytest

import sandbox as sb
import widgets
from widgets import File, Preset, Question, exercises, experiment
from widgets.bundled import every_experiment

PHI = sb.Number("persistence", 0.8, slider=(0, 1, 0.01))
CONTROLS = {"phi": PHI, "kind": sb.Choice("kind", "AR", ["AR", "MA"]), "seed": sb.SEED}


def described(preset, controls=CONTROLS, **options):
    return experiment("Memory", controls, presets=[preset], **options)(list)().setup["presets"][0]


@pytest.mark.parametrize(
    ("preset", "fault"),
    [
        (Preset("Typo", {"phii": 1}), "called 'phii'. The controls are phi, kind and seed."),
        (Preset("Far", {"phi": 1.5}), "phi must be a number from 0 to 1, not 1.5."),
        (Preset("Case", {"kind": "ma"}), "kind must be 'AR' or 'MA', not 'ma'."),
        (Preset("Start", {"phi": 1}, "Why?", start={"phi": 2}), "from 0 to 1, not 2."),
    ],
)
def test_a_mistake_in_a_preset_is_named(preset, fault):
    assert described(preset)["fault"].endswith(fault)


def test_a_control_that_only_a_file_brings_out_is_no_mistake():
    def controls(form):
        return {"phi": form("phi", PHI)} if form("file", File("file", limit=9)) else {}

    assert not described(Preset("Later", {"phi": 1}), controls)["fault"]


def test_no_bundled_preset_has_a_mistake():
    for _, found in every_experiment():
        assert not [fault for p in found.presets if (fault := found.described(p)["fault"])]


def test_only_a_tools_preset_about_the_visitors_file_keeps_other_settings():
    keeps = {p["label"]: p["keeps"] for p in widgets.your_data().setup["presets"]}
    assert keeps["Returns"] and keeps["Log prices"] and not keeps["A seasonal forecast"]
    assert not any(p["keeps"] for p in widgets.explorer().setup["presets"])
    assert not described(Preset("Plain", {}), {"file": File("file", limit=9)})["keeps"]


def test_two_blocks_of_one_name_have_their_own_names_in_links():
    blocks = [exercises(Question("How much?", n, "Because."), name="twice")() for n in (1, 2)]
    assert [block.setup["name"] for block in blocks] == ["twice", "twice-2"]
