# Calls Praat's Gradual Learning Algorithm. With evaluations, prints each run's output counts, a row per line.
form Learn
    sentence Stem
    word Strategy
    real Initial
    real Noise
    integer Runs
    integer Evaluations
endform
random_initializeWithSeedUnsafelyButPredictably (1)
grammar = Read from file: stem$ + ".OTGrammar"
Set decision strategy: strategy$
pairs = Read from file: stem$ + ".PairDistribution"
for run to runs
    selectObject: grammar
    Reset all rankings: initial
    plusObject: pairs
    Learn: noise, "Symmetric all", 1.0, 100000, 0.1, 4, 0.1, "yes", 1
    if evaluations > 0
        selectObject: grammar
        outputs = To output Distributions: evaluations, noise
        rows = Get number of rows
        for row to rows
            appendInfoLine: object [outputs, row, 1]
        endfor
    endif
endfor
