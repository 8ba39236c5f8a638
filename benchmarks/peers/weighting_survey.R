# The weighting benchmark's job in R's survey, a state at a time, which is its quicker way.
suppressMessages(library(survey))
folder <- commandArgs(TRUE)[1]
people <- read.csv(file.path(folder, "people.csv"), stringsAsFactors = TRUE)
census <- read.csv(file.path(folder, "census.csv"))
variables <- unique(census$variable)

rake_state <- function(rows) {
  targets <- lapply(variables, function(name) {
    part <- census[census$state == rows$state[1] & census$variable == name, ]
    setNames(data.frame(part$category, part$share * sum(rows$weight)), c(name, "Freq"))
  })
  design <- as.svrepdesign(svydesign(~psu, weights = ~weight, data = rows), type = "subbootstrap", replicates = 200)
  raked <- rake(design, lapply(variables, reformulate), targets, control = list(maxit = 100, epsilon = 1e-4))
  cbind(weights(raked, "sampling"), weights(raked, "analysis"))
}

took <- system.time({
  states <- split(people, people$state)
  raked <- do.call(rbind, lapply(states, rake_state))
  design <- svrepdesign(
    data = do.call(rbind, states), weights = raked[, 1], repweights = raked[, -1], type = "bootstrap",
    mse = TRUE, degf = 199
  )
  found <- svymean(~vote, design)
})
cat(sprintf(
  '{"R survey %s": {"seconds": %f, "cpu": %f, "share": %f, "error": %f}}',
  packageVersion("survey"), took[["elapsed"]], took[["user.self"]] + took[["sys.self"]], coef(found)[1], SE(found)[1]
))
