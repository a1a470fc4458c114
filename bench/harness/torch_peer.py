"""The torch.compile peer, on the same buffers. On the host its forms run uncompiled."""

import ctypes
from types import SimpleNamespace

import torch  # type: ignore[import-not-found, unused-ignore]
from kernels import torch_forms

from .case import Array, Scalar
from .measure import TORCH, Result, Trial

TYPES = {
    "u8": torch.uint8,
    "i32": torch.int32,
    "f16": torch.half,
    "f32": torch.float,
    "f64": torch.double,
}


def tensor_at(pointer: int, array: Array, on_gpu: bool) -> torch.Tensor:
    if on_gpu:
        layout = {"shape": (array.bytes,), "typestr": "|u1", "data": (pointer, False), "version": 2}
        memory = torch.as_tensor(SimpleNamespace(__cuda_array_interface__=layout), device="cuda")
    else:
        memory = torch.frombuffer(
            (ctypes.c_char * array.bytes).from_address(pointer), dtype=torch.uint8
        )
    return memory.view(TYPES[array.element]).as_strided(array.shape, array.strides).detach()


def measure_torch(trial: Trial) -> Result | None:
    case, on_gpu = trial.job.case, bool(trial.machine.arch)
    if case.name not in torch_forms.__dict__:
        return None
    form = torch_forms.__dict__[case.name]
    tensors = {i: tensor_at(trial.pointers[i], a, on_gpu) for i, a in trial.launch.arrays.items()}
    fresh = [i for i, array in trial.outputs.items() if array.role == "out"]
    inputs = [
        argument.value if isinstance(argument, Scalar) else tensors[i]
        for i, argument in enumerate(trial.launch.arguments)
        if i not in fresh
    ]
    if on_gpu:
        form = torch.compile(form, dynamic=False, options={"compile_threads": 1})

    def start() -> None:
        form(*inputs)

    def once() -> None:
        results = form(*inputs)
        for i, result in zip(
            fresh, results if isinstance(results, tuple) else [results], strict=False
        ):
            place = tensors[i]
            for axis, size in enumerate(result.shape):
                centred = case.name not in torch_forms.FROM_THE_CORNER
                place = place.narrow(axis, (place.shape[axis] - size) // 2 if centred else 0, size)
            place.copy_(result)

    try:
        return trial.measure(TORCH, start, once)
    except RuntimeError as error:
        return Result(problem=str(error)[:600])
