"""Changes that leave JSON and Python well formed. Changes to their bytes would seldom get past the parser."""

import ast
import copy
import json

TEXTS = ["", " ", "\0", "\ud800", "é" * 300, "..", "../x", "/", "**", "[", "{", "%", "a\nb", ".", "a.py/b", "ERROR"]
VALUES = [None, True, 0, -1, 1, 0.5, 1e-320, 1e9, 1e308, 2**31, 2**64, 10**400, [], {}, [[]], [None], {"": {}}, *TEXTS]


def _slots(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from _slots(value[key])


def changed_json(data, chance):
    root = [json.loads(data)]
    slots = list(_slots(root))
    holder, key = chance.choice(slots)
    if chance.random() < 0.5:  # most values lie deep, and those near the top matter as much
        holder, key = root, 0
        while isinstance(holder[key], list | dict) and holder[key] and chance.random() < 0.85:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    other, other_key = chance.choice(slots)
    way = chance.randrange(6)
    if way == 0 and holder is not root:
        del holder[key]
    elif way == 1 and isinstance(holder[key], str):
        at = chance.randint(0, len(holder[key]))
        holder[key] = holder[key][:at] + chance.choice(TEXTS) + holder[key][at:]
    else:
        holder[key] = copy.deepcopy(other[other_key]) if way == 2 else chance.choice(VALUES)
    return json.dumps(root[0]).encode()


def changed_python(data, chance):
    nodes = list(ast.walk(tree := ast.parse(data)))
    kind = chance.choice([ast.expr, ast.expr, ast.stmt, ast.Constant])
    old, new = chance.choices([node for node in nodes if isinstance(node, kind)], k=2)
    new = copy.deepcopy(new)
    if kind is ast.Constant:
        text = chance.choice(TEXTS)
        new.value = chance.choice([text, f"{new.value}{text}", f"{text}{new.value}", chance.choice(VALUES)])
    old.__class__, old.__dict__ = type(new), new.__dict__
    return ast.unparse(tree).encode()


KEPT_WHOLE = dict.fromkeys(["replay", "settings", "notebook"], changed_json) | {
    "source": changed_python,
    "bot_reply": lambda data, chance: data[:5] + changed_json(data[5:], chance),
}
