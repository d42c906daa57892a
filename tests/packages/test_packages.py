"""The files of dist/, installed outside the checkout while the build's environment is away."""

import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest
from harness import PROGRAM, ROOT

from tools.servers.installed import ENVS

PLAIN_PATH = "/usr/bin:/bin"
VERDICT = "WARN  14 rules on 811 rows: 11 passed, 3 warnings"
CHECK = ["check", "examples/flights.csv", "--suite", "examples/flights.yaml"]
BESIDE_OTHERS = """
import importlib, sys
for name in sys.argv[1:]:
    importlib.import_module(name)
import fireline, grpc, pyarrow.csv, pyarrow.parquet
table = pyarrow.csv.read_csv("examples/flights.csv")
pyarrow.parquet.write_table(table, "flights.parquet")
for source in (table, "flights.parquet"):
    print(fireline.check(source, "examples/flights.yaml"))
query = {"custom_sql": {"sql": "SELECT count(*) FROM primary", "equals": 811}}
fireline.check(table, {"table": [query]}).raise_on_failure()

# Each copy of gRPC talks to the other.
from concurrent.futures import ThreadPoolExecutor
server = grpc.server(ThreadPoolExecutor(1))
port = server.add_insecure_port("127.0.0.1:0")
server.start()
try:
    fireline.check("t", "examples/flights.yaml", engine=f"sc://127.0.0.1:{port}")
except fireline.SourceError:
    print("no Spark there")
server.stop(0)
"""


def only(pattern):
    return max((ROOT / "dist").glob(pattern), key=os.path.getmtime)


@contextmanager
def build_moved_away():
    places = [ENVS / "build", Path(PROGRAM).parent]
    for place in places:
        place.rename(place.with_suffix(".away"))
    try:
        yield
    finally:
        for place in places:
            place.with_suffix(".away").rename(place)


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder that has the examples, and gives its output."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run(*command, plain=True):
        env = {"PATH": PLAIN_PATH, "HOME": str(tmp_path)} if plain else None
        done = subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return run


def installed(run, folder, python, *requirements):
    run(python, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--quiet", *requirements, plain=False)
    return folder / "bin"


def assert_checks_flights(run, commands):
    assert VERDICT in run(commands / "fireline", *CHECK)
    assert "scq [OPTIONS]" in run(commands / "scq", "--help")
    code = "import fireline; print(fireline.check('examples/flights.csv', 'examples/flights.yaml'))"
    assert VERDICT in run(commands / "python", "-c", code)


def test_the_wheel_alone_on_the_stable_interface(run, tmp_path):
    commands = installed(run, tmp_path / "venv", ENVS / "package/bin/python", only("*.whl"))
    with build_moved_away():
        assert_checks_flights(run, commands)
    names = ZipFile(only("*.whl")).namelist()
    for part in ["fireline-spark.jar", "py.typed", "licenses/libarrow/", "licenses/nanobind/"]:
        assert any(part in name for name in names), part


def test_the_wheel_beside_pypis_libraries_in_either_order(run, tmp_path):
    others = ["pyarrow", "grpcio", "pyspark[connect]"]
    commands = installed(run, tmp_path / "venv", sys.executable, only("*.whl"), *others)
    (tmp_path / "job.py").write_text(BESIDE_OTHERS)
    modules = ["fireline", "pyarrow.parquet", "grpc", "pyspark.sql.connect.session"]
    with build_moved_away():
        for order in (modules, modules[::-1]):
            said = run(commands / "python", "job.py", *order)
            assert (said.count(VERDICT), said.splitlines()[-1]) == (2, "no Spark there")


def test_the_tarball_and_a_program_built_against_it(run, tmp_path):
    with tarfile.open(only("*-linux-*.tar.gz")) as archive:
        archive.extractall(tmp_path / "any where", filter="data")
    (tree,) = (tmp_path / "any where").iterdir()
    tools = ENVS / "build/bin"
    configure = [f"-DCMAKE_PREFIX_PATH={tree}", "-GNinja", f"-DCMAKE_MAKE_PROGRAM={tools}/ninja"]
    # A user's compiler is the system's.
    compiler = shutil.which("g++", path=PLAIN_PATH) or tools / "g++"
    run(tools / "cmake", "-Sexamples/cpp", "-Bout", f"-DCMAKE_CXX_COMPILER={compiler}", *configure)
    run(tools / "cmake", "--build", "out")
    with build_moved_away():
        assert VERDICT in run(tree / "bin/fireline", *CHECK)
        assert "811" in run(
            tree / "bin/scq",
            "query",
            "SELECT count(*) FROM 'examples/flights.csv'",
            "--engine",
            "local",
        )
        assert VERDICT in run("out/check_file", *CHECK[1::2])
    assert "libarrow 25" in (tree / "share/fireline/licenses/INDEX.txt").read_text()


def test_pip_installs_from_a_git_url(run, tmp_path):
    """The compiler's cache and the environments are this checkout's."""
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist"))
    for step in ["init", "add .", "commit --message=all"]:
        run("git", "-C", source, "-c", "user.name=test", "-c", "user.email=", *step.split())
    commands = installed(run, tmp_path / "venv", sys.executable, f"git+{source.as_uri()}")
    with build_moved_away():
        assert_checks_flights(run, commands)


def test_the_conda_recipe(run, tmp_path):
    builder = [ENVS / "package/bin/rattler-build", "build", "--recipe", ROOT / "dist/recipe.yaml"]
    options = ["--variant=python=3.12", "--package-format=conda:1", "--output-dir=out"]
    run(*builder, *options, "--channel=conda-forge", plain=False)  # It runs the recipe's tests.
    assert len(list(tmp_path.glob("out/linux-*/fireline-*.conda"))) == 1
