"""As ../torch_forms.py, for the kernels in this folder."""

import torch  # type: ignore[import-not-found, unused-ignore]
from torch import Tensor
from torch.nn import functional  # type: ignore[import-not-found, unused-ignore]

from kernels.torch_forms import shifted, total


def shallow_water(h: Tensor, hu: Tensor, hv: Tensor, r: float) -> tuple[Tensor, ...]:
    def step(q: Tensor, along_x: Tensor, along_y: Tensor) -> Tensor:
        out_x = shifted(along_x, 1, 0, 1) - shifted(along_x, 1, 0, -1)
        out_y = shifted(along_y, 1, 1, 0) - shifted(along_y, 1, -1, 0)
        return 0.25 * total(q, 1, [(0, 1), (0, -1), (1, 0), (-1, 0)]) - r * (out_x + out_y)

    pressure, cross = 4.905 * h * h, hu * hv / h
    return (
        step(h, hu, hv),
        step(hu, hu * hu / h + pressure, cross),
        step(hv, cross, hv * hv / h + pressure),
    )


def weno(u: Tensor) -> tuple[Tensor, ...]:
    def weight(ideal: float, curve: Tensor, slope: Tensor) -> Tensor:
        return ideal / (1e-6 + 13 / 12 * curve * curve + 0.25 * slope * slope).square()

    def face(x: int, y: int) -> Tensor:
        a, b, c, d, e = (shifted(u, 2, k * x, k * y) for k in range(-2, 3))
        w0 = weight(0.1, a - 2 * b + c, a - 4 * b + 3 * c)
        w1 = weight(0.6, b - 2 * c + d, b - d)
        w2 = weight(0.3, c - 2 * d + e, 3 * c - 4 * d + e)
        blend = w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c - b + 2 * d) + w2 * (2 * c + 5 * d - e)
        return blend / (6 * (w0 + w1 + w2))

    return face(1, 0), face(0, 1)


def elastic(
    vx: Tensor,
    vy: Tensor,
    vz: Tensor,
    sxx: Tensor,
    syy: Tensor,
    szz: Tensor,
    sxy: Tensor,
    sxz: Tensor,
    syz: Tensor,
    buoyancy: Tensor,
    dt: float,
) -> None:
    def slope(a: Tensor, axis: int, ahead: bool) -> Tensor:
        p, q, r, s = (
            shifted(a, 2, *((k + ahead) * (i == axis) for i in range(3))) for k in range(-2, 2)
        )
        return 1.125 * (r - q) - (s - p) * (1 / 24)

    rows = (vz, (szz, syz, sxz)), (vy, (syz, syy, sxy)), (vx, (sxz, sxy, sxx))
    for own, (v, stresses) in enumerate(rows):
        z, y, x = (slope(stress, axis, axis == own) for axis, stress in enumerate(stresses))
        shifted(v, 2, 0, 0, 0).add_(dt * shifted(buoyancy, 2, 0, 0, 0) * (x + y + z))


def red_black(u: Tensor, f: Tensor, omega: float, colour: int) -> None:
    x, y, z = (torch.arange(1, n - 1, device=u.device) for n in u.shape)
    around = total(u, 1, [at for s in (-1, 1) for at in ((s, 0, 0), (0, s, 0), (0, 0, s))])
    here = shifted(u, 1, 0, 0, 0)
    relaxed = here + omega * ((around - shifted(f, 1, 0, 0, 0)) / 6 - here)
    here.copy_(torch.where((x[:, None, None] + y[:, None] + z) % 2 == colour, relaxed, here))


def boltzmann(f: Tensor, kind: Tensor, omega: float) -> Tensor:
    moves = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
    g = [f[k].roll((y, x), (0, 1)) for k, (x, y) in enumerate(moves)]
    rho = sum(g[1:], g[0])
    ux = (g[1] + g[5] + g[8] - (g[3] + g[6] + g[7])) / rho
    uy = (g[2] + g[5] + g[6] - (g[4] + g[7] + g[8])) / rho
    planes = []
    for k, (x, y) in enumerate(moves):
        along, share = x * ux + y * uy, (4 / 9, 1 / 9, 1 / 36)[abs(x) + abs(y)] * rho
        equilibrium = share * (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy))
        bounced = g[moves.index((-x, -y))]
        planes.append(torch.where(kind == 0, bounced, g[k] + omega * (equilibrium - g[k])))
    return torch.stack(planes)


def boris(
    x: Tensor,
    y: Tensor,
    z: Tensor,
    vx: Tensor,
    vy: Tensor,
    vz: Tensor,
    ex: Tensor,
    ey: Tensor,
    ez: Tensor,
    kick: float,
    t: float,
    dt: float,
) -> None:
    ux, uy, s = vx + kick * ex, vy + kick * ey, 2 * t / (1 + t * t)
    vx.copy_(ux + (uy - ux * t) * s + kick * ex)
    vy.copy_(uy - (ux + uy * t) * s + kick * ey)
    vz += 2 * kick * ez
    x += dt * vx
    y += dt * vy
    z += dt * vz


def nv12_to_rgb(luma: Tensor, chroma: Tensor) -> Tensor:
    rows, columns = (torch.arange(n, device=luma.device) // 2 for n in luma.shape)
    u, v = (chroma[rows[:, None], columns].int() - 128).unbind(2)
    light = 298 * (luma.int() - 16)
    sums = light + 409 * v, light - 100 * u - 208 * v, light + 516 * u
    return torch.stack([((s + 128) >> 8).clamp(0, 255).to(torch.uint8) for s in sums], 2)


def resize(a: Tensor, scale: float) -> Tensor:
    planes = a.permute(2, 0, 1)[None].float()
    shrunk = functional.interpolate(planes, scale_factor=1 / scale, mode="bilinear")
    return (shrunk[0] * (1 / 255)).half().contiguous()


def rotary(a: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    (low, high), c, s = a.float().chunk(2, 2), cosines[:, None], sines[:, None]
    return torch.cat([low * c - high * s, high * c + low * s], 2).half()


def pixel_shuffle(a: Tensor, factor: int, rows: int, columns: int) -> Tensor:
    return functional.pixel_shuffle(a.view(-1, rows, columns), factor).flatten()


def padded_pool(a: Tensor) -> Tensor:
    return functional.max_pool2d(a.permute(0, 3, 1, 2), 3, 2, 1).permute(0, 2, 3, 1)


def cluster_sums(sums: Tensor, counts: Tensor, points: Tensor, labels: Tensor) -> None:
    sums.index_add_(0, labels, points)
    counts.index_add_(0, labels, torch.ones_like(labels))


def largest_change(most: Tensor, a: Tensor, b: Tensor) -> None:
    most.copy_(most.maximum((a - b).abs().max()))


def quantized_matvec(w: Tensor, scales: Tensor, v: Tensor) -> Tensor:
    groups = torch.arange(len(v), device=v.device) // 64
    return ((w.float() - 128) * scales[:, groups].float() * v).sum(1)


def nearest(points: Tensor, sites: Tensor) -> Tensor:
    dx, dy, dz = (sites[:, k] - points[:, k, None] for k in range(3))
    return (dx * dx + dy * dy + dz * dz).argmin(1).int()


def grid_to_particles(px: Tensor, py: Tensor, field: Tensor) -> Tensor:
    x, y = px.int().clamp(max=field.shape[1] - 2), py.int().clamp(max=field.shape[0] - 2)
    south, north = (field[row, x].lerp(field[row, x + 1], px - x) for row in (y, y + 1))
    return south.lerp(north, py - y)


def block_scan(a: Tensor) -> Tensor:
    blocks = functional.pad(a, (0, -len(a) % 256)).view(-1, 256)
    return blocks.cumsum(1, dtype=torch.int32).flatten()[: len(a)]
