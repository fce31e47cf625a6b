"""Runs the manual's commands and graphs, and follows its links. The first argument is the program."""
import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

from commands import Scratch
from pages import PAGES, ROOT, anchors, blocks, inline_commands, links

PROGRAM = Path(sys.argv.pop(1)).resolve()
NODE_PAGE = ROOT / "docs/nodes.md"
OTHER_LANGUAGES = {"", "cmake", "cpp", "csharp", "gdscript", "glsl", "hlsl", "js", "text"}


class Manual(unittest.TestCase):
    def setUp(self):
        self.scratch = Scratch(self.enterContext(tempfile.TemporaryDirectory()), PROGRAM)

    def follow(self, page):
        for command in inline_commands(page):
            with self.subTest(command):
                self.scratch.run_inline(command)
        for language, text, name in blocks(page):
            with self.subTest(text):
                if language == "sh":
                    for line in filter(str.strip, text.replace("\\\n", "").splitlines()):
                        self.scratch.run(line.strip())
                elif language != "json":
                    self.assertIn(language, OTHER_LANGUAGES)
                    self.assertNotRegex(text, r"(?m)^\W*raygraph ", "mark commands as sh")
                elif page != NODE_PAGE:
                    self.draw(name or "graph.json", text)

    def draw(self, name, graph):
        (self.scratch.folder / name).write_text(graph)
        self.scratch.run(f"raygraph compile {name} -t glsl,essl,spirv,hlsl,msl,shadertoy -o compiled")
        self.scratch.run(f"raygraph render compiled/{Path(name).stem}.manifest.json -o graph.png")

    def test_each_example_of_a_node_is_sound(self):
        examples = [json.loads(text) for _, text, _ in blocks(NODE_PAGE)]
        self.assertGreater(len(examples), 100)
        for at, example in enumerate(examples):
            (self.scratch.folder / f"node{at}.json").write_text(
                json.dumps({"raygraph": 1, "nodes": {"example": example}, "scene": {}}))
        self.scratch.run("raygraph check node*.json")

    def test_links_and_pictures_resolve(self):
        reached = {PAGES[0]}
        known = {page: anchors(page) for page in PAGES}
        for page in PAGES:
            for link in links(page):
                if re.match("https?://", link):
                    continue
                with self.subTest(page=page.name, link=link):
                    file, _, anchor = link.partition("#")
                    target = (page.parent / file).resolve(strict=True) if file else page
                    self.assertTrue(not anchor or anchor in known[target], "no such heading")
                    if target != page:
                        reached.add(target)
        self.assertEqual(set(PAGES) - reached, set(), "no other page links to these")

    def test_every_command_and_option_is_in_the_manual(self):
        manual = "".join(page.read_text() for page in PAGES)
        commands = re.findall(r"^  (\w+)  ", self.scratch.shell("raygraph --help"), re.M)
        self.assertIn("compile", commands)
        for command in commands:
            self.assertIn(f"[`{command}`]", (ROOT / "docs/commands.md").read_text())
            options = re.findall(r"^  (?:-\w,)?(--[\w-]+)", self.scratch.shell(f"raygraph {command} --help"), re.M)
            self.assertEqual([option for option in options if option not in manual], [], command)


for each in PAGES:
    title = re.sub(r"\W", "_", str(each.relative_to(ROOT)))
    setattr(Manual, f"test_{title}", lambda self, page=each: self.follow(page))

if __name__ == "__main__":
    unittest.main()
