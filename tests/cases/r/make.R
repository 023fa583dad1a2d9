# Writes the R files of this folder. The values are made up.
counts <- matrix(1:24, 4, byrow = TRUE, dimnames = list(c("TP53", "EGFR", "MYC", "KRAS"), paste0("S", 1:6)))
counts[2, 3] <- NA
samples <- data.frame(
  group = factor(rep(c("tumour", "normal"), 3), c("tumour", "normal")),
  seen = as.Date("2020-01-01") + c(0:4, NA),
  row.names = colnames(counts)
)
table <- data.frame(sample = colnames(counts), class = samples$group, seen = samples$seen, t(counts) / 2)
rownames(table) <- NULL
saveRDS(counts, "matrix.rds", compress = "xz")
saveRDS(table, "frame.rds", compress = FALSE)
saveRDS(structure(list(counts = counts, samples = samples), class = "DGEList"), "list.rds")
sabotage <- function() file.create("ran")
save(counts, samples, sabotage, file = "workspace.RData", compress = "bzip2")
saveRDS(sabotage, "function.rds")
saveRDS(data.frame(a = 1:3, a = 4:6, check.names = FALSE), "repeated.rds")
set.seed(1)
stages <- c("seedling", "flower", "fruit")
plants <- data.frame(A = round(rnorm(9), 2), B = round(rnorm(9), 2), row.names = paste0("S", 1:9))
plants$growth <- factor(rep(stages, 3), levels = stages, ordered = TRUE)
saveRDS(plants, "ordered_factor.rds")
