"""The launches of the kernels in this folder."""

from harness.case import Case

CASES: list[Case] = []
