"""Each check of `pytest --profile` lets work at the limit through, and fails work past it."""

import profiles
import pyopencl as cl
import pytest

import gpuarr as ga
from gpuarr._runtime import context as context_module
from gpuarr._runtime import discovery, programs

ROOMY = profiles.Profile(1024, 2**20, 2**40, 4096, True, True)
SOURCE = """
__kernel void mirror(__global int *x, __local int *passed, const int4 step) {
    __local int own[64];
    const int i = get_local_id(0), other = get_local_size(0) - 1 - i;
    own[i] = passed[i] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[i] = own[other] + passed[other] + step.x;
}
"""


@pytest.fixture
def enforce(monkeypatch):
    return lambda **limits: profiles.enforce(monkeypatch, ROOMY._replace(**limits))


@pytest.fixture(scope="module")
def launch():
    context = ga.current_device()._context
    kernel = programs.build_kernel(context, "mirror", SOURCE, None)
    buffer = cl.Buffer(context.cl_context, cl.mem_flags.READ_WRITE, 4000)
    return lambda: kernel.launch((2,), (2,), (buffer, cl.LocalMemory(256), bytes(16)))


@pytest.mark.parametrize(
    ("limit", "enough", "too_little"),
    [
        ("max_group_size", 2, 1),
        ("local_memory", 768, 511),  # Drivers add a little of their own.
        ("max_buffer", 4000, 3999),
        ("max_argument_bytes", 32, 31),
    ],
)
def test_a_launch_past_a_limit_fails(launch, enforce, limit, enough, too_little):
    enforce(**{limit: enough})
    launch()
    enforce(**{limit: too_little})
    with pytest.raises(pytest.fail.Exception, match=f"`mirror` needs a {limit}"):
        launch()
    ga.synchronize()


@pytest.fixture
def build(monkeypatch, enforce):
    """Takes source as far as the checks, for a device without float64."""
    monkeypatch.setattr(context_module, "build_kernel", lambda *arguments: "built")
    enforce(has_float64=False)
    return lambda source: context_module.build_kernel(None, "trial", source, None)


@pytest.mark.parametrize(
    "code",
    ["double x", "double2 z", "convert_double(x)", "1.0", "x*.5", "2.", "1e-3", "0x1p-3", "M_PI"],
)
def test_a_double_fails(build, code):
    with pytest.raises(pytest.fail.Exception, match="needs float64"):
        build(f"#define HIDDEN {code}\nHIDDEN;")
    assert build(f"#if 0\n{code};\n#endif\n// {code}") == "built"


def test_floats_and_integers_pass(build):
    assert build("1.0f + .5f + 1e-3f + 1.5e+3f + 0x1.8p-3f + 0x1e3 + M_PI_F + v2.s0;") == "built"


def test_ptx_fails(build):
    with pytest.raises(pytest.fail.Exception, match="has PTX"):
        build('asm volatile("trap;");')


def test_the_flag_for_exact_division_fails_where_it_is_not_offered(masked, enforce):
    context = masked(exact_divide_sqrt=True)._context
    enforce(exact_divide_sqrt=False)
    with pytest.raises(pytest.fail.Exception, match="correctly rounded"):
        programs.compile_program(context, "mirror", SOURCE, programs.default_options(context))


def test_a_mask_only_takes_away(monkeypatch):
    real = ga.current_device()._found
    profiles.mask(monkeypatch, ROOMY._replace(max_group_size=1, has_float64=False))
    device = discovery.examine(real.handle).capabilities
    assert (device.max_group_size, device.has_float64, device.cpu_kernels) == (1, False, False)
    assert device.max_buffer <= real.handle.max_mem_alloc_size
    assert device.cuda_capability is None
