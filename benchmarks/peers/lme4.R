# Rscript lme4.R TRIALS FORMULA: prints the CPU seconds of the fit alone, then its log-likelihood.
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
trials <- read.csv(arguments[1], stringsAsFactors = TRUE)
used <- system.time(
  model <- glmer(as.formula(arguments[2]), trials, binomial, control = glmerControl(optimizer = "bobyqa"))
)
cat(used[["user.self"]] + used[["sys.self"]], format(as.numeric(logLik(model)), digits = 12), "\n")
