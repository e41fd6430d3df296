"""Fails unless two results folders have the same tables, as any program that lists their files sees them."""
import json
import sys
from pathlib import Path

import pandas as pd

want, got = map(Path, sys.argv[1:])
for name in json.loads((want / "manifest.json").read_text())["tables"]:
    a, b = (pd.read_parquet(d / name).sort_values("run", kind="stable", ignore_index=True) for d in (want, got))
    assert len(a) > 0, name
    pd.testing.assert_frame_equal(a, b, check_exact=True)
