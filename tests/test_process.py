"""Heddle inside other people's processes: how they end, fork and handle signals, and what they run out of."""

import functools
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent / "process"
CHOSEN_STATUS = 7
# Freed memory is overwritten, so that a use of it shows.
SCRUBBED = {"MALLOC_PERTURB_": "165"}


@pytest.fixture(scope="module")
def built(toolkit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("process")

    @functools.cache
    def build(name):
        if name == "plugin":
            return toolkit.build(SOURCES / "../runtime/plugin.cu", folder, "-shared", "-Xcompiler", "-fPIC")
        return toolkit.build(SOURCES / f"{name}.cu", folder)

    return build


@pytest.fixture
def play(toolkit, built):
    """Returns what a scenario printed, having checked how it ended."""

    def run(program, *words, status=0, through=(), **settings):
        command = [*through, built(program), *map(str, words)]
        result = toolkit.run("timeout", "-sKILL", "120", *command, check=False, **settings)
        assert result.returncode == status, result.stdout[:2000] + result.stderr
        return result.stdout

    return run


@pytest.fixture
def unsanitized(toolkit):
    if toolkit.sanitizer:
        pytest.skip("a sanitizer has its own uses for memory, addresses and the loader")


@pytest.mark.parametrize(
    "scenario",
    [
        "exitWithWorkQueued",
        "exitDuringEndlessKernel",
        "exitFromAnotherThread",
        "exitFromCallback",
        "exitWhilePluginLaunches",
    ],
)
def test_exit_is_clean(play, built, scenario):
    assert play("life", scenario, built("plugin"), status=CHOSEN_STATUS, **SCRUBBED) == ""


@pytest.mark.parametrize("scenario", ["exitWhileOthersCompile", "callFromDestructors"])
def test_kernels_compile_during_exit(play, tmp_path, scenario):
    assert play("life", scenario, status=CHOSEN_STATUS, XDG_CACHE_HOME=str(tmp_path), **SCRUBBED) == ""


@pytest.mark.parametrize("scenario", ["resetAndGoOn", "resetUnderOtherThreads", "callFromCallback"])
def test_streams_meet_resets_and_callbacks(play, scenario):
    assert play("life", scenario, **SCRUBBED) == ""


@pytest.mark.parametrize(
    "scenario", ["forkBeforeFirstCall", "forkDuringFirstCall", "forkWhileBusy", "callFromSmallStack"]
)
def test_forks_and_small_threads(play, built, scenario):
    assert play("life", scenario, built("plugin")) == ""


def test_a_plugin_can_be_reloaded_in_flat_memory(play, built, toolkit):
    growth = float(play("life", "reloadPlugin", built("plugin"), 120))
    assert toolkit.sanitizer or growth < 4  # each load has 0.26 MB of variables


@pytest.mark.parametrize("loaded", ["before", "after"])
@pytest.mark.parametrize("kind", ["shared", "linked in"])
def test_another_llvm(play, toolkit, request, tmp_path, kind, loaded):
    if kind == "shared":
        flags = toolkit.run("llvm-config-22", "--cflags", "--ldflags", "--libs").stdout.split()
    else:
        request.getfixturevalue("unsanitized")
        flags = ["-DUNVERSIONED"]
    library = tmp_path / "user.so"
    toolkit.run("cc", "-shared", "-fPIC", SOURCES / "llvm_user.c", *flags, "-o", library)
    assert play("life", "anotherLlvm", library, loaded, XDG_CACHE_HOME=str(tmp_path)) == ""


@pytest.mark.parametrize("scenario", ["handlersComeAndGo", "handlerOnItsOwnStack", "allSignalsBlocked"])
def test_signals_stay_the_programs(play, scenario):
    assert play("signals", scenario) == ""


def test_a_crash_reporter_runs_once(play):
    assert play("signals", "handlerRunsOnce", status=-signal.SIGSEGV) == "reported\n"


@pytest.mark.parametrize(("handler", "status"), [([], -signal.SIGINT), (["own"], CHOSEN_STATUS)])
def test_ctrl_c_stops_an_endless_kernel(toolkit, built, handler, status):
    # A test runner in the background ignores the signal, and so would its children.
    command = ["env", "--default-signal=INT", built("signals"), "interrupted", *handler]
    with subprocess.Popen(command, env=toolkit.environment, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"running\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == status
        finally:
            process.kill()


def test_a_timeout_says_where_an_endless_kernel_was(toolkit, built):
    result = toolkit.run("heddle", "run", "--timeout=3", built("signals"), "--", "interrupted", check=False)
    assert result.returncode == 124 and "for (unsigned i = 1; i != 0; i += step)" in result.stderr


def in_container(toolkit, folder, groups, limits):
    """A command that runs its arguments where /proc/self/cgroup and /sys/fs/cgroup are mock files."""
    (folder / "groups").write_text(groups)
    for name, value in limits.items():
        (folder / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "tree" / name).write_text(f"{value}\n")
    script = 'mount --bind "$0/tree" /sys/fs/cgroup && mount --bind "$0/groups" /proc/$$/cgroup && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    if not shutil.which("unshare") or toolkit.run(*command, "true", check=False).returncode:
        pytest.skip("this user cannot make a mount namespace")
    return command


LIMIT = 256  # MiB
VERSION_1 = (
    "4:memory:/pod/job\n1:cpu,cpuacct:/\n0::/\n",
    {
        "memory/pod/memory.limit_in_bytes": LIMIT << 20,
        "memory/pod/job/memory.limit_in_bytes": 2**63 - 4096,
    },
)
VERSION_2 = "0::/pod/job\n", {"pod/memory.max": LIMIT << 20, "pod/job/memory.max": "max"}
# Without a cgroup namespace, the process's path is the host's, and the container's own group is the root.
HOSTS_PATH = "0::/docker/f00d\n", {"memory.max": LIMIT << 20}


@pytest.mark.usefixtures("unsanitized")
@pytest.mark.parametrize(
    ("container", "kinds", "own", "piece", "least"),
    [
        (VERSION_1, "d", 0, 32768, 160),
        (VERSION_2, "dm", 0, 256, 180),  # device and managed memory share the container
        (HOSTS_PATH, "p", 128, 256, 70),  # and so does the program's own
        (VERSION_2, "d", 0, 2048, 90),  # with huge pages, these take twice their size
    ],
)
def test_memory_ends_with_an_error_inside_a_container(
    play, toolkit, tmp_path, container, kinds, own, piece, least
):
    through = in_container(toolkit, tmp_path, *container)
    total, got, held = map(int, play("exhaustion", "allocateAll", kinds, own, piece, through=through).split())
    assert total == LIMIT * 3 // 4 and got >= least and held <= LIMIT


@pytest.mark.usefixtures("unsanitized")
def test_memory_ends_with_an_error_under_a_limit_on_addresses(play):
    through = ["sh", "-c", 'ulimit -v 2097152 && exec "$@"', "sh"]
    output = play("exhaustion", "allocateAll", "d", 0, 32768, through=through, HEDDLE_CPU_THREADS="2")
    total, got, _ = map(int, output.split())
    assert total == 512 and got >= 480


@pytest.mark.parametrize("schedule", ["wide", "stepped"])
@pytest.mark.parametrize("scenario", ["exhaustHeap", "recurseWithoutEnd"])
def test_a_kernel_runs_out(play, schedule, scenario):
    assert play("exhaustion", scenario, HEDDLE_SCHEDULE=schedule) == ""


def test_runaway_launches_are_refused(play):
    assert play("exhaustion", "launchWithoutEnd") == ""


def test_printf_loses_nothing(play):
    lines = play("exhaustion", "overflowPrintfBuffer").splitlines()
    assert sorted(map(int, lines)) == sorted([*range(100)] * 200)


def test_queued_copies_take_bounded_memory(play, toolkit):
    growth = int(play("exhaustion", "queuePageableCopies"))
    assert toolkit.sanitizer or growth < 100


def test_soak(play, toolkit):
    held = [float(line) for line in play("soak", 10_000).splitlines()]
    assert len(held) == 5
    assert toolkit.sanitizer or held[-1] < held[1] + 20
