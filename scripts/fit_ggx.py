#!/usr/bin/env python3
"""Prints the two matrices of rg_ggx_albedo in compiler/emit/material_code.cpp."""

from itertools import product
from math import cos, hypot, pi, sqrt


def sumprod(a, b):
    return sum(x * y for x, y in zip(a, b))


def integrate(cosine, alpha, rings=160, turns=24):
    """GGX's albedo with no Fresnel term, and the mean of Schlick's weight over it."""
    total = fresnel = 0
    sine, level = sqrt(1 - cosine**2), sqrt(1 - alpha**2)
    for ring, turn in product(range(rings), range(turns)):
        # Half vectors are spread as the lobe is, but more densely in its tail, which grazing views reach.
        u = (ring + 0.5) / rings
        tangent = alpha * sqrt(1 - u * u) / u
        up = 1 / hypot(1, tangent)
        along = (sine * tangent * cos((turn + 0.5) * pi / turns) + cosine) * up
        facing = 2 * along * up - cosine
        if facing > 0:
            masking = facing * hypot(alpha, cosine * level) + cosine * hypot(alpha, facing * level)
            weight = 4 * u * facing * along / (masking * up)
            total += weight
            fresnel += weight * (1 - along) ** 5
    return total / (rings * turns), fresnel / total


def fit(name, basis, wanted):
    """Least squares, damped so that the numbers stay small."""
    columns = list(zip(*basis))
    rows = [[sumprod(a, b) + 1e-7 * (a is b) for b in columns] + [sumprod(a, wanted)] for a in columns]
    for i in range(len(rows)):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [pivot if k == i else [x - row[i] * y for x, y in zip(row, pivot)] for k, row in enumerate(rows)]
    numbers = [round(row[-1], 3) for row in rows]
    error = max(abs(sumprod(terms, numbers) - value) for terms, value in zip(basis, wanted))
    print(f"{name} (worst error {error:.3f}): mat4({', '.join(map(str, numbers))})")


def main():
    albedo_basis, fresnel_basis, fresnels = [], [], []
    for cosine, roughness in product([(i + 0.5) / 19.5 for i in range(20)], [i / 16 for i in range(1, 17)]):
        alpha = roughness**2
        albedo, fresnel = integrate(cosine, alpha)
        graze = alpha / (alpha + 2 * cosine)
        albedo_basis.append([alpha**i * graze**k / albedo for i in range(4) for k in range(4)])
        fresnel_basis.append([roughness**i * (1 - cosine) ** k for i in range(4) for k in (0, 2, 4, 8)])
        fresnels.append(fresnel)
    fit("albedo", albedo_basis, [1] * len(fresnels))
    fit("fresnel", fresnel_basis, fresnels)


if __name__ == "__main__":
    main()
