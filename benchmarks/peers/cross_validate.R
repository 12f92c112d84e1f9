# Calls an installed maxent.ot. Prints the CPU seconds of cross_validate, then each sigma's held-out log-likelihood.
# Usage: Rscript cross_validate.R TABLEAUX SIGMA...
suppressMessages(library(maxent.ot))
arguments <- commandArgs(TRUE)
input <- read.csv(arguments[1])
sigmas <- as.numeric(arguments[-1])
set.seed(1)
used <- system.time(result <- suppressMessages(cross_validate(input, 5, 0 * sigmas, sigmas)))
cat(used[["user.self"]] + used[["sys.self"]], result$mean_ll_test, sep = "\n")
