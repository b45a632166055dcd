import pytest

from assistant.messages import Problem
from assistant.work.files import Folder
from assistant.work.steps import Call
from assistant.work.toolbox import Toolbox


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "desk/home").mkdir(parents=True)
    (tmp_path / "desk/home/config.toml").write_text("private")
    (tmp_path / "diary.txt").write_text("private")
    return tmp_path / "desk"


@pytest.fixture
def box(desk):
    return Toolbox(Folder(desk, desk / "home").abilities())


def write(path, text="new", swayed=False):
    return Call("write_file", {"path": path, "text": text}, swayed)


def read(box, path):
    return box.use(Call("read_file", {"path": path}))


def test_a_new_file_is_written_unasked_and_read_back_as_outside_content(box):
    assert box.question(write("notes/café.txt")) is None
    assert box.use(write("notes/café.txt")).ok
    assert box.use(Call("list_files")).text == "notes/café.txt"
    assert (read(box, "notes\\café.txt").text, read(box, "notes/café.txt").outside) == ("new", True)


def test_overwriting_needs_a_yes_to_the_real_path_and_text(box, desk):
    (desk / "a.txt").write_text("old")
    assert box.question(write("./a.txt")) == f"Overwrite {desk / 'a.txt'} with this text?\nnew"
    assert not box.use(write("a.txt"), False).ok
    assert read(box, "a.txt").text == "old"
    assert box.use(write("a.txt"), True).ok
    assert read(box, "a.txt").text == "new"


@pytest.mark.parametrize("swayed", [False, True])
def test_a_file_that_appears_after_the_question_is_not_overwritten(box, desk, swayed):
    call = write("a.txt", swayed=swayed)
    assert bool(box.question(call)) == swayed
    (desk / "a.txt").write_text("old")
    assert not box.use(call, allowed=swayed).ok
    assert read(box, "a.txt").text == "old"


@pytest.mark.parametrize(
    "path",
    [
        *["../diary.txt", "..\\diary.txt", "a/../../diary.txt", "{parent}/diary.txt", "home/config.toml"],
        *["C:diary.txt", "a.txt:stream", "NUL", "con.txt", "a.txt.", ".. /diary.txt", ".git/config"],
        *["", ".", "a\0b", "a\u202etxt.exe", "x" * 5000],
    ],
    ids=lambda path: ascii(path[:20]),
)
def test_no_path_leaves_the_folder_or_reaches_the_home(box, desk, path):
    path = path.format(parent=desk.parent)
    before = {each: each.is_file() and each.read_text() for each in desk.parent.rglob("*")}
    assert not read(box, path).ok
    assert not box.use(write(path), True).ok
    assert not box.use(Call("append_file", write(path).arguments), True).ok
    assert {each: each.is_file() and each.read_text() for each in desk.parent.rglob("*")} == before


def test_links_do_not_lead_out(box, desk):
    try:
        for name, target in {"up": "..", "diary": "../diary.txt", "gone": "../new.txt", "in": "home"}.items():
            (desk / name).symlink_to(desk / target)
    except OSError:
        pytest.skip("this account may not make links")
    for path in ("up/diary.txt", "diary", "gone", "up/new.txt", "in/config.toml"):
        assert not read(box, path).ok
        assert not box.use(write(path), True).ok
    assert box.use(Call("list_files")).text == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_and_continued_as_it_was_saved(box, desk, encoding):
    (desk / "a.txt").write_bytes("Café 3\r\nThé 4".encode(encoding))
    assert read(box, "a.txt").text == "Café 3\nThé 4"
    assert box.use(Call("append_file", {"path": "a.txt", "text": "Crème 5"})).ok
    assert (desk / "a.txt").read_bytes() == "Café 3\r\nThé 4\r\nCrème 5\r\n".encode(encoding)


def test_files_that_are_missing_binary_or_huge_are_refused_and_long_ones_cut(box, desk):
    for name, data in {
        "png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0",
        "huge": b"a" * 2**20,
        "long": b"a " * 20_000,
    }.items():
        (desk / name).write_bytes(data)
    assert "no such file" in read(box, "none").text
    assert "not text" in read(box, "png").text
    assert "too large" in read(box, "huge").text
    assert read(box, "long").text.endswith("(cut short)")


@pytest.mark.parametrize("name", ["home", "missing"])
def test_the_folder_must_exist_and_not_be_the_home(desk, name):
    with pytest.raises(Problem, match="--folder"):
        Folder(desk / name, desk / "home")
