"""Settings for runners that read a wordlist's cognate coding."""

from collections.abc import Iterator
from typing import Annotated

from soundlaw.contract.settings import Input, Kind, RunnerSettings
from soundlaw.methods.phylogeny.states import Coding, code_words
from soundlaw.model.characters import Split
from soundlaw.model.findings import Finding, Rule, nearest

STATE_COLUMN = Rule("wordlist.state-column", "error", "The column named for the states is not in the wordlist.")

SPELLING_NOTE = (
    "The wordlist has no cognate sets, so two words count as the same only if they are written alike. "
    "If a column holds the coding, name it with --state-column."
)


class CodedWords(RunnerSettings):
    words: Annotated[Input, Kind("wordlist")]
    """The wordlist."""
    state_column: str | None = None
    """The column that codes each word. By default its partial cognates, else its cognate sets, else its forms."""
    split: Split | None = None
    """How that column parts into morphemes. By default Chinese by characters, and partial cognates by spaces."""

    def check_words(self) -> Iterator[Finding]:
        wordlist = self.words.value
        if self.state_column and wordlist.column(self.state_column) is None:
            remedy = nearest(self.state_column, wordlist.column_names)
            yield STATE_COLUMN.at(self.words.file, f"There is no column {self.state_column!r}.", remedy=remedy)

    def coding(self) -> Coding:
        return code_words(self.words.value, self.state_column, self.split)
