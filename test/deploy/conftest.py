from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from stack import Stack


@pytest.fixture
def stack(tmp_path: Path) -> Iterator[Stack]:
    with ExitStack() as cleanup:
        yield Stack(tmp_path, cleanup)
