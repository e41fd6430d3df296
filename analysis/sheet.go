package analysis

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/internal/chart"
)

func fields(kind table.Kind, names []string) table.Schema {
	return each(names, func(name string) table.Field {
		return table.Field{Name: name, Kind: kind, Nullable: kind != table.Bool}
	})
}

func ints(names ...string) table.Schema   { return fields(table.Int, names) }
func floats(names ...string) table.Schema { return fields(table.Float, names) }
func texts(names ...string) table.Schema  { return fields(table.Text, names) }
func bools(names ...string) table.Schema  { return fields(table.Bool, names) }

// newSheet returns no rows of the given fields. A model may name a parameter n
// or mean, so a name that is already taken gains an underscore.
func newSheet(parts ...table.Schema) *table.Rows {
	schema := slices.Concat(parts...)
	for i := range schema {
		for schema[:i].Index(schema[i].Name) >= 0 {
			schema[i].Name += "_"
		}
	}
	return table.New(schema)
}

// cellText spells a cell exactly. Null is empty.
func cellText(c *table.Column, i int) string {
	switch c.Kind {
	case table.Text:
		return c.Texts[i]
	case table.Bool:
		return strconv.FormatBool(c.Bools[i])
	case table.Int:
		if c.Ints[i] == table.NullInt {
			return ""
		}
		return strconv.FormatInt(c.Ints[i], 10)
	}
	switch v := c.Floats[i]; {
	case math.IsNaN(v):
		return ""
	case math.IsInf(v, 1):
		return "inf"
	case math.IsInf(v, -1):
		return "-inf"
	case v == 0 || 1e-5 <= math.Abs(v) && math.Abs(v) < 1e16:
		return strconv.FormatFloat(v, 'f', -1, 64)
	default:
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
}

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string {
	if rest := strings.TrimLeft(text, " "); rest != "" && strings.ContainsRune("=+-@\t\r\n", rune(rest[0])) {
		return "'" + text
	}
	return text
}

// csvCells appends row i of columns to record.
func csvCells(record []string, columns []table.Column, i int) []string {
	for c := range columns {
		text := cellText(&columns[c], i)
		if columns[c].Kind == table.Text {
			text = inert(text)
		}
		record = append(record, text)
	}
	return record
}

func csvHeader(rows *table.Rows) []string {
	return each(rows.Columns, func(c table.Column) string { return inert(c.Name) })
}

// WriteCSV writes rows under a header. Numbers keep every digit, null is empty,
// and text that a spreadsheet would take for a formula gains a leading apostrophe.
func WriteCSV(w io.Writer, rows *table.Rows) error {
	out := csv.NewWriter(w)
	record := csvHeader(rows)
	if err := out.Write(record); err != nil {
		return err
	}
	for i := range rows.Len() {
		record = csvCells(record[:0], rows.Columns, i)
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// WriteText writes rows as aligned columns, with numbers rounded for reading.
func WriteText(w io.Writer, rows *table.Rows) error { return readable(rows).writeText(w) }

// display is a table spelled for a reader, in a terminal or in the report.
type display struct {
	Header []cell
	Rows   [][]cell
}

type cell struct {
	Text string
	Left bool // aligned as text, not as a number

	// Only the report shows these.
	Note              string // smaller, underneath
	Percent           int    // the length of the bar
	Bar, Strong, Code bool
}

func readable(rows *table.Rows) display {
	d := display{Header: each(rows.Columns, func(c table.Column) cell { return cell{Text: c.Name, Left: c.Kind == table.Text} })}
	for i := range rows.Len() {
		d.Rows = append(d.Rows, each(rows.Columns, func(c table.Column) cell {
			if c.Kind == table.Float {
				return cell{Text: chart.Number(c.Floats[i], 4)}
			}
			return cell{Text: cellText(&c, i), Left: c.Kind == table.Text}
		}))
	}
	return d
}

func (d display) writeText(w io.Writer) error {
	all := append([][]cell{d.Header}, d.Rows...)
	widths := make([]int, len(d.Header))
	for _, row := range all {
		for i, c := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(printable(c.Text)))
		}
	}
	var out strings.Builder
	for _, row := range all {
		cells := each(indexes(len(row)), func(i int) string {
			if row[i].Left {
				return runewidth.FillRight(printable(row[i].Text), widths[i])
			}
			return runewidth.FillLeft(printable(row[i].Text), widths[i])
		})
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// printable quotes text that holds what a terminal would act on.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

func number(v float64) string { return chart.Number(v, 3) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(float64(n)) + " " + noun
}

// list joins names as prose: "a, b and c".
func list(names []string) string {
	if n := len(names); n > 1 {
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
	return strings.Join(names, "")
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}

// when returns text if it applies.
func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}
