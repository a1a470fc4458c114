"""The kernels in this folder. Each subject's module describes their launches."""

from harness.case import Case

from . import cooperative, gathers, headline, products, stencils, tensors

CASES = [
    case
    for subject in (headline, stencils, tensors, products, gathers, cooperative)
    for case in subject.CASES
]


def untidy(name: str, tidy: str, flat_grid: bool = False) -> Case:
    twin = next(case for case in CASES if case.name == tidy)
    return Case(
        name,
        twin.launch,
        twin.sizes,
        "untidy",
        cuda=twin.cuda or tidy,
        tidy=tidy,
        single=twin.single,
        flat_grid=flat_grid,
    )


CASES += [
    untidy("triad_untidy", "triad"),
    untidy("heat_untidy", "heat_f32", flat_grid=True),
    untidy("convolution_untidy", "convolution"),
    untidy("transpose_untidy", "transpose", flat_grid=True),
]
