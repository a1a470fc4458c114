"""The kernels that PyTorch can say, and does not hand to a library, under the names of their cases.

A form takes the kernel's arguments but for the "out" arrays, and returns those. A stencil returns
only the interior, which is PyTorch's fastest way.
"""

from collections.abc import Sequence

import torch  # type: ignore[import-not-found, unused-ignore]
from torch import Tensor
from torch.nn import functional  # type: ignore[import-not-found, unused-ignore]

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
    padded = functional.pad(a[None], (1, 1, 1, 1), "replicate")[0].int()
    offsets = [(j, i) for j in (-1, 0, 1) for i in (-1, 0, 1)]
    terms = [(2 - abs(j)) * (2 - abs(i)) * shifted(padded, 1, j, i) for j, i in offsets]
    return ((sum(terms[1:], terms[0]) + 8) >> 4).to(torch.uint8)


def gray(rgb: Tensor) -> Tensor:
    red, green, blue = rgb.int().unbind(2)
    return ((77 * red + 150 * green + 29 * blue) >> 8).to(torch.uint8)


def permute(a: Tensor) -> Tensor:
    return a.permute(1, 2, 0).contiguous()


def max_pool(a: Tensor) -> Tensor:
    return functional.max_pool2d(a, 2)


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
    return functional.avg_pool2d(a[None], window, step)[0]


def distances(a: Tensor, b: Tensor) -> Tensor:
    return (a[:, None] - b).square().sum(2)


embedding = gather


def padded_rows(columns: Tensor, values: Tensor, v: Tensor) -> Tensor:
    return torch.where(columns >= 0, values * v[columns.clamp(min=0)], 0).sum(0)


def shared_window(a: Tensor) -> Tensor:
    return total(a, 3, [(k,) for k in range(-3, 4)])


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
