"""The kernels that PyTorch can say, and does not hand to a library, under the names of their cases.

A form takes the kernel's arguments but for the "out" arrays, and returns those. A stencil returns
only the interior, which is PyTorch's fastest way.
"""

from collections.abc import Sequence

import torch  # type: ignore[import-not-found, unused-ignore]
from torch import Tensor

FROM_THE_CORNER = {"convolution"}  # whose result is not the middle of the kernel's output


def shifted(a: Tensor, margin: int, *offsets: int) -> Tensor:
    spans = zip(a.shape, offsets, strict=True)
    return a[tuple(slice(margin + offset, n - margin + offset) for n, offset in spans)]


def total(u: Tensor, margin: int, offsets: Sequence[tuple[int, ...]]) -> Tensor:
    return sum((shifted(u, margin, *at) for at in offsets[1:]), shifted(u, margin, *offsets[0]))


def triad(a: Tensor, b: Tensor) -> Tensor:
    return a + 3 * b


def add_f16(a: Tensor, b: Tensor) -> Tensor:
    return a + b


def blend_u8(a: Tensor, b: Tensor) -> Tensor:
    return ((a.int() + b.int() + 1) >> 1).to(torch.uint8)


def heat_f64(
    t: Tensor, ci: Tensor, lam: float, dt: float, rx: float, ry: float, rz: float
) -> Tensor:
    here = shifted(t, 1, 0, 0, 0)

    def inflow(z: int, y: int, x: int, r: float) -> Tensor:
        before, after = shifted(t, 1, -z, -y, -x), shifted(t, 1, z, y, x)
        return (lam * (after - here) * r - lam * (here - before) * r) * r

    q = inflow(0, 0, 1, rx) + inflow(0, 1, 0, ry) + inflow(1, 0, 0, rz)
    return here + dt * (shifted(ci, 1, 0, 0, 0) * q)


heat_f32 = heat_f64


def broadcast(a: Tensor, b: Tensor, d: Tensor) -> Tensor:
    return a * b[:, None, :] + d[:, None]


def convolution(a: Tensor, w: Tensor) -> Tensor:
    k, margin = len(w), len(w) // 2
    terms = [
        w[j, i] * shifted(a, margin, j - margin, i - margin) for j in range(k) for i in range(k)
    ]
    return sum(terms[1:], terms[0])


def transpose(a: Tensor) -> Tensor:
    return a.t().contiguous()


shared_transpose = transpose


def jacobi(u: Tensor, f: Tensor) -> Tensor:
    around = total(u, 1, [(-1, 0), (1, 0), (0, -1), (0, 1)])
    return 0.25 * (around - shifted(f, 1, 0, 0))


def wave(u: Tensor, previous: Tensor, speed: Tensor) -> Tensor:
    here = shifted(u, 4, 0, 0, 0)
    laplacian = -8.5416667 * here
    for r, weight in enumerate((1.6, -0.2, 0.0253968, -0.00178571), 1):
        ring = [at for s in (-r, r) for at in ((0, 0, s), (0, s, 0), (s, 0, 0))]
        laplacian = laplacian + weight * total(u, 4, ring)
    return 2 * here - shifted(previous, 4, 0, 0, 0) + shifted(speed, 4, 0, 0, 0) * laplacian


def stokes(
    p: Tensor,
    vx: Tensor,
    vy: Tensor,
    vz: Tensor,
    eta: Tensor,
    dx: float,
    dy: float,
    dz: float,
    dtau: float,
) -> tuple[Tensor, ...]:
    rates = vx.diff(dim=2) / dx, vy.diff(dim=1) / dy, vz.diff(dim=0) / dz
    divergence = rates[0] + rates[1] + rates[2]
    p -= dtau * divergence
    return tuple(2 * eta * (rate - divergence / 3) for rate in rates)


def upwind(q: Tensor, vx: Tensor, vy: Tensor, dt: float) -> Tensor:
    here, u, v = shifted(q, 1, 0, 0), shifted(vx, 1, 0, 0), shifted(vy, 1, 0, 0)
    slope_x = torch.where(u > 0, here - shifted(q, 1, 0, -1), shifted(q, 1, 0, 1) - here)
    slope_y = torch.where(v > 0, here - shifted(q, 1, -1, 0), shifted(q, 1, 1, 0) - here)
    return here - dt * (u * slope_x + v * slope_y)


def blur_u8(a: Tensor) -> Tensor:
    padded = torch.nn.functional.pad(a[None], (1, 1, 1, 1), "replicate")[0].int()
    offsets = [(j, i) for j in (-1, 0, 1) for i in (-1, 0, 1)]
    terms = [(2 - abs(j)) * (2 - abs(i)) * shifted(padded, 1, j, i) for j, i in offsets]
    return ((sum(terms[1:], terms[0]) + 8) >> 4).to(torch.uint8)


def gray(rgb: Tensor) -> Tensor:
    red, green, blue = rgb.int().unbind(2)
    return ((77 * red + 150 * green + 29 * blue) >> 8).to(torch.uint8)


def permute(a: Tensor) -> Tensor:
    return a.permute(1, 2, 0).contiguous()


def max_pool(a: Tensor) -> Tensor:
    return torch.nn.functional.max_pool2d(a, 2)


def potential(x: Tensor, y: Tensor, z: Tensor, mass: Tensor) -> Tensor:
    dx, dy, dz = x - x[:, None], y - y[:, None], z - z[:, None]
    return (mass / (dx * dx + dy * dy + dz * dz + 0.01).sqrt()).sum(1)


def gather(table: Tensor, keys: Tensor) -> Tensor:
    return table[keys]


def biharmonic(u: Tensor) -> Tensor:
    near, far = (total(u, 2, [(0, -r), (0, r), (-r, 0), (r, 0)]) for r in (1, 2))
    corners = total(u, 2, [(-1, -1), (-1, 1), (1, -1), (1, 1)])
    return 20 * shifted(u, 2, 0, 0) - 8 * near + 2 * corners + far


def box27(u: Tensor) -> Tensor:
    steps = -1, 0, 1
    return total(u, 1, [(i, j, k) for k in steps for j in steps for i in steps]) / 27


def yee(hx: Tensor, hy: Tensor, ez: Tensor, dt: float) -> None:
    hx -= dt * ez.diff(dim=0)
    hy += dt * ez.diff(dim=1)


def life(a: Tensor) -> Tensor:
    around = [a.roll((j, i), (0, 1)) for j in (-1, 0, 1) for i in (-1, 0, 1) if i or j]
    count = sum(around[1:], around[0])
    return torch.where(count == 2, a, (count == 3).to(torch.uint8))


def adam(
    w: Tensor, m: Tensor, v: Tensor, g: Tensor, rate: float, beta1: float, beta2: float
) -> None:
    m.copy_(beta1 * m + (1 - beta1) * g)
    v.copy_(beta2 * v + (1 - beta2) * g * g)
    w -= rate * m / (v.sqrt() + 1e-8)


def channel_norm(a: Tensor, scale: Tensor, shift: Tensor, pixels: int) -> Tensor:
    planes = a.view(-1, len(scale), pixels).float()
    return (planes * scale[:, None] + shift[:, None]).relu().half().flatten()


def premultiply(a: Tensor) -> Tensor:
    scaled = ((a.int() * a[:, 3:].int() + 127) // 255).to(torch.uint8)
    return torch.where(torch.arange(4, device=a.device) < 3, scaled, a)


def swap_heads(a: Tensor) -> Tensor:
    return a.transpose(0, 1).contiguous()


def mean_pool(a: Tensor, window: int, step: int) -> Tensor:
    return torch.nn.functional.avg_pool2d(a[None], window, step)[0]


def distances(a: Tensor, b: Tensor) -> Tensor:
    return (a[:, None] - b).square().sum(2)


embedding = gather


def padded_rows(columns: Tensor, values: Tensor, v: Tensor) -> Tensor:
    return torch.where(columns >= 0, values * v[columns.clamp(min=0)], 0).sum(0)


def shared_window(a: Tensor) -> Tensor:
    return total(a, 3, [(k,) for k in range(-3, 4)])
