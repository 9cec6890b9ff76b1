"""What the bundler refuses. tests/browser/test_modules.py runs what it accepts."""

import pytest

from widgets.bundling import bundle


def bundled(folder, **sources):
    for name, source in sources.items():
        (folder / f"{name}.js").write_text(source, "utf-8")
    return bundle(folder / "main.js")


@pytest.mark.parametrize(
    "line",
    [
        'import * as all from "./other.js";',
        'import other from "./other.js";',
        'import { a as b } from "./other.js";',
        'import { a } from "../other.js";',
        'import { a } from "./inner/other.js";',
        'import { a } from "other.js";',
        "import {",
        "export let changing = 1;",
        "export const { a, b } = pair;",
        "export { a };",
        "export default 1;",
    ],
)
def test_a_form_that_is_not_understood_is_refused_with_its_place(tmp_path, line):
    with pytest.raises(ValueError, match=r"part\.js, line 2: write `import"):
        bundled(
            tmp_path, main='import { a } from "./part.js";', part=f"export const a = 1;\n{line}"
        )


def test_a_name_that_is_not_exported_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"main\.js imports b, which part\.js does not export"):
        bundled(
            tmp_path,
            main='import { a, b } from "./part.js";',
            part="export const a = 1;\nconst b = 2;",
        )


def test_a_circle_of_imports_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"main\.js -> a\.js -> b\.js -> a\.js"):
        bundled(
            tmp_path,
            main='import { a } from "./a.js";',
            a='import { b } from "./b.js";\nexport const a = 1;',
            b='import { a } from "./a.js";\nexport const b = 1;',
        )


def test_windows_line_endings_give_the_same_bundle(tmp_path):
    expected = bundled(tmp_path, main='import { φ } from "./a.js";\n', a="export const φ = 1;\n")
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode())
    assert bundle(tmp_path / "main.js") == expected
