"""Run pybor's dual Markov model fold by fold: python pybor_markov.py WORDS.json PYBOR_SOURCE. It needs NLTK 3.5."""

import json
import sys
import time
import zlib

sys.path.insert(0, sys.argv[2])
from pybor.markov import DualMarkov

with open(sys.argv[1], encoding="utf-8") as file:
    languages = json.load(file)
start, predicted = time.process_time(), {}
for words in languages.values():
    rows = [(zlib.crc32(form.encode()) % 10, [key, list(form), loan]) for key, form, loan in words]
    for fold in range(10):
        model = DualMarkov([row for own, row in rows if own != fold])
        predicted |= {key: loan for key, _, loan in model.predict_data([row for own, row in rows if own == fold])}
print(json.dumps([time.process_time() - start, predicted]))
