"""The 27 definitions of cognacy: a sign each for morphology, meaning and stratum."""

import re
from itertools import product

from soundlaw.model.findings import listed

DIMENSIONS = ("morphology", "meaning", "stratum")
DEFINITIONS = ["".join(signs) for signs in product("+-±", repeat=len(DIMENSIONS))]
TERMS = {
    "traditional": "±±+",
    "swadesh": "±++",
    "homology": "±±±",
    "orthology": "+++",
    "xenology": "±±-",
    "oblique": "-±+",
}
_OTHER_TERMS = {
    "etymological": "traditional",
    "lexicostatistical": "swadesh",
    "etymological relation": "homology",
    "direct descent": "orthology",
}


def signs_of(definition: str) -> str:
    """A term, or three signs. A keyboard's ~ and * stand for ±, as does +/-."""
    term = re.sub(r"('s)? cognacy$", "", re.sub("[-_ ]+", " ", definition.strip().casefold()))
    signs = re.sub(r"\+/-|[~*]", "±", re.sub(r"[\s,()]", "", definition).replace("−", "-"))
    signs = TERMS.get(_OTHER_TERMS.get(term, term), signs)
    if signs not in DEFINITIONS:
        raise ValueError(f"give three signs out of + - ± (such as ±++, or ~++), or one of: {listed(TERMS)}")
    return signs


def meets(shade: str, definition: str) -> bool | None:
    """None where it turns on a dimension that the data leave unknown."""
    required = [(own, wanted) for own, wanted in zip(shade, definition, strict=True) if wanted != "±"]
    if any(own not in (wanted, "?") for own, wanted in required):
        return False
    return None if any(own == "?" for own, _ in required) else True
