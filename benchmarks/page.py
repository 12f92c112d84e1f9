"""The stored timings as a Markdown table."""

import json
from pathlib import Path
from typing import Any

TIMINGS = Path(__file__).parent / "timings"
HEADER = ("Runner", "Work", "Size", "Command, s", "API, s", "Computation, s", "MB", "Peer", "Peer, s", "Ratio", "Goal")


def line(row: dict[str, Any]) -> str:
    cells = [row["target"], row["name"], row["size"], row["command"], row["api"], row["computation"], row["megabytes"]]
    if seconds := row.get("peer_seconds"):
        ours = row["command"] if row["against"] == "command" else row["computation"] or row["api"]
        ratio = seconds / ours
        goal = row["goal"] and f"{row['goal']:g}{'' if ratio >= row['goal'] else ' (missed)'}"
        peer = f"{row['peer']} ({row['against']}, {'same run' if row['same_run'] else 'stated'})"
        cells += [peer, seconds, f"{ratio:.{int(ratio < 20)}f}", goal]
    texts = ["" if cell is None else f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in cells]
    return f"| {' | '.join(texts + [''] * (len(HEADER) - len(texts)))} |"


def table() -> str:
    rows = [row for path in sorted(TIMINGS.glob("*.json")) for row in json.loads(path.read_bytes())]
    return "\n".join([f"| {' | '.join(HEADER)} |", "|" + " --- |" * len(HEADER), *map(line, rows)]) + "\n"
