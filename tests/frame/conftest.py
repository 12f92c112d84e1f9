import pytest

TABLEAUX = "input,candidate,count,*Coda,Max\ntat,tat,30,1,0\ntat,ta,70,0,1\n"


@pytest.fixture
def study(write):
    """A workspace with the dataset `codas`. study(**keys) writes the experiment `codas-fit` with those keys."""
    write("datasets/codas/tableaux.csv", TABLEAUX)
    resources = {"tableaux": {"kind": "tableaux", "path": "tableaux.csv"}}
    manifest = {"format": 1, "title": "Codas", "version": "1.0.0", "licence": "CC0-1.0", "citation": "A test"}
    write("datasets/codas/dataset.json", manifest | {"resources": resources})

    def write_spec(name="codas-fit", **keys):
        settings = {"tableaux": "codas:tableaux", "prior_sd": 1}
        spec = {"format": 1, "title": "Codas", "runner": "maxent", "settings": settings} | keys
        return write(f"experiments/{name}/experiment.json", spec).parent

    return write_spec
