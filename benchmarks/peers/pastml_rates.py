"""`python pastml_rates.py TREE WORDS`: PastML's CPU seconds for fitted equal rates, then each log-likelihood."""

import csv
import sys
import time
from collections import defaultdict

import numpy as np
from pastml.acr import acr
from pastml.tree import name_tree, read_tree

tree = read_tree(sys.argv[1])
name_tree(tree)
words = defaultdict(lambda: defaultdict(set))
with open(sys.argv[2], encoding="utf-8") as file:
    for row in csv.DictReader(file):
        words[row["concept"]][row["language"]].add(row["state"])
states = {concept: np.array(sorted(set().union(*own.values()))) for concept, own in words.items()}
for tip in tree:
    for concept, own in words.items():
        tip.add_feature(concept, own[tip.name])
start = time.process_time()
fits = [acr([tree], columns=[c], column2states=states, model="JC", threads=1)[0] for c in words]
print(time.process_time() - start, *(fit["log_likelihood"] for fit in fits), sep="\n")
