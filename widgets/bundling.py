"""Several JavaScript modules as one, since anywidget loads a single text and nothing beside it.

Each module keeps its own scope, and runs once, after those that it imports. Only the forms in
`FORMS` are understood, each from the start of a line. Any other is refused.
"""

from dataclasses import dataclass, field
from pathlib import Path

FORMS = (
    '`import { a, b } from "./file.js";`, `export function`, `export async function`, '
    "`export class`, `export const` with one name, or `export default` in the entry module"
)
DECLARATIONS = "export function ", "export async function ", "export class ", "export const "


@dataclass
class Module:
    """A source file, with each import turned into a look-up in `$modules`."""

    lines: list[str] = field(default_factory=list)
    imports: list[tuple[str, list[str]]] = field(default_factory=list)
    exports: list[str] = field(default_factory=list)


def bundle(entry: Path) -> str:
    """The module `entry`, preceded by all that it imports from its folder."""
    modules = _in_running_order(entry)
    lines = ["const $modules = {};"]
    for name, module in modules.items():
        exported = f"return {{ {', '.join(module.exports)} }};"
        lines += [f'$modules["{name}"] = (() => {{', *module.lines, exported, "})();"]
    return "\n".join([*lines, f'export default $modules["{entry.name}"].$default;', ""])


def _in_running_order(entry: Path) -> dict[str, Module]:
    modules: dict[str, Module] = {}

    def add(name: str, importers: list[str]) -> None:
        if name in importers:
            raise ValueError(f"Imports run in a circle: {' -> '.join([*importers, name])}.")
        module = _read(entry.with_name(name), is_entry=not importers)
        for source, names in module.imports:
            if source not in modules:
                add(source, [*importers, name])
            if absent := [wanted for wanted in names if wanted not in modules[source].exports]:
                raise ValueError(f"{name} imports {absent[0]}, which {source} does not export.")
        modules[name] = module

    add(entry.name, [])
    return modules


def _read(path: Path, is_entry: bool) -> Module:
    module = Module()
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        if found := _imported(line):
            source, names = found
            module.imports.append(found)
            line = f'const {{ {", ".join(names)} }} = $modules["{source}"];'
        elif not is_entry and (name := _exported(line)):
            module.exports.append(name)
            line = line.removeprefix("export ")
        elif is_entry and line.startswith("export default "):
            line = "const $default = " + line.removeprefix("export default ")
            module.exports.append("$default")
        elif line.startswith(("import ", "export ")):
            raise ValueError(f"{path.name}, line {number}: write {FORMS}.")
        module.lines.append(line)
    return module


def _imported(line: str) -> tuple[str, list[str]] | None:
    """The file and the names in `import { a, b } from "./file.js";`."""
    if not (line.startswith("import { ") and line.endswith('.js";')):
        return None
    listed, _, source = line.removeprefix("import { ").removesuffix('";').partition(' } from "./')
    names = listed.split(", ")
    understood = source and "/" not in source and all(map(str.isidentifier, names))
    return (source, names) if understood else None


def _exported(line: str) -> str | None:
    """The name that an exported declaration gives."""
    for start in filter(line.startswith, DECLARATIONS):
        name = line.removeprefix(start).replace("(", " ").partition(" ")[0]
        return name if name.isidentifier() else None
    return None
