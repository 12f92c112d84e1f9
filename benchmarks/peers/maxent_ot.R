# Calls an installed maxent.ot. Usage: Rscript maxent_ot.R fit|predict|iterate TABLEAUX [ARGUMENT...]
suppressMessages(library(maxent.ot))
arguments <- commandArgs(TRUE)
input <- if (endsWith(arguments[2], ".csv")) read.csv(arguments[2]) else otsoft_tableaux_to_df(arguments[2])

if (arguments[1] == "fit") {
  cat(optimize_weights(input, mu = 0, sigma = 1)$weights, sep = "\n")
} else if (arguments[1] == "predict") {
  cat(predict_probabilities(input, read.csv(arguments[3])$weight)$predictions$Predicted, sep = "\n")
} else {
  # Prints, for each prior, the first candidate's mean probability after 50 generations of 30 chains.
  priors <- read.csv(arguments[3])
  set.seed(1)
  for (condition in unique(priors$condition)) {
    prior <- priors[priors$condition == condition, ]
    last <- replicate(30, {
      lexicon <- input
      for (generation in 1:50) {
        weights <- optimize_weights(lexicon, mu = prior$mean, sigma = sqrt(prior$variance))$weights
        score <- exp(-as.matrix(lexicon[-(1:3)]) %*% weights)[, 1]
        probability <- score / ave(score, lexicon$input, FUN = sum)
        forgotten <- rbinom(nrow(lexicon), lexicon$count, 0.2)
        for (rows in split(seq_len(nrow(lexicon)), lexicon$input)) {
          drawn <- rmultinom(1, sum(forgotten[rows]), probability[rows])[, 1]
          lexicon$count[rows] <- lexicon$count[rows] - forgotten[rows] + drawn
        }
      }
      probability[1]
    })
    cat(mean(last), "\n")
  }
}
