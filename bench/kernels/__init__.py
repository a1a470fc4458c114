"""The benchmark's kernels: NAME.mlir, NAME.cu, and their launches, which suite.py collects."""
