package results_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/part"
)

var schema = table.Schema{
	{Name: "run", Kind: table.Int},
	{Name: "zebra", Kind: table.Int, Nullable: true},
	{Name: "mean", Kind: table.Float, Nullable: true},
	{Name: "名前", Kind: table.Text, Nullable: true},
	{Name: "alive", Kind: table.Bool},
}

// sample returns n rows for each run, with nulls in every nullable column.
func sample(n int, runs ...int64) *table.Rows {
	rows := table.New(schema)
	for _, run := range runs {
		for i := range n {
			if i%7 == 3 {
				rows.Int(run).Int(table.NullInt).Float(math.NaN()).Text("").Bool(false)
			} else {
				rows.Int(run).Int(int64(i-5) << 33).Float(float64(i) / 3).Text(fmt.Sprint("g", i%50)).Bool(i%2 == 0)
			}
		}
	}
	return rows
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFolder(t testing.TB) string {
	dir := t.TempDir()
	var text bytes.Buffer
	must(t, (&results.Manifest{Format: results.Format, Runs: 10, Tables: []string{"runs", "series"}}).Write(&text))
	must(t, os.WriteFile(filepath.Join(dir, results.ManifestFile), text.Bytes(), 0o666))
	return dir
}

func writePart(t testing.TB, dir, name, stem string, rows *table.Rows) {
	var data bytes.Buffer
	w := part.NewWriter(&data, schema)
	must(t, w.Write(rows))
	must(t, w.Close())
	must(t, os.MkdirAll(filepath.Join(dir, name), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, name, stem+".parquet"), data.Bytes(), 0o666))
}

func read(t *testing.T, dir string, columns ...string) *table.Rows {
	f, err := results.Open(dir)
	must(t, err)
	rows, err := f.Read("series", columns...)
	must(t, err)
	return rows
}

func TestRowsRoundTripAtAnyLength(t *testing.T) {
	for _, n := range []int{0, 1, 513, 150_000} {
		dir, want := newFolder(t), sample(n, 0)
		writePart(t, dir, "series", "a", want)
		writePart(t, dir, "runs", "a", sample(1, 0))
		if got := read(t, dir); fmt.Sprint(got.Columns) != fmt.Sprint(want.Columns) {
			t.Errorf("%d rows came back changed", n)
		}
	}
}

func TestRepetitiveColumnsRoundTripInPieces(t *testing.T) {
	dir, want := newFolder(t), table.New(schema)
	var data bytes.Buffer
	w := part.NewWriter(&data, schema)
	for range 900 {
		part.Append(want, sample(101, 0))
		must(t, w.Write(sample(101, 0)))
	}
	must(t, w.Close())
	writePart(t, dir, "runs", "a", sample(1, 0))
	must(t, os.Mkdir(filepath.Join(dir, "series"), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, "series", "a.parquet"), data.Bytes(), 0o666))
	if got := read(t, dir); fmt.Sprint(got.Columns) != fmt.Sprint(want.Columns) {
		t.Error("the rows came back changed")
	}
}

func TestOnlyCommittedRunsAreReadAndEachOnce(t *testing.T) {
	dir := newFolder(t)
	for stem, runs := range map[string][]int64{"a": {0, 1}, "b": {1, 2}} {
		writePart(t, dir, "series", stem, sample(2, runs...))
		writePart(t, dir, "runs", stem, sample(1, runs...))
	}
	writePart(t, dir, "series", "uncommitted", sample(2, 3))
	got := read(t, dir, "mean", "run")
	if want := []int64{0, 0, 1, 1, 2, 2}; !slices.Equal(got.Columns[1].Ints, want) || got.Columns[0].Len() != 6 {
		t.Errorf("read %v, want runs %v", got.Columns, want)
	}
}

func TestOnlyReadsTheChosenRunsAcrossPagesAndRowGroups(t *testing.T) {
	const n = 23_456
	dir, stored := newFolder(t), []int64{5, 0, 3, 1, 8, 2, 7}
	writePart(t, dir, "series", "a", sample(n, stored...))
	writePart(t, dir, "runs", "a", sample(1, stored...))
	f, err := results.Open(dir)
	must(t, err)
	for _, runs := range [][]int{{5}, {3}, {7}, {0, 3, 2}, {1, 7}, {4}, {}} {
		got, err := f.Only(runs...).Read("series")
		must(t, err)
		want := sample(n, slices.DeleteFunc(slices.Clone(stored), func(run int64) bool { return !slices.Contains(runs, int(run)) })...)
		if fmt.Sprint(got.Columns) != fmt.Sprint(want.Columns) {
			t.Errorf("runs %v gave %d rows, want the %d written", runs, got.Len(), want.Len())
		}
	}
}

func TestWriterRefusesRaggedRows(t *testing.T) {
	if err := part.NewWriter(io.Discard, schema).Write(sample(1, 0).Int(1)); err == nil {
		t.Error("a row with one value was accepted")
	}
}

func TestDamageIsNamed(t *testing.T) {
	dir := newFolder(t)
	writePart(t, dir, "runs", "a", sample(1, 0))
	must(t, os.Truncate(filepath.Join(dir, "runs", "a.parquet"), 100))
	if _, err := results.Open(dir); err == nil || !strings.Contains(err.Error(), "a.parquet is damaged") {
		t.Errorf("got %v", err)
	}
	must(t, os.WriteFile(filepath.Join(dir, results.ManifestFile), []byte(`{"format": 2}`), 0o666))
	if _, err := results.Open(dir); err == nil || !strings.Contains(err.Error(), "has format 2") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkWriteSmallRun writes 101 rows of nine whole and two other numbers, as wolfsheep's series has.
func BenchmarkWriteSmallRun(b *testing.B) {
	var series table.Schema
	for i := range 11 {
		series = append(series, table.Field{Name: fmt.Sprint("c", i), Kind: table.Kind(i / 9), Nullable: i >= 9})
	}
	rows := table.New(series)
	for i := range 101 {
		for j := range 9 {
			rows.Int(int64(i * i * j % 97))
		}
		rows.Float(float64(i % 13)).Float(float64(i) / 7)
	}
	w := part.NewWriter(io.Discard, series)
	for b.Loop() {
		if err := w.Write(rows); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkScanMillionRows(b *testing.B) {
	dir := newFolder(b)
	writePart(b, dir, "series", "a", sample(1e6, 0))
	writePart(b, dir, "runs", "a", sample(1, 0))
	f, err := results.Open(dir)
	must(b, err)
	for b.Loop() {
		must(b, f.Scan("series", nil, func(*table.Rows) error { return nil }))
	}
}
