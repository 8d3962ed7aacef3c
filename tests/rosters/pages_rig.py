"""Small gang pages and rosters of our own, in the shape that each tool gives them."""

import io
import json
import zipfile
from html import escape
from xml.etree import ElementTree

STATS = {"M": '5"', "WS": "3+", "BS": "4+", "S": "3", "T": "4", "W": "2", "I": "4+", "A": "2", "Ld": "6+", "Wil": "7+"}
HOOK = ("Rust hook", "-", "E", "-", "+1", "S+2", "-1", "2", "-", "Melee, Parry")
PISTOL = ("Stub gun", '6"', '12"', "+2", "-", "3", "-", "1", "4+", "Plentiful, Sidearm")
RIFLE = ("Scrap rifle", '9"', '24"', "+1", "-", "4", "-", "1", "4+", "Knockback")


def row(cells, tag="td"):
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def page(*cards):
    return f"<!DOCTYPE html><html><head><title>A gang</title></head><body>{''.join(cards)}</body></html>"


def gyrinx(name, *weapons, badge="", stats=None, extra_rows="", **lists):
    stats = STATS | (stats or {})
    entries = "".join(f'<tr><th scope="row">{label}</th><td>{escape(text)}</td></tr>' for label, text in lists.items())
    arms = "".join(
        f'<tbody>{row(each[:-1])}<tr><td colspan="9">{each[-1]}</td></tr>{extra_rows}</tbody>' for each in weapons
    )
    headers = row(["Weapons", "S", "L", "S", "L", "Str", "Ap", "D", "Am"], "th")
    return (
        f'<div class="card"><h3 class="h5">{escape(name)}</h3><span>{badge}</span><div>Gunner (Ganger)</div>'
        f"<div>120¢</div><table>{row(stats, 'th')}{row(stats.values())}{entries}</table>"
        f"<table><thead>{headers}</thead>{arms}</table></div>"
    )


def munda(name, *weapons, stats=None, headers=("S", "L", "S", "L", "Str", "AP", "D", "Am", "Traits"), **lists):
    stats = STATS | (stats or {})
    entries = "".join(f"<div>{label}</div><div>{escape(text)}</div>" for label, text in lists.items())
    return (
        f'<div class="fighter-card-bg"><div class="fancy-print-keep-color-heading">{escape(name)}</div>'
        f"<div><span>120</span><span>Credits</span></div><table>{row(stats, 'th')}{row(stats.values())}</table>"
        f"<table><thead>{row(headers, 'th')}</thead><tbody>{''.join(map(row, weapons))}</tbody></table>"
        f'<div class="grid">{entries}</div></div>'
    )


def profile(name, kind, cells):
    return {"name": name, "typeName": kind, "characteristics": [{"name": k, "$text": v} for k, v in cells.items()]}


def selection(name, *inside, kind="upgrade", profiles=(), credits=0, **more):
    costs = [{"name": " Credits", "value": float(credits)}]
    found = {"name": name, "type": kind, "number": 1, "profiles": list(profiles), "costs": costs}
    return found | {"selections": list(inside)} | more


def weapon(cells, **more):
    headers = ("Rng S", "Rng L", "Acc S", "Acc L", "Str", "AP", "D", "Ammo", "Traits")
    return selection(
        cells[0], profiles=[profile(cells[0], "Weapon", dict(zip(headers, cells[1:], strict=True)))], **more
    )


def ganger(name, *inside, **more):
    stats = profile("Gunner", "Model", STATS | {"Sv": "-"})
    return selection("Gunner", *inside, kind="model", profiles=[stats], credits=45, customName=name, **more)


def as_json(*selections):
    return json.dumps({"roster": {"name": "A roster", "forces": [{"selections": list(selections)}]}})


def as_xml(*selections):
    def element(tag, node):
        made = ElementTree.Element(
            tag, {k: str(v) for k, v in node.items() if not isinstance(v, list) and k != "$text"}
        )
        made.text = node.get("$text")
        for name, entries in node.items():
            if isinstance(entries, list):
                ElementTree.SubElement(made, name).extend(element(name[:-1], each) for each in entries)
        return made

    tree = json.loads(as_json(*selections))["roster"] | {"xmlns": "http://www.battlescribe.net/schema/rosterSchema"}
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(element("roster", tree), "unicode")


def zipped(text, name="gang.ros"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return data.getvalue()
