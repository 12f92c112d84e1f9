# Rscript ancestral.R dwst|mk TREE WORDS [RATE]
# WORDS has the columns language, concept and state. Prints the CPU seconds of the reconstruction alone,
# and then each concept's cost or log-likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
tree <- ape::read.tree(arguments[2])
words <- read.csv(arguments[3], colClasses = "character", na.strings = character())
concepts <- split(words, factor(words$concept, unique(words$concept)))

dwst <- function(own) {
  states <- unique(own$state)
  costs <- adist(states, costs = list(insertions = 1, deletions = 2, substitutions = 2))
  tips <- match(own$state[match(tree$tip.label, own$language)], states)
  function() castor::asr_max_parsimony(tree, tips, length(states), transition_costs = costs)$total_cost
}

mk <- function(own) {
  states <- unique(own$state)
  has <- unclass(table(factor(own$language, tree$tip.label), factor(own$state, states))) > 0
  has[rowSums(has) == 0, ] <- TRUE
  patterns <- apply(has * 1, 1, paste, collapse = "")
  contrast <- has[!duplicated(patterns), , drop = FALSE] * 1
  dimnames(contrast) <- list(unique(patterns), states)
  data <- phangorn::phyDat(as.matrix(patterns), type = "USER", contrast = contrast)
  scaled <- tree
  scaled$edge.length <- tree$edge.length * as.numeric(arguments[4])
  function() {
    fit <- phangorn::pml(scaled, data)
    phangorn::ancestral.pml(fit)
    fit$logLik
  }
}

invisible(loadNamespace(if (arguments[1] == "dwst") "castor" else "phangorn"))
calls <- lapply(concepts, get(arguments[1]))
times <- system.time(values <- vapply(calls, function(call) call(), 0))
cat(sprintf("%.8f", c(times[["user.self"]] + times[["sys.self"]], values)), sep = "\n")
