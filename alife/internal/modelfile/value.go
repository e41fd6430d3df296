package modelfile

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/picoworld/picoworld/internal/source"
)

// Kind is what a parameter holds.
type Kind uint8

// The kinds of parameter.
const (
	Number Kind = iota
	Bool
	Text
)

// Value is a parameter's value. Only the field of its Kind is set.
type Value struct {
	Kind   Kind
	Number float64
	Bool   bool
	Text   string
}

// String names the kind as messages do: "a number", "true or false", "text".
func (k Kind) String() string {
	switch k {
	case Number:
		return "a number"
	case Bool:
		return "true or false"
	}
	return "text"
}

// String returns the canonical form, which ParseValue reads back exactly:
// the shortest decimal (with an exponent only below 1e-6 and from 1e21), true
// or false, or the text itself. Seeds are hashed from it, so it never changes.
func (v Value) String() string {
	switch size := math.Abs(v.Number); {
	case v.Kind == Bool:
		return strconv.FormatBool(v.Bool)
	case v.Kind == Text:
		return v.Text
	case size == 0:
		return "0"
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(v.Number, 'e', -1, 64)
	}
	return strconv.FormatFloat(v.Number, 'f', -1, 64)
}

// ParseValue reads text as a value of the given kind.
func ParseValue(text string, kind Kind) (v Value, err error) {
	switch v.Kind = kind; kind {
	case Number:
		v.Number, err = source.ParseNumber(text)
	case Bool:
		v.Bool, err = source.ParseBool(text)
	default:
		v.Text = text
	}
	return v, err
}

// MarshalJSON writes a plain number, boolean or string.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Kind == Text {
		return json.Marshal(v.Text)
	}
	return []byte(v.String()), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	var text string
	if len(data) > 0 && data[0] == '"' {
		err := json.Unmarshal(data, &text)
		*v = Value{Kind: Text, Text: text}
		return err
	}
	var err error
	if *v, err = ParseValue(string(data), Bool); err != nil {
		*v, err = ParseValue(string(data), Number)
	}
	if err != nil {
		return fmt.Errorf("a parameter's value is a number, true, false or a string, not %.40s", data)
	}
	return nil
}

// meantAsNumber matches what is likelier a faulty number than text: 1/3, 0,5, 3d6, .inf.
var meantAsNumber = regexp.MustCompile(`^[-+−–(]*(\.?\d|(?i:\.?(inf|infinity|nan))$)`)

// meantAsFormula matches n + 4, n*2 and sqrt(n), but not hawk-dove.
var meantAsFormula = regexp.MustCompile(`^\w+( [-+/] | ?\*|\(.*\)$)`)

// readValue reads a parameter's default, which decides its kind. Anything
// in quotes is text.
func readValue(n source.Node) Value {
	if !n.IsScalar() || n.IsEmpty() {
		n.Failf("a parameter needs one default: a number, true or false, or text; to try several, use vary: in an experiment")
		return Value{}
	}
	text := n.Text()
	if n.Style() != source.Plain {
		return Value{Kind: Text, Text: text}
	}
	if v, err := ParseValue(text, Bool); err == nil {
		return v
	}
	if meantAsFormula.MatchString(text) {
		n.Failf("a parameter is a fixed value, not a formula; write the formula where it is used or under functions:, or if it is text, put it in quotes")
	}
	if !meantAsNumber.MatchString(text) {
		return Value{Kind: Text, Text: text}
	}
	v, err := ParseValue(text, Number)
	if err != nil {
		n.Failf("%v, or if it is text, put it in quotes", err)
	}
	return v
}
