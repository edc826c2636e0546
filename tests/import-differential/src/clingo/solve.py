"""Prints one line of err/3 atoms for each NUL-terminated program in the file sys.argv[1]."""

import sys
from pathlib import Path

import clingo


def solve_program(program: str) -> list[str]:
    messages: list[str] = []
    control = clingo.Control(["--models=2", "--warn=none"], logger=lambda _, text: messages.append(text))
    try:
        control.add("base", [], program)
        control.ground([("base", [])])
    except RuntimeError:
        return ["error", " ".join(" ".join(messages).split())]
    with control.solve(yield_=True) as handle:
        models = [model.symbols(atoms=True) for model in handle]
    if len(models) != 1:
        return ["error", f"{len(models)} answer sets"]
    return ["ok", *(str(atom) for atom in models[0] if atom.match("err", 3))]


for text in Path(sys.argv[1]).read_text(encoding="utf-8").split("\0")[:-1]:
    print("\t".join(solve_program(text)))
