"""Joins source files into units, so that a compiler or linter reads their headers only once.

Files whose private names would meet go to different units. That is judged from their text, so the
tool has the last word: if it refuses a unit, it gets the files one by one, and that verdict counts.

As a script it is the compiler's launcher under LEXROW_UNITY: python3 tools/units.py COMPILER ARG...
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

# These rely on clang-format, which starts a line with whatever a namespace declares.
PRIVATE_PART = re.compile(
    r"^namespace \{$(?s:.*?)^\}  // namespace$"
    r"|^(?:using|namespace \w+ =|static|constexpr|extern|int main)\b.*",
    re.MULTILINE,
)
DECLARED = re.compile(
    r"^(?!template|using namespace)[\w\[][^(=;{\n]*?\b([A-Za-z_]\w*)(?:[({\[;]| [=:{])",
    re.MULTILINE,
)
ATTRIBUTE = re.compile(r"(?:alignas|__launch_bounds__)\(.*?\)\s+")
NOT_A_NAME = re.compile(r'//.*|"(?:\\.|[^"\\\n])*"|(?:\.|->|std::)\w+')
INCLUDE = re.compile(r'^#include "(.*)"$', re.MULTILINE)
# After a #line, GCC takes a source for a header.
PREAMBLE = '#ifndef __clang__\n#pragma GCC diagnostic ignored "-Wsubobject-linkage"\n#endif'


@dataclass
class Unit:
    files: list[Path] = field(default_factory=list)
    private: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)

    def run(self, tool: Callable[[Path], subprocess.CompletedProcess[str]]) -> bool:
        """Whether the tool accepts all the files. It prints what the tool says of them."""
        if len(self.files) > 1:
            with tempfile.NamedTemporaryFile("w", suffix=self.files[0].suffix) as joined:
                print(self.text(), file=joined, flush=True)
                result = tool(Path(joined.name))
            if result.returncode == 0:
                print(result.stdout, end="", flush=True)
                return True
            reason = re.search(r".*error.*|$", result.stdout)
            print(f"Taking {len(self.files)} files one by one, after: {reason and reason[0]}")
        results = [tool(file) for file in self.files]
        print("".join(result.stdout for result in results), end="", flush=True)
        return all(result.returncode == 0 for result in results)

    def text(self) -> str:
        """The files are copied in, since some warnings and checks look only at the main file.
        The project's headers come first, so that they see no private name."""
        texts = {file: file.read_text() for file in self.files}
        headers = [found[0] for text in texts.values() for found in INCLUDE.finditer(text)]
        bodies = [f'#line 1 "{file}"\n{text}' for file, text in texts.items()]
        return "\n".join([PREAMBLE, *headers, *bodies])


def join(files: Iterable[Path]) -> list[Unit]:
    """Puts each file in the first unit where it names nothing that is private to another."""
    units: list[Unit] = []
    alone: list[Unit] = []
    for file in files:
        text = file.read_text()
        if any((file.parent / header).exists() for header in INCLUDE.findall(text)):
            alone.append(Unit([file]))  # A copy would not find the header beside it.
            continue
        private = set(DECLARED.findall(ATTRIBUTE.sub("", "\n".join(PRIVATE_PART.findall(text)))))
        private = {name for name in private if not (name.isupper() or name == "static_assert")}
        named = set(re.findall(r"\w+", NOT_A_NAME.sub("", text)))
        unit = next((u for u in units if not (u.private & named or u.named & private)), Unit())
        if not unit.files:
            units.append(unit)
        unit.files.append(file)
        unit.private |= private
        unit.named |= named
    return units + alone


def sources_of(file: Path) -> list[Path]:
    """What the compiler is given may be a batch of CMake's: a file that includes the sources."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name) for name in INCLUDE.findall(file.read_text())]


def capture(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )


def compile_batch(command: list[str], folder: Path) -> bool:
    """Makes one object of a batch of CMake's."""
    output, depends, batch = (command[command.index(flag) + 1] for flag in ("-o", "-MF", "-c"))
    files = sources_of(Path(batch))
    objects: list[Path] = []
    rules: list[str] = []

    def compile_source(source: Path) -> subprocess.CompletedProcess[str]:
        part = folder / f"{len(objects)}.o"
        changed = {output: str(part), batch: str(source)}
        result = capture([changed.get(word, word) for word in command])
        if result.returncode == 0:
            objects.append(part)
            rules.append(Path(depends).read_text().replace(str(source), batch))
        return result

    if not all(unit.run(compile_source) for unit in join(files)):
        return False
    sources = " ".join(str(file).replace(" ", r"\ ") for file in files)
    rules = [f"{output}: {rule.partition(': ')[2]}" for rule in rules]
    Path(depends).write_text(f"{output}: {sources}\n" + "".join(rules))
    return subprocess.call(["ld", "--relocatable", "-o", output, *objects]) == 0


def main(command: list[str]) -> int:
    if "/Unity/unity_" not in command[-1]:
        return subprocess.call(command)
    with tempfile.TemporaryDirectory() as folder:
        return 0 if compile_batch(command, Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
