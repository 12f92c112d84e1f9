"""Any CLDF dataset: its metadata file, its folder, or a lone `forms.csv`, `values.csv` or `examples.csv`.

It loads as its tables, by file name, with every cell as text. `soundlaw validate` checks it against all the rules
for CLDF.
"""

from collections.abc import Mapping

from soundlaw.formats.cldf.locate import SEVERAL, required_datasets
from soundlaw.formats.source import Source
from soundlaw.model.findings import listed
from soundlaw.model.wordlist import TextColumns

EXAMPLE = ("forms.csv", "ID,Language_ID,Parameter_ID,Form,Segments\n1,deu,hand,Hand,h a n t\n2,eng,hand,hand,h æ n d\n")


def read(source: Source) -> Mapping[str, TextColumns]:
    from soundlaw.formats.cldf.lazy import LazyTables
    from soundlaw.formats.cldf.metadata import read_metadata

    dataset, *others = required_datasets(source)
    if others:
        names = listed(file.path.name for file in (dataset, *others))
        raise source.fail(SEVERAL, f"There are several datasets: {names}.", remedy="Name one of them.")
    metadata = read_metadata(dataset)
    return LazyTables(dataset, [table.url for table in metadata.tables if metadata.files.open(table.url)])
