# Prints the rows, columns, nulls and sum of runs of each table.
args <- commandArgs(trailingOnly = TRUE)
for (name in args[-1]) {
  rows <- as.data.frame(arrow::open_dataset(file.path(args[1], name)))
  nulls <- sum(vapply(rows, function(column) sum(is.na(column)), 0))
  cat(sprintf("%s %d %d %.0f %.0f\n", name, nrow(rows), ncol(rows), nulls, sum(as.numeric(rows$run))))
}
