package design

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/source"
)

// MaxCSVBytes is the size of the largest file of points.
const MaxCSVBytes = 64 << 20

// Separators lists what may stand between the values in a file of points, and
// separators holds the characters in the same order.
var Separators = []string{"comma", "semicolon", "tab", "space"}

const separators = ",;\t "

// CSV says how to read a file of points.
type CSV struct {
	Separator string   // one of Separators; with semicolon, a comma in a number is the decimal mark
	Columns   []string // the names, if the file has no header
	// Name checks a column's name, and Value checks a cell and returns it in canonical form.
	Name  func(name string) error
	Value func(name, text string) (string, error)
}

// Read returns the listed design in a file. Blank rows and blank columns are
// skipped. An error starts with the line it is on.
func (c CSV) Read(file io.Reader) (results.Design, error) {
	d := results.Design{Kind: results.Listed}
	which := slices.Index(Separators, c.Separator)
	if which < 0 {
		return d, fmt.Errorf("the separator must be one of %s", strings.Join(Separators, ", "))
	}
	bounded := &io.LimitedReader{R: file, N: MaxCSVBytes + 1}
	reader := csv.NewReader(transform.NewReader(bounded, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = rune(separators[which]), -1, c.Separator != "tab"
	reader.LazyQuotes = true // so that a quoted header with another separator reaches checkHeader
	names := c.Columns
	if err := c.checkNames(names); err != nil {
		return d, err
	}
	for {
		cells, err := reader.Read()
		if bounded.N == 0 {
			return d, fmt.Errorf("the file is over the limit of %d MB: split it, or use design: latin", MaxCSVBytes>>20)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return d, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if strings.Join(cells, "") == "" {
			continue
		}
		if len(names) == 0 {
			names, err = cells, c.checkHeader(cells)
		} else {
			d.Rows = append(d.Rows, nil)
			d.Rows[len(d.Rows)-1], err = c.row(names, cells)
		}
		if err != nil {
			line, _ := reader.FieldPos(0)
			return d, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if len(d.Rows) == 0 {
		return d, errors.New("there are no points: write a row of parameter names, then a row for each point")
	}
	for _, name := range names {
		if name != "" {
			d.Factors = append(d.Factors, results.Factor{Name: name})
		}
	}
	return d, nil
}

func (c CSV) checkNames(names []string) error {
	for i, name := range names {
		if name == "" {
			continue
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("two columns are named %s: remove one", name)
		}
		if err := c.Name(name); err != nil {
			return err
		}
	}
	return nil
}

// checkHeader explains what is wrong with a first row, if anything is.
func (c CSV) checkHeader(cells []string) error {
	err := c.checkNames(cells)
	if err == nil {
		return nil
	}
	row := strings.Join(cells, "")
	if strings.HasPrefix(row, "PK\x03\x04") || strings.ContainsAny(row, "\x00\ufffd") {
		return errors.New("this is not UTF-8 text: save the sheet as CSV UTF-8")
	}
	if strings.Contains(row, "\r") {
		return errors.New("the lines end in a bare carriage return, as in Excel's Macintosh CSV: save the sheet as CSV UTF-8")
	}
	for i, name := range Separators {
		first, _, found := strings.Cut(cells[0], separators[i:i+1])
		if first = strings.Trim(first, `"`); source.LooksNumeric(first) {
			return errors.New("the first row holds numbers, not parameter names: add a header, or name the columns in order with columns: [a, b]")
		} else if found && c.Name(first) == nil {
			return fmt.Errorf("the names are separated by %ss: give separator: %s (or --separator %[2]s)", name, name)
		}
	}
	return fmt.Errorf("%w\nThe first row must hold only parameter names: delete any title or note above it, and any other column", err)
}

func (c CSV) row(names, cells []string) ([]string, error) {
	row := make([]string, 0, len(names))
	for i := range max(len(names), len(cells)) {
		named, filled := i < len(names) && names[i] != "", i < len(cells) && cells[i] != ""
		switch {
		case named && filled:
			text := cells[i]
			if c.Separator == "semicolon" && source.LooksNumeric(text) {
				text = strings.Replace(text, ",", ".", 1)
			}
			value, err := c.Value(names[i], text)
			if err != nil {
				return nil, err
			}
			row = append(row, value)
		case named:
			return nil, fmt.Errorf("%s has no value: fill it in, or check the separator", names[i])
		case filled && i >= len(names):
			return nil, fmt.Errorf("there are %d values for %d names: write decimals with a point, not a comma", len(cells), len(names))
		case filled:
			return nil, fmt.Errorf("column %d has no name: remove it (in pandas, index=False; in R, row.names=FALSE)", i+1)
		}
	}
	return row, nil
}
