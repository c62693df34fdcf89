"""nvcc's command line, outputs and messages."""

import re
import struct

import pytest

KERNEL = "__global__ void fill(float* v) { v[threadIdx.x] = v[0] * v[1] + v[2] / sqrtf(v[3]); }\n"


@pytest.fixture
def nvcc(toolkit, tmp_path):
    """Runs nvcc in a folder that holds k.cu, with `source` as its text."""

    def run(*arguments, source=KERNEL, check=True, **settings):
        (tmp_path / "k.cu").write_text(source)
        return toolkit.run("nvcc", *arguments, cwd=tmp_path, check=check, **settings)

    return run


@pytest.fixture
def ptx(nvcc, tmp_path):
    def compile_to_ptx(*flags, source=KERNEL, **settings):
        assert nvcc("-ptx", "k.cu", *flags, source=source, **settings).stderr == ""
        return (tmp_path / "k.ptx").read_text()

    return compile_to_ptx


def test_default_ptx_suits_old_drivers_and_has_line_tables(ptx):
    text = ptx()
    assert ".version 8.0" in text
    assert ".target sm_75\n" in text
    assert re.search(r'\.file\s+\d+ ".*k\.cu"', text)
    assert re.search(r"fma\.rn\.f32.*", text)
    assert "div.rn.f32" in text
    assert "sqrt.rn.f32" in text


def test_version_rises_only_for_code_that_needs_it(ptx):
    source = """__device__ void unused(int* p) { asm volatile("st.mmio.relaxed.sys.s32 [%0], 1;" :: "l"(p)); }
    __global__ void k(float* p) { asm("red.global.add.v2.f32 [%0], {%1, %1};" :: "l"(p), "f"(1.f)); }"""
    assert ".version 8.1" in ptx("-arch=sm_90", source=source)


@pytest.mark.parametrize(
    ("flags", "wanted", "unwanted"),
    [
        ("--use_fast_math", r"\.approx\.ftz", r"(div|sqrt)\.rn"),
        ("-ftz=true -prec-div=false", r"div\.full\.ftz", r"sqrt\.approx"),
        ("--fmad false -prec-sqrt=false -maxrregcount=40", r"(?s)\.maxnreg 40.*sqrt\.approx", r"fma\."),
        ("-G", r"(?s)sm_75, debug.*__local_depot.*\.debug_info", r"\.ftz"),
    ],
)
def test_device_flags(ptx, flags, wanted, unwanted):
    text = ptx(*flags.split())
    assert re.search(wanted, text)
    assert not re.search(unwanted, text)


@pytest.mark.parametrize(
    ("listed", "compiled"),
    [
        ("13", ["75"]),
        ("50 75 80 86 89 90 100 110 120", ["75", "90"]),
        ("80 90a", ["80", "90a"]),
        ("100f 120", ["90", "100a", "120"]),
    ],
)
def test_few_images_serve_every_listed_architecture(nvcc, tmp_path, listed, compiled):
    flags = [f"-gencode=arch=compute_{name},code=[sm_{name},compute_{name}]" for name in listed.split()]
    source = "__device__ int list[] = {__CUDA_ARCH_LIST__};"
    nvcc("-fatbin", "k.cu", *flags, source=source)
    container = (tmp_path / "k.fatbin").read_bytes()
    assert struct.unpack_from("<8sII", container) == (b"\x7fHEDDLE\n", 1, len(compiled))
    assert re.findall(r"\.target sm_(\w+)", container.decode(errors="replace")) == compiled
    assert f"list[{4 * len(compiled)}]".encode() in container


def test_cubin_is_ptx_with_a_nul(nvcc, tmp_path):
    nvcc("--cubin", "-arch", "sm_90", "k.cu")
    assert re.fullmatch(rb"[^\0]*\.entry _Z4fillPf[^\0]*\0", (tmp_path / "k.cubin").read_bytes())
    assert {path.name for path in tmp_path.iterdir()} == {"k.cu", "k.cubin"}


def test_values_lists_and_option_files(nvcc, tmp_path):
    (tmp_path / "a b").mkdir()
    (tmp_path / "a b/h.h").write_text("#define H from_header\n")
    (tmp_path / "flags").write_bytes(b'\xef\xbb\xbf-I"a b"\r\n-include h.h\r\n')
    flags = ["-DA=1,B=2", "--define-macro", 'C="x,y"', "-DD=f(1,2)", "-Xcompiler", ',"-P","-DE=$(id)"']
    source = "got A B C D E H __CUDA_ARCH__ CUDART_VERSION __CUDACC_VER_MINOR__"
    result = nvcc("-E", "-optf", "flags", *flags, "k.cu", source=source, HEDDLE_CUDA_VERSION="11.8")
    assert result.stdout.splitlines()[-1] == 'got 1 2 "x,y" f(1,2) $(id) from_header 750 11080 8'


def test_rules_name_the_headers_of_both_sides(nvcc, tmp_path):
    for name in ("host side.h", "device.h"):
        (tmp_path / name).touch()
    source = '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include "host side.h"\n#endif\n'
    nvcc("-c", "-MMD", "k.cu", source=source)
    for rule in ((tmp_path / "k.d").read_text(), nvcc("-MM", "k.cu", source=source).stdout):
        assert rule.replace("\\\n", "").split() == ["k.o", ":", "k.cu", "host\\", "side.h", "device.h"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-Wall k.cu", "write -Xcompiler -Wall"),
        ("-arch=sm_9000 k.cu", "unknown GPU architecture 'sm_9000'"),
        ("-ftz=maybe k.cu", "-ftz: 'maybe' is not one of"),
        ("k.cu -o", "-o needs a value"),
        ("-std=c++16 k.cu", "is not a C++ standard"),
        ("k.cu -o k.cu", "would overwrite the source"),
        ("-c k.cu k.cu -o k.o", "-o names one file"),
        ("-c k.cu -o absent/k.o", "absent/k.o"),
        ("absent.cu", "no such file: absent.cu"),
        ("-c k.cu -MD -MF k.cu", "would overwrite the source"),
        ("-c", "no input files"),
    ],
)
def test_bad_command_lines(nvcc, arguments, message):
    result = nvcc(*arguments.split(), check=False)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("void f() { return absent; }", "undeclared identifier 'absent'"),
        ("void f() { fill<<1, 1>>(0); }", "help: a launch has three brackets on each side: `fill<<<"),
        ("void f() { fill(0); }", "help: launch a kernel as"),
        ("_global_ void k() {}", "help: write `__global__`"),
        ("int f() { return 1; } __global__ void k() { f(); }", "call to __host__ function from __global__"),
        ("__device__ void f() {} void g() { f(); }", "call to __device__ function from __host__"),
        ("__device__ void f(); __global__ void k() { f(); }", "'f()' is used in device code but not defined"),
        ("__global__ void k() { fill<<<1, 1>>>(0); }", "help: add -rdc=true"),
        ("__global__ void 커널() {}", "its name must be in ASCII"),
        ("__global__ void k() { __shared__ int n = 1; }", "initialization is not supported"),
        ("template <class T> void f(T t) { t.x; } void g() { f(1); }", "not a structure"),
    ],
)
def test_an_error_is_reported_once_at_its_line(nvcc, tmp_path, line, message):
    result = nvcc("-c", "k.cu", source=KERNEL + line, check=False)
    assert result.returncode == 1
    assert re.findall(r"^(\S+:\d+):\d+: .*error", result.stderr, re.MULTILINE) == ["k.cu:2"]
    assert message in result.stderr
    assert not (tmp_path / "k.o").exists()


def test_a_piped_source_reaches_every_pass_and_is_not_cached(toolkit):
    main = "int main() { k<< <1, 1>> >(); cudaDeviceSynchronize(); }"
    for word in ("one", "two"):
        source = f'__global__ void k() {{ printf("{word}"); }} {main}'
        script = 'echo "$0" | heddle run -x cu /dev/stdin'
        assert toolkit.run("heddle", "exec", "sh", "-c", script, source).stdout == word


def test_only_the_programs_own_use_of_a_deprecated_name_is_warned_of(nvcc):
    source = "#include <algorithm>\nvoid sort(int* v) { std::stable_sort(v, v + 9); }\n"
    assert nvcc("-ptx", "-Werror", "all-warnings", "k.cu", source=source).stderr == ""
    source += "auto buffer = std::get_temporary_buffer<int>(1);\n"
    assert nvcc("-ptx", "k.cu", source=source).stderr.startswith("k.cu:3:")


def test_the_native_target_is_the_devices(ptx):
    assert ".target sm_90" in ptx("-arch=native", HEDDLE_DEVICE="cpu")


def test_launch_in_host_source_gets_a_hint(nvcc, tmp_path):
    (tmp_path / "main.cpp").write_text("void k();\nint main() { k<<<1, 1>>>(); }\n")
    result = nvcc("main.cpp", check=False)
    assert "--> main.cpp:2:15" in result.stderr
    assert "name the file .cu, or pass -x cu" in result.stderr


def test_link_names_an_undefined_device_function(nvcc):
    source = "__device__ int absent(int); __global__ void k(int* v) { *v = absent(*v); } int main() {}"
    result = nvcc("-rdc=true", "k.cu", source=source, check=False)
    assert "undefined reference to `__device__ absent(int)'" in result.stderr


def test_mixed_sources_with_the_library_first_and_another_toolkit_named(nvcc, tmp_path):
    (tmp_path / "other").mkdir()
    for name in ("cuda_runtime_api.h", "cuda_runtime.h", "libcudart.so"):
        (tmp_path / "other" / name).write_text("#error the other toolkit\n")
    (tmp_path / "plain.c").write_text("int class = 7;\n")
    (tmp_path / "ü main.cpp").write_text(
        "#include <cuda_runtime.h>\nvoid show();\nint main() { show(); return cudaDeviceSynchronize(); }\n"
    )
    source = """\ufeffextern "C" int seven asm("class");\r
    __global__ void k(int n) { printf("%d\\n", n); }  // 内核\r
    void show() { k<<<1, 1>>>(seven * atoi("6")); }\r\n"""
    nvcc("-lib", "k.cu", "plain.c", "-o", "libk.a", "-Iother", source=source)
    assert nvcc("-run", "-Iother", "-Lother", "-L.", "-lk", "-lcudart", "ü main.cpp").stdout == "42\n"


def test_cuda_flag_writes_a_source_for_the_host_compiler(nvcc):
    source = '__global__ void k() { printf("ran"); } int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }'
    nvcc("-cuda", "k.cu", source=source)
    assert nvcc("-run", "k.cu.cpp.ii").stdout == "ran"


def test_shared_library_and_openmp(nvcc):
    source = """#include <omp.h>
    __device__ int total;
    __global__ void add(int n) { atomicAdd(&total, n); }
    int sum() {
    #pragma omp parallel num_threads(3)
      add<<<1, 1>>>(1 << omp_get_thread_num());
      int result;
      cudaMemcpyFromSymbol(&result, total, sizeof result);
      return result;
    }"""
    flags = ["-shared", "-rdc=true", "-Xcompiler", "-fopenmp", "-Xlinker", "--no-undefined"]
    nvcc(*flags, "k.cu", "-lgomp", "-o", "libk.so", source=source)
    assert (
        nvcc("-run", "k.cu", "-L.", "-lk", source='int sum(); int main() { printf("%d", sum()); }').stdout
        == "7"
    )


def test_prelude_follows_the_macros_and_survives_damage(nvcc, tmp_path):
    source = "__global__ void k(int n) { assert(n); }"
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    nvcc("-ptx", "k.cu", source=source, **cache)
    assert "__assertfail" in (tmp_path / "k.ptx").read_text()
    for _ in range(2):
        assert nvcc("-ptx", "-DNDEBUG", "k.cu", source=source, **cache).stderr == ""
        assert "__assertfail" not in (tmp_path / "k.ptx").read_text()
        prelude = max((tmp_path / "cache/heddle/preludes").iterdir(), key=lambda path: path.stat().st_size)
        prelude.write_bytes(prelude.read_bytes()[:5000])


def test_cluster_dimensions_reach_the_ptx(ptx):
    source = (
        "template <int N> __global__ void __cluster_dims__(N, 2) k() {}\ntemplate __global__ void k<3>();"
    )
    assert ".reqnctapercluster 3, 2, 1" in ptx("-arch=sm_90", source=source)


def test_a_cast_vouches_for_its_alignment(toolkit, tmp_path):
    (tmp_path / "k.cu").write_text("""
        template <int n> __global__ void copy(const int4* in, int4* out, int i) {
          __shared__ short tile[n][64];
          *(int4*)&tile[i][threadIdx.x * 8] = in[threadIdx.x];
          __syncthreads();
          [&] { *out = reinterpret_cast<int4&>(tile[1][i]); }();
        }
        template __global__ void copy<4>(const int4*, int4*, int);""")
    toolkit.run("nvcc", "-ptx", "k.cu", cwd=tmp_path)
    accesses = re.findall(r"(?:ld|st)\.shared\.\S+", (tmp_path / "k.ptx").read_text())
    assert len(accesses) == 2 and all(re.search(r"v4\.b32|v2\.b64", access) for access in accesses), accesses


def test_a_float4_is_moved_whole_and_kept_in_registers(toolkit, tmp_path):
    (tmp_path / "k.cu").write_text(
        "__global__ void k(const float4* in, float4* out) { float4 v = *in; v.x += 1; *out = v; }"
    )
    toolkit.run("nvcc", "-ptx", "k.cu", cwd=tmp_path)
    accesses = re.findall(r"(?:ld|st)\.(?:global|local)\S+", (tmp_path / "k.ptx").read_text())
    assert accesses == ["ld.global.v4.b32", "st.global.v4.b32"]


def test_loops_over_a_threads_array_keep_it_in_registers(ptx):
    source = """
    __device__ void accumulate(float* sums, const float* a, const float* b) {
      for (int i = 0; i < 16; i++)
        for (int j = 0; j < 8; j++) sums[i * 8 + j] += a[i] * b[j];
    }
    __global__ void product(const float* a, const float* b, float* c, int depth, int pitch) {
      float sums[128] = {};
      for (int k = 0; k < depth; k++) accumulate(sums, a + 16 * k, b + 8 * k);
      for (int i = 0; i < 16; i++)
        for (int j = 0; j < 8; j++) c[i * pitch + j] = 2 * sums[i * 8 + j] + 3 * c[i * pitch + j];
    }"""
    assert ".local" not in ptx(source=source)


def test_a_shuffle_may_be_given_a_value_that_only_one_lane_set(toolkit, tmp_path):
    (tmp_path / "k.cu").write_text("""
        __device__ int counter = 7;
        __global__ void share() {
          int ticket;
          if (threadIdx.x == 0) ticket = atomicAdd(&counter, 1);
          ticket = __shfl_sync(~0u, ticket, 0);
          if (threadIdx.x == 31) printf("%d %d\\n", ticket, counter);
        }
        int main() { share<<<1, 32>>>(); cudaDeviceSynchronize(); }""")
    assert toolkit.run(toolkit.build(tmp_path / "k.cu", tmp_path)).stdout == "7 8\n"


def test_a_host_compiler_has_cuda_pipeline(toolkit, tmp_path):
    source = tmp_path / "main.cpp"
    source.write_text("""#include <cuda/pipeline>
int main() {
  int from[3] = {1, 2, 3}, to[3] = {};
  auto pipeline = cuda::make_pipeline();
  cuda::memcpy_async(to, from, 9, pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  return to[1] + to[2];
}
""")
    assert toolkit.run(toolkit.build(source, tmp_path), check=False).returncode == 5


def test_a_warp_goes_round_a_loop_together(ptx):
    # With a second way back for the lanes that skip the conditions, a GPU hangs at the barrier.
    source = """
    __global__ void drain(int* next, int* done, int count) {
      __shared__ int item;
      while (true) {
        if (threadIdx.x == 0) item = atomicAdd(next, 1);
        __syncthreads();
        if (item >= count) return;
        __syncthreads();
        if (threadIdx.x == 0) atomicAdd(done, 1);
      }
    }"""
    text = ptx(source=source)
    branches = re.finditer(r"bra\S*\s+(\S+);", text)
    assert len({branch[1] for branch in branches if text.index(f"{branch[1]}:") < branch.start()}) == 1


def test_a_dim3_takes_the_line_that_uses_it(ptx):
    source = "__global__ void k(dim3* p, uint3* q) { new (p) dim3(*q); q[1] = p[1]; }"
    assert "vector_types.h" not in ptx(source=source)
