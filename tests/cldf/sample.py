"""A small valid dataset that uses every component with a rule of its own."""

import json

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
METADATA = "cldf-metadata.json"


def column(name, role=None, **properties):
    return {"name": name, **({"propertyUrl": TERMS + role} if role else {}), **properties}


def table(url, component, *columns, **schema):
    key = column("ID", "id", required=True, datatype={"base": "string", "format": "[a-zA-Z0-9_\\-]+"})
    return {"url": url, "dc:conformsTo": TERMS + component, "tableSchema": {"columns": [key, *columns], **schema}}


def metadata():
    language, parameter = column("Language_ID", "languageReference"), column("Parameter_ID", "parameterReference")
    latitude = column("Latitude", "latitude", datatype={"base": "decimal", "minimum": "-90", "maximum": "90"})
    see_also = {"columnReference": "See", "reference": {"resource": "forms.csv", "columnReference": "ID"}}
    tables = [
        table(
            "forms.csv",
            "FormTable",
            language,
            parameter,
            column("Form", "form", required=True),
            column("Segments", "segments", separator=" "),
            column("Loan", datatype={"base": "boolean", "format": "yes|no"}),
            column("Source", "source", separator=";"),
            column("See", separator=";"),
            primaryKey="ID",
            foreignKeys=[see_also],
        ),
        table(
            "languages.csv",
            "LanguageTable",
            column("Name", "name"),
            column("Glottocode", "glottocode"),
            column("ISO", "iso639P3code"),
            latitude,
            column("Area", "speakerArea"),
        ),
        table("parameters.csv", "ParameterTable", column("Name", "name"), column("Rank", datatype="integer")),
        table(
            "cognates.csv",
            "CognateTable",
            column("Form_ID", "formReference", required=True),
            column("Cognateset_ID", "cognatesetReference", required=True),
            column("Alignment", "alignment", separator=" "),
        ),
        table("codes.csv", "CodeTable", parameter),
        table("values.csv", "ValueTable", language, parameter, column("Code_ID", "codeReference")),
        table(
            "examples.csv",
            "ExampleTable",
            language,
            column("Text", "primaryText", required=True),
            column("Words", "analyzedWord", separator="\t"),
            column("Gloss", "gloss", separator="\t"),
            column("Judgement", "grammaticalityJudgement"),
        ),
        table(
            "media.csv",
            "MediaTable",
            column("Type", "mediaType", required=True),
            column("URL", "downloadUrl", datatype="anyURI"),
            column("Member", "pathInZip"),
        ),
        table("trees.csv", "TreeTable", column("Name", "name"), column("Media_ID", "mediaReference")),
    ]
    about = {"@context": "http://www.w3.org/ns/csvw", "dc:conformsTo": TERMS + "Wordlist", "dc:source": "sources.bib"}
    return json.loads(json.dumps({**about, "tables": tables}))


AREA = {"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {"cldf:languageReference": "deu"}}]}
FILES = {
    METADATA: json.dumps(metadata(), indent=1),
    "forms.csv": "ID,Language_ID,Parameter_ID,Form,Segments,Loan,Source,See\n"
    'f1,deu,hand,"Hand,\ndie",h a n t,no,Kluge2002[12];Onions1966,f2;f3\n'
    "f2,nan,hand,chhiú,tɕʰ i u,,Onions1966,\n"
    "f3,bad,dog,han,h a n,yes,,\n",
    "languages.csv": "ID,Name,Glottocode,ISO,Latitude,Area\n"
    "deu,German,stan1295,deu,48.6,area\nnan,Min Nan,minn1241,nan,24.5,\nbad,Starred German,,,,\n",
    "parameters.csv": "ID,Name,Rank\nhand,hand,1\ndog,dog,2\n",
    "cognates.csv": "ID,Form_ID,Cognateset_ID,Alignment\n1,f1,a,h a n t\n2,f3,a,h a n -\n3,f2,b,\n",
    "codes.csv": "ID,Parameter_ID\nhand-1,hand\ndog-1,dog\n",
    "values.csv": "ID,Language_ID,Parameter_ID,Code_ID\n1,deu,hand,hand-1\n2,nan,dog,dog-1\n",
    "examples.csv": "ID,Language_ID,Text,Words,Gloss,Judgement\n"
    "1,deu,die Hand,die\tHand,the\thand,\n2,bad,Hand die,Hand\tdie,hand\tthe,*\n",
    "media.csv": "ID,Type,URL,Member\nnwk,text/x-nh,trees.nwk,\nnex,text/plain,file:/trees.nex,\n"
    'area,application/geo+json,area.geojson,\nnote,text/plain,"data:text/plain;base64,aGk=",\n',
    "trees.csv": "ID,Name,Media_ID\nfirst,2,nwk\nsecond,best,nex\n",
    "trees.nwk": "(deu,nan);\n((deu:1,bad:2):1,nan:3);\n",
    "trees.nex": "#NEXUS\nBEGIN TREES;\ntree best = (deu:0.5,nan:0.5);\nEND;\n",
    "area.geojson": json.dumps(AREA),
    "sources.bib": "@book{Kluge2002,\n  author = {Kluge, Friedrich},\n  title = {{E}tymologisches Wörterbuch},\n"
    "  year = 2002\n}\n@misc{Onions1966\n}\n",
}


def write_sample(folder):
    folder.mkdir(exist_ok=True)
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())
    return folder
