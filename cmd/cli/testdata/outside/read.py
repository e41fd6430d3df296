"""Prints the rows, columns, nulls and sum of runs of each table, on which three readers must agree."""
import sys

import duckdb
import pandas as pd
import polars as pl

folder = sys.argv[1]
for name in sys.argv[2:]:
    by_pandas = pd.read_parquet(f"{folder}/{name}")
    by_polars = pl.read_parquet(f"{folder}/{name}")
    by_duckdb = duckdb.sql(f"from '{folder}/{name}/*.parquet'").pl()
    assert by_polars.equals(by_duckdb), name
    assert by_polars.to_pandas().equals(by_pandas), name
    print(name, *by_polars.shape, sum(by_polars.null_count().row(0)), by_polars["run"].sum())
