import pytest

import melee


@pytest.fixture
def load(tmp_path):
    """Loads a fighters file of this text or these bytes, with a weapons file beside it if one is given."""

    def load(fighters, weapons=None, game="necromunda", name="fighters.csv"):
        for file, content in ((name, fighters), ("weapons.csv", weapons)):
            if content is not None:
                (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return melee.load_fighters(game, tmp_path / name)

    return load


@pytest.fixture
def refusal(load, tmp_path):
    """The message that `load` is refused with, without the folder's name."""

    def refusal(*args, **named):
        with pytest.raises(melee.MeleeError) as caught:
            load(*args, **named)
        return str(caught.value).replace(str(tmp_path / "_")[:-1], "")

    return refusal


@pytest.fixture(
    params=["<script>alert(1)</script>", "$5 & 10% #1_{x}$", "=SUM(A1)", "../x", "Żółć", '*Boss* | "Two-Knives"']
)
def odd_name(request):
    return request.param
