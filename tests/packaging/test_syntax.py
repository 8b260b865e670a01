"""The syntax files: Vim's in real Vim, and VS Code's by the rules of a TextMate grammar."""

import json
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
KINDS = {
    "keyword": ("Statement", "keyword.control"),
    "operator": ("Operator", "keyword.operator"),
    "constant": ("Constant", "constant.language"),
    "number": ("Number", "constant.numeric"),
    "text": ("String", "string"),
    "comment": ("Comment", "comment"),
    "function": ("Function", "entity.name.function"),
    "primed": ("Type", "entity.name.type"),
    "reserved": ("PreProc", "variable.language"),
}
# Each [[kind|code]] says how that code must be shown.
SAMPLE = r'''
[[keyword|include]] [[text|"a#b.mr"]] [[comment|# it's "one]]
[[keyword|subject]] { [[plain|stdin]] = [[text|f"a ]]{[[plain|d]][ [[text|"k"]] ]}[[text| b"]] }
[[keyword|optional input]] [[plain|rate]] = [[function|any_name]]([[number|1e-9]], [[number|0xFF]])
[[keyword|input]] [[plain|x2]] = [[text|r"\d{2}\""]] + [[text|"a]]\"[[text|b"]] + [[number|.5]]
[[keyword|let]] [[plain|input]] = [[text|"""two " # lines]]
[[text|expect"""]] + [[text|f"]]{{[[text|1"]] + [[plain|after]]
[[keyword|relation]] [[plain|r]] {
    [[primed|x']] = [[plain|x]] + [[primed|y']] + [[plain|rate]]
    [[keyword|assume]] [[keyword|not]]([[plain|x]])
    [[keyword|expect]] [[primed|out']] [[operator|~=]] 1 [[keyword|within]] 4 [[keyword|ulp]]
    [[keyword|expect]] x [[operator|<~]] 1 within [[number|4]][[keyword|ulps]], 1%
    [[keyword|expect]] [[keyword|sometimes]]: x
    [[keyword|expect]] [[keyword|rate]] [[number|95]]%: [[plain|rate]] > 1
    [[keyword|expect]] [[plain|rate]] > 1
}
relation s { [[keyword|expect]] x }
'''


def in_vim(text, folder):
    (folder / "spec.mr").write_text(text)
    links = "[s:group, hlget(s:group)[0]->get('linksto', '')][s:group =~ '^ovid']"
    (folder / "show.vim").write_text(f"""
        set runtimepath^={ROOT}/packaging/vim
        syntax on
        edit spec.mr
        let s:shown = []
        for s:row in range(1, line('$'))
          for s:column in range(1, len(getline(s:row)) + 1)
            let s:group = synIDattr(synID(s:row, s:column, 1), 'name')
            call add(s:shown, s:group == '' ? '' : {links})
          endfor
        endfor
        call writefile(s:shown, 'shown')
        qall!
        """)
    subprocess.run(
        ["vim", "-esN", "-u", "NONE", "-i", "NONE", "-S", "show.vim"], cwd=folder, check=True
    )
    kinds = {group: kind for kind, (group, _) in KINDS.items()}
    return [kinds.get(group, "plain") for group in (folder / "shown").read_text().splitlines()]


def in_vscode(text, _):
    folder = ROOT / "packaging/vscode"
    (declared,) = json.loads((folder / "package.json").read_text())["contributes"]["grammars"]
    grammar = json.loads((folder / declared["path"]).read_text())
    assert grammar["scopeName"] == declared["scopeName"]

    def rules(within):
        for rule in within.get("patterns", []):
            rule = grammar["repository"][rule["include"][1:]] if "include" in rule else rule
            yield from [rule] if "match" in rule or "begin" in rule else rules(rule)

    scopes, stack = [], [(grammar, "(?!)")]
    while len(scopes) < len(text):
        within, end = stack[-1]
        choices = [(within, end)] + [(r, r.get("match", r.get("begin"))) for r in rules(within)]
        tries = [
            (rule, re.compile(start, re.M).match(text, len(scopes))) for rule, start in choices
        ]
        at = next((i for i, (_, match) in enumerate(tries) if match), None)
        rule, match = (within, None) if at is None else tries[at]
        scopes += [rule.get("name", within["name"])] * (len(match[0]) if match else 1)
        if at == 0:
            stack.pop()
        elif match and "begin" in rule:
            stack.append((rule, rule["end"].replace(r"\1", match[match.re.groups])))
    return [
        next((kind for kind, (_, name) in KINDS.items() if scope.startswith(name)), "plain")
        for scope in scopes
    ]


def check(editor, sample, folder):
    text, wanted = "", []
    for before, kind, code in re.findall(r"(?s)(.*?)(?:\[\[(\w+)\|(.*?)\]\]|\Z)", sample):
        text += before
        wanted += [(len(text), code, kind)] if kind else []
        text += code
    shown = editor(text, folder)
    found = [(at, code, "+".join(set(shown[at : at + len(code)]))) for at, code, _ in wanted]
    assert found == wanted


@pytest.mark.parametrize("editor", [in_vim, in_vscode])
def test_each_part_of_a_spec_is_shown_as_what_it_is(editor, tmp_path):
    check(editor, SAMPLE, tmp_path)


def words_of(macro):
    sources = "".join(path.read_text() for path in ROOT.glob("src/lang/**/*.[ch]"))
    definition = re.search(rf"#define {macro}\b((?:.*\\\n)*.*)", sources)[1]
    return re.findall(r"\w+", definition)


@pytest.mark.parametrize("editor", [in_vim, in_vscode])
def test_the_parsers_own_words_are_known(editor, tmp_path):
    lines = [f"x [[{'constant' if w.istitle() else 'keyword'}|{w}]]" for w in words_of("KEYWORDS")]
    lines += [f"[[keyword|{word}]] input" for word in words_of("TOP_WORDS")]
    lines += [f"x + [[reserved|{word}]]" for word in words_of("OVID_RESERVED_NAMES")]
    check(editor, "\n".join(lines) + "\n", tmp_path)
