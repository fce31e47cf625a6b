"""The examples in --help, and the completion scripts in the shells that they are for."""
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)

BASH = """source ./script; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_raygraph; printf '%s\\n' "${COMPREPLY[@]}" """
# zsh completes only at a terminal. This types the line and a tab, and then has the result printed.
ZSH = r"""zmodload zsh/zpty; mv script _raygraph; zpty shell zsh -f -i
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
zpty -w shell 'raygraph() { print -r -- "<$@[-1]>" END$((1+1)) }'
zpty -w shell "$1"$'\t'; zpty -r shell text '*END2*'; zpty -d shell; text=${text##*<}; print -r -- ${text%%>*}"""
SHELLS = {
    "bash": ["bash", "-c", BASH, "bash"],
    "zsh": ["zsh", "-f", "-c", ZSH, "zsh"],
    "fish": ["fish", "--no-config", "-c", "source ./script; complete -C $argv[1] | cut -f1"],
}


def output(*command, **options):
    return subprocess.check_output(command, text=True, timeout=120, **options)


class Shell(unittest.TestCase):
    def test_every_command_has_examples_with_real_options(self):
        commands = re.findall(r"^  (\w+)  ", output(PROGRAM, "--help").split("Subcommands:")[1], re.M)
        self.assertIn("compile", commands)
        for command in commands:
            with self.subTest(command):
                usage, examples = output(PROGRAM, command, "--help").split("Examples:")
                self.assertIn(f"raygraph {command}", examples)
                for option in (word for word in shlex.split(examples) if word.startswith("-")):
                    self.assertRegex(usage, rf"[ ,]{option}[ ,]")

    def test_completion(self):
        cases = {"ren": "render", "compile --self": "--self-contained", "compile -t unr": "unreal",
                 "render --api vu": "vulkan", "check bl": "blob.json", "completion fi": "fish"}
        for shell, command in SHELLS.items():
            for typed, expected in cases.items():
                with self.subTest(shell=shell, typed=typed), tempfile.TemporaryDirectory() as folder:
                    Path(folder, "script").write_text(output(PROGRAM, "completion", shell))
                    Path(folder, "blob.json").touch()
                    offered = output(*command, f"raygraph {typed}", cwd=folder,
                                     env={"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}", "HOME": folder})
                    self.assertEqual([word.rstrip(",") for word in offered.split()], [expected])


if __name__ == "__main__":
    unittest.main()
