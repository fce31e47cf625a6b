"""Results as Markdown."""

from statistics import geometric_mean

from generate import STORED
from results import OURS, Result


def table(title: str, head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---", *["---:"] * (len(head) - 1)], *rows]
    return f"### {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def variants_of(results: list[Result]) -> list[str]:
    return list(dict.fromkeys([OURS, *(name for result in results for name in [*result.variants, *result.absent])]))


def cell(result: Result, variant: str, figure: str) -> str:
    if variant in result.variants:
        return number(result.variants[variant][figure])
    return result.absent[variant][0] if variant in result.absent else ""


def figure_table(title: str, results: list[Result], figure: str) -> str:
    variants = variants_of(results)
    rows = [[r.scene, f"{r.primitives:,}", *(cell(r, variant, figure) for variant in variants)] for r in results]
    return table(title, ["scene", "primitives", *variants], rows)


def ratio(result: Result, variant: str, figure: str) -> float | None:
    """None if raygraph drew another picture: speed counts only at the same one."""
    if not result.counts(OURS) or variant not in result.variants or not result.variants[OURS][figure]:
        return None
    return float(result.variants[variant][figure] / result.variants[OURS][figure])


def ratio_cell(result: Result, variant: str, figure: str) -> str:
    if value := ratio(result, variant, figure):
        return f"{number(value)}x" + ("" if result.counts(variant) else " (its picture differs)")
    return "picture differs" if OURS in result.variants and variant in result.variants else ""


def mean_cell(results: list[Result], variant: str, figure: str) -> str:
    ratios = [value for result in results if (value := ratio(result, variant, figure))]
    return f"{number(geometric_mean(ratios))}x ({len(ratios)} of {len(results)})" if ratios else ""


def ratio_table(results: list[Result], figure: str) -> str:
    others = variants_of(results)[1:]
    if not others:
        return ""
    rows = [[r.scene, *(ratio_cell(r, variant, figure) for variant in others)] for r in results]
    groups = {"geometric mean": results}
    stored = [result for result in results if result.scene in STORED]
    if 0 < len(stored) < len(results):
        groups["geometric mean, stored scenes"] = stored
    rows += [[f"**{label}**", *(mean_cell(group, v, figure) for v in others)] for label, group in groups.items()]
    return table("Each variant's time over raygraph's", ["scene", *others], rows)


def picture_cell(result: Result, variant: str) -> str:
    figures = result.variants.get(variant, {})
    if not (difference := figures.get("difference")):
        return ""
    verdict = {True: "same", False: "**differs**", None: "not judged"}[figures.get("same_picture")]
    return f"{verdict}: {difference['mean']:.3f}, {difference['share_over_24']:.3%}, {difference['blocks_over_12']}"


def picture_table(results: list[Result]) -> str:
    variants = variants_of(results)
    rows = [[r.scene, *(picture_cell(r, variant) for variant in variants)] for r in results]
    rows = [row for row in rows if any(row[1:])]
    title = "Difference from the true picture: mean, share over 24, blocks over 12"
    return table(title, ["scene", *variants], rows) if rows else ""


def data_table(results: list[Result]) -> str:
    rows = [[r.scene, "failed" if r.data_bytes is None else f"{r.data_bytes / 1e3:,.0f}"] for r in results]
    return table("Data file, kB", ["scene", OURS], rows)


def notes(results: list[Result]) -> str:
    return "\n".join(f"- {result.scene}, {variant}: {label}: {reason}"
                     for result in results for variant, (label, reason) in result.absent.items())


def frame_report(results: list[Result]) -> str:
    devices = {"{device}; {api}, {stage} stage, {width}x{height}".format(**figures)
               for result in results for figures in result.variants.values()}
    return "\n\n".join(filter(None, [
        *sorted(devices), figure_table("Frame, ms", results, "frame_ms"), ratio_table(results, "frame_ms"),
        figure_table("First frame, ms", results, "first_frame_ms"), data_table(results), picture_table(results),
        notes(results),
    ]))


def compile_report(results: list[Result]) -> str:
    return "\n\n".join(filter(None, [
        figure_table("Whole process, median s", results, "wall_s"), ratio_table(results, "wall_s"),
        figure_table("Peak memory, median MB", results, "peak_mb"), data_table(results), notes(results),
    ]))
