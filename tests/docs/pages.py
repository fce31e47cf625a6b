"""The manual's pages, and the commands, graphs, links and anchors that they hold."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)


def prose(page):
    return FENCED.sub("", page.read_text())


def blocks(page):
    """Each fenced block's language and text, and the last `NAME.json` in the line that leads to it, if any."""
    text = page.read_text()
    for block in FENCED.finditer(text):
        lead = text[:block.start()].rstrip().rpartition("\n")[2]
        names = re.findall(r"`(\w+\.json)`", lead)
        yield block[1], block[2], names[-1] if names else None


def inline_commands(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page)) if re.match(r"raygraph\s", span)]


def links(page):
    return re.findall(r'(?:\]\(|<img src=")([^)"\s]+)', re.sub(r"`[^`]+`", "", prose(page)))


def anchors(page):
    """As GitHub makes them from headings, which numbers those that repeat."""
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
             for heading in re.findall(r"^#+ (.+)", prose(page), re.M)]
    return {f"{name}-{count}" if (count := names[:at].count(name)) else name for at, name in enumerate(names)}
