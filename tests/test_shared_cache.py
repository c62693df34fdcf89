"""Many processes share one cache of programs, preludes and kernels, and some die while they fill it."""

import os
import random
import signal
import subprocess
import time
from contextlib import suppress

SOURCE = """__global__ void count(int* total) { atomicAdd(total, FACTOR); }
int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  for (int threads : {1, 2}) count<<<1, threads>>>(total);
  cudaDeviceSynchronize();
  printf("%d", *total);
}
#warning compiling
"""
PROCESSES, PROGRAMS = 20, 2


def test_twenty_processes_and_damage_leave_the_cache_usable(toolkit, tmp_path):
    (tmp_path / "k.cu").write_text(SOURCE)
    cache, scratch = tmp_path / "heddle", tmp_path / "scratch"
    scratch.mkdir()
    settings = {
        "XDG_CACHE_HOME": str(tmp_path),
        "TMPDIR": str(scratch),
        "HEDDLE_DEVICE": "cpu",
        "HEDDLE_LOG": "jit",
    }

    def start(program):
        # The toolkit has no prelude for NDEBUG.
        command = [toolkit.root / "bin/heddle", "run", "-DNDEBUG", f"-DFACTOR={program + 1}", "k.cu"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        environment = toolkit.environment | settings
        return subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True, **streams)

    def compiles(process, program):
        """Checks the result, and says whether the program or a kernel had to be compiled."""
        output, log = process.communicate(timeout=600)
        assert (output, process.returncode) == (str(3 * (program + 1)), 0), log
        return "compiling" in log or "compiled in" in log

    processes = [start(index % PROGRAMS) for index in range(PROCESSES)]
    survivors, victims = processes[:8], processes[8:]
    # Some die as each kind of entry begins to be written, and the rest a little later.
    for turn, kind in enumerate(["preludes", "programs", "kernels"]):
        while not any((cache / kind).glob("*")) and any(process.poll() is None for process in survivors):
            time.sleep(0.002)
        for victim in victims[turn::3]:
            with suppress(ProcessLookupError):
                os.killpg(victim.pid, signal.SIGKILL)
            time.sleep(random.uniform(0, 0.02))
    for victim in victims:
        victim.communicate()
    assert any(victim.returncode == -signal.SIGKILL for victim in victims)
    for index, process in enumerate(survivors):
        compiles(process, index % PROGRAMS)
    assert not any(compiles(start(program), program) for program in range(PROGRAMS))

    for damage in (lambda data: data[: len(data) // 2], lambda data: data[:-9] + b"!" + data[-8:]):
        for entry in cache.glob("*/*"):
            # The short ones name the others, which would then not be looked at.
            if entry.stat().st_size > 64 and (entry.parent.name != "programs" or os.access(entry, os.X_OK)):
                entry.write_bytes(damage(entry.read_bytes()))
        assert compiles(start(0), 0)
        assert not compiles(start(0), 0)
    assert not list(scratch.glob("heddle-*"))
