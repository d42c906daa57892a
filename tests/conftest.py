import os
import sys
from pathlib import Path

import pytest
from harness import PYTHON_PATH, Workspace

sys.path.insert(0, PYTHON_PATH)


@pytest.fixture
def ws(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def cases():
    """The folder of conformance cases and real files."""
    if "FIRELINE_CASES" not in os.environ:
        pytest.skip("FIRELINE_CASES is not set, so the conformance cases were skipped")
    return Path(os.environ["FIRELINE_CASES"])
