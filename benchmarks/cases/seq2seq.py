"""Networks. The author's program needs TensorFlow 1.13, which no supported Python has, so its time is stated."""

from benchmarks.case import Case, Peer

LANGUAGES = [f"prickett2017:{name}" for name in ("bleeding", "feeding", "counterbleeding", "counterfeeding")]
KERAS_SECONDS = 6.4

CASES = [
    Case(
        "seq2seq: one network",
        "small",
        "seq2seq",
        lambda folder: {"language": LANGUAGES[:1], "runs": 1},
        Peer("Opacity-Net", stated=KERAS_SECONDS),
    ),
    Case(
        "seq2seq: 80 networks",
        "usual",
        "seq2seq",
        lambda folder: {"language": LANGUAGES, "runs": 20},
        Peer("Opacity-Net", stated=80 * KERAS_SECONDS, goal=15),
    ),
    Case("seq2seq: 800 networks", "tenfold", "seq2seq", lambda folder: {"language": LANGUAGES, "runs": 200}),
]
