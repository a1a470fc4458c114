"""As ../torch_forms.py, for the kernels in this folder."""
