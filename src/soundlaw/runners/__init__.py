"""The modules of the repository's `runners` folder."""

from soundlaw.catalogue.workspace import INSTALLED

__path__ = [str(INSTALLED / "runners")]
