import pandas as pd
import pytest

import soundlaw

STEMS = [first + vowel for first in "bdgk" for vowel in "aiu"]


@pytest.mark.parametrize("model", ["mgl", "gcm"])
def test_a_planted_ending_is_found(model):
    pairs = [(stem + end, stem + end + suffix) for stem in STEMS for end, suffix in (("t", "en"), ("o", "s"))]
    paradigms, test = pd.DataFrame(pairs, columns=["base", "form"]), pd.DataFrame({"base": ["wʌt", "wʌo"]})
    predictions = soundlaw.run("inflection", paradigms=paradigms, test=test, model=model).tables["predictions"]
    best = predictions.sort_values("score").groupby("base")["form"].last()
    assert best.to_dict() == {"wʌt": "wʌten", "wʌo": "wʌos"}
