"""What the CPU device tells the user: faults, limits, schedules and its code cache."""

# Each kernel is on one line, so that the line in its report is known.
# ruff: noqa: E501

import re
import signal
from pathlib import Path

import pytest

SOURCE = r"""
#include <cassert>
#include <csetjmp>
#include <csignal>
#include <string>
__global__ void wild(int* p) { p[threadIdx.x + (1l << 44)] = 1; }  // wild
__global__ void shared(int* p) { __shared__ int s[4]; s[*p + 500000] = 1; __syncthreads(); *p = s[1]; }  // shared
__global__ void asserts(int* p) { assert(threadIdx.x != 37); }  // assert
__global__ void traps(int* p) { if (threadIdx.x == 3) __trap(); }  // trap
__device__ __noinline__ int forever(int n, int* p) { return *p ? 0 : forever(n + 1, p) * forever(n, p) + n; }  // stack
__global__ void stack(int* p) { *p = forever(0, p); }
__global__ void hangs(int* p) { if (threadIdx.x < 32) asm("bar.sync 1, 64;"); else asm("bar.sync 2, 64;"); }  // hang
__global__ void lacking(int* p) { asm volatile("multimem.st.relaxed.sys.global.b32 [%0], 1;" ::"l"(p)); }  // lacking
__global__ void endless(int* p) { __shared__ long b; if (!threadIdx.x) asm volatile("{ .reg .pred p; mbarrier.init.b64 [%0], 1; mbarrier.arrive.expect_tx.b64 _, [%0], 48; L: mbarrier.try_wait.parity.b64 p, [%0], 0; @!p bra L; }" ::"l"(&b)); }  // endless
__global__ void bulk(int* p) { __shared__ int4 s; asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;" ::"l"(p + 1), "l"(__cvta_generic_to_shared(&s))); }  // bulk
__global__ void fine(int* p) { p[threadIdx.x] = 0; }
sigjmp_buf recovery;

int main(int, char** words) {
  std::string what = words[1];
  if (what == "handled") signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
  int* p;
  cudaMalloc(&p, 256);
  cudaMemset(p, 0, 256);
  void (*kernel)(int*) = what == "wild" ? wild : what == "shared" ? shared : what == "assert" ? asserts
      : what == "trap" ? traps : what == "stack" ? stack : what == "hang" ? hangs : what == "lacking" ? lacking
      : what == "endless" ? endless : what == "bulk" ? bulk : fine;
  kernel<<<2, 64>>>(p);
  cudaError_t launched = cudaGetLastError();
  printf("%s\n", cudaGetErrorName(launched ? launched : cudaDeviceSynchronize()));
  if (sigsetjmp(recovery, 1)) return puts("recovered") < 0;
  if (what == "handled" || what == "crash") *static_cast<volatile int*>(nullptr) = 0;
}
"""


@pytest.fixture(scope="module")
def program(toolkit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    (folder / "faults.cu").write_text(SOURCE)
    return toolkit.build(folder / "faults.cu", folder, "-arch=sm_90")


def line_of(tag):
    return next(n for n, text in enumerate(SOURCE.splitlines(), 1) if text.endswith(f"// {tag}"))


@pytest.mark.parametrize("schedule", ["wide", "stepped"])
@pytest.mark.parametrize(
    "what, status, words",
    [
        ("wild", "cudaErrorIllegalAddress", "outside every allocation"),
        ("shared", "cudaErrorIllegalAddress", "outside its shared memory"),
        ("assert", "cudaErrorAssert", "thread: [37,0,0] Assertion `threadIdx.x != 37` failed"),
        ("trap", "cudaErrorLaunchFailure", "thread (3,0,0)"),
        ("stack", "cudaErrorIllegalAddress", "ran out of stack"),
        ("hang", "cudaErrorLaunchTimeout", "a GPU would hang"),
        ("endless", "cudaErrorLaunchTimeout", "lacks 0 of 1 arrivals and 48 bytes"),
        ("bulk", "cudaErrorMisalignedAddress", "not all multiples of 16"),
        ("lacking", "cudaErrorInvalidPtx", "`multimem.st.relaxed.sys.global.b32`"),
    ],
)
def test_fault_is_an_error_at_its_line(toolkit, program, schedule, what, status, words):
    result = toolkit.run(program, what, HEDDLE_SCHEDULE=schedule)
    assert result.stdout == status + "\n"
    assert words in result.stderr
    assert re.search(rf"faults\.cu:{line_of(what)}\b", result.stderr), result.stderr


def test_a_result_is_read_before_its_slot_is_reused(toolkit):
    source = Path(__file__).parent / "check/beginners/reused_slots.cu"
    assert toolkit.run("heddle", "run", source).stdout == "128 threads have the variance\n"


def test_reports_can_be_silenced(toolkit, program):
    assert toolkit.run(program, "wild", HEDDLE_LOG="off").stderr == ""


def test_host_faults_stay_the_hosts(toolkit, program):
    assert toolkit.run(program, "handled").stdout == "cudaSuccess\nrecovered\n"
    assert toolkit.run(program, "crash", check=False).returncode == -signal.SIGSEGV


def test_log_names_the_schedule(toolkit, program):
    assert re.search(
        r"`fine`, block 64x1x1: wide, \d+ lanes", toolkit.run(program, "fine", HEDDLE_LOG="jit").stderr
    )
    stepped = toolkit.run(program, "fine", HEDDLE_LOG="jit", HEDDLE_SCHEDULE="stepped")
    assert "stepped, 1 lane (HEDDLE_SCHEDULE asks for it)" in stepped.stderr
    assert "must be one of wide, stepped" in toolkit.run(program, "fine", HEDDLE_SCHEDULE="fast").stderr


def test_code_cache_is_reused_and_survives_damage(toolkit, program, tmp_path):
    def run():
        result = toolkit.run(program, "fine", HEDDLE_LOG="jit", XDG_CACHE_HOME=str(tmp_path))
        assert result.stdout == "cudaSuccess\n"
        return re.search(r"; (compiled|loaded) in", result.stderr)[1]

    assert [run(), run()] == ["compiled", "loaded"]
    (entry,) = (tmp_path / "heddle/kernels").iterdir()
    entry.write_bytes(entry.read_bytes()[:-100])
    assert [run(), run()] == ["compiled", "loaded"]
