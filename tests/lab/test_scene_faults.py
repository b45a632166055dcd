import pytest

from assistant.lab.scenes import read_scene
from assistant.messages import Problem


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (
            '{"at": 0, "type": "start", "time": "04/01/2027 09:00"}',
            "'04/01/2027 09:00'. Write it as 2027-01-31",
        ),
        ('{"at": NaN, "type": "end"}', '"at": Input should be a finite number'),
        ("# The morning", "one JSON object a line"),
    ],
)
def test_a_line_written_another_way_is_refused_with_the_way_to_write_it(tmp_path, line, said):
    (scene := tmp_path / "scene.jsonl").write_text(line)
    with pytest.raises(Problem, match=f"line 1: .*{said}"):
        read_scene(scene)
