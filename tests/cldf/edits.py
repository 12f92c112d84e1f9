"""Edits to a CLDF folder. `row` counts data rows from 1."""

import csv
import io
import unicodedata


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def text_of(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def apply(folder, edit):
    path = folder / edit["file"]
    if edit["op"] == "multi":
        for step in edit["steps"]:
            apply(folder, step)
    elif edit["op"] == "delete_file":
        path.unlink()
    else:
        path.write_bytes(edited(path.read_bytes().decode(), edit).encode(edit.get("encoding", "utf-8"), "replace"))


def edited(text, edit):
    match edit["op"]:
        case "replace_first" | "replace_all":
            assert edit["old"] in text
            return text.replace(edit["old"], edit["new"], 1 if edit["op"] == "replace_first" else -1)
        case "add_bom":
            return "\ufeff" + text
        case "crlf":
            return text.replace("\n", "\r\n")
        case "normalize":
            return unicodedata.normalize(edit["form"], text)
        case "empty_file":
            return ""
        case "encode":
            return edited(text, {"op": "set_cell", **edit["after_setting"]}) if "after_setting" in edit else text
    rows = rows_of(text)
    match edit["op"]:
        case "set_cell":
            rows[edit["row"]][rows[0].index(edit["column"])] = edit["value"]
        case "repeat_row":
            rows.append(rows[edit["row"]])
        case "delete_row":
            del rows[edit["row"]]
        case "truncate_row":
            del rows[edit["row"]][edit["keep"] :]
        case "extend_row":
            rows[edit["row"]].append(edit["value"])
        case "insert_line":
            cut = len(rows) if edit["after_row"] < 0 else edit["after_row"] + 1
            return text_of(rows[:cut]) + edit["text"] + "\n" + text_of(rows[cut:])
    return text_of(rows, edit.get("delimiter", ","))
