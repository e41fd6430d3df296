package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestDecode(t *testing.T) {
	const want = "a: é\nb: 2\n"
	little, big := []byte{0xff, 0xfe}, []byte{0xfe, 0xff}
	for _, u := range utf16.Encode([]rune("a: é\r\nb: 2\r\n")) {
		little, big = append(little, byte(u), byte(u>>8)), append(big, byte(u>>8), byte(u))
	}
	for _, data := range []string{want, "\ufeff" + want, "a: e\u0301\r\nb: 2\r", string(little), string(big)} {
		if f, err := Decode("f", []byte(data)); err != nil || f.Text != want {
			t.Errorf("%q gives %v, %v", data, f, err)
		}
	}
	for data, want := range map[string]string{"a: 1\nb: caf\xe9": "f:2:7: this is not UTF-8", string(little[2:6]): "f:1:2: this is not UTF-8"} {
		if _, err := Decode("f", []byte(data)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", data, err, want)
		}
	}
}

func TestReadFileLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.yaml")
	for size, refused := range map[int]bool{MaxBytes: false, MaxBytes + 1: true} {
		if err := os.WriteFile(path, []byte(strings.Repeat("#", size)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadFile(path); (err != nil) != refused {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestYAMLFaults(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 8))
	}
	for _, c := range []struct{ text, at, part string }{
		{"a: 1\na: 2", "2:1", "twice, first on line 1"},
		{"a: 1\n---\nb: 2", "3:1", "second YAML document"},
		{"a:\n\tb: 1", "2:1", "tabs"},
		{"a: |\n  x\n\ty\n", "3:1", "tabs"},
		{"a:\n\u00a0\u00a0b: 1", "2:1", "no-break"},
		{"a:\u00a01", "1:3", "no-break"},
		{"a: “b: c”", "1:4", "curly"},
		{"a: {m: randint(1, 5)}", "1:8", "comma"},
		{"a: [f(1, 5)]", "1:5", "comma"},
		{"a: {m: 0,5, n: 0,5}", "1:8", "point"},
		{"a: [0,1, 0,2]", "1:5", "decimal commas"},
		{"a: if x: y", "1:8", "end of a key"},
		{"a: {b: x[0]}", "1:9", "in quotes"},
		{"a: 'x' if y", "1:8", "whole value in quotes"},
		{"a: 'x\nb: 1", "1:4", "never closed"},
		{"a: {x: 1\nb: 2", "1:4", "not closed"},
		{"a: 1\nb:2\nc: 3", "2:1", "space after the colon"},
		{"a:\n    b: 1\n  c: 2", "3:3", "indentation"},
		{"```yaml\na: 1\n```", "1:1", "Markdown"},
		{"a: | x", "1:6", "next line"},
		{`a: "C:\data"`, "1:7", "backslash"},
		{"a: !x", "1:4", "not x"},
		{"a: ! x", "1:4", "not x"},
		{"a: *x", "1:4", "anchor"},
		{"{a: 1}: 2", "1:1", "must be a word"},
		{"a: &x [*x]", "1:4", "contains itself"},
		{"a: " + strings.Repeat("[", 70) + strings.Repeat("]", 70), "1:68", "64 deep"},
		{laughs, "1:", "aliases expand"},
	} {
		root, err := Parse(&File{"f", c.text})
		if err == nil {
			root.Map()[0].Value.List()
			err = root.Err()
		}
		var fault *Error
		if !errors.As(err, &fault) || !strings.HasPrefix(fault.Pos.String()+":", "f:"+strings.TrimSuffix(c.at, ":")+":") || !strings.Contains(fault.Message, c.part) {
			t.Errorf("%.40q gives %v\nwant %s: …%s…", c.text, err, c.at, c.part)
		}
	}
}

func TestErrorShowsTheLine(t *testing.T) {
	err := Pos{&File{"f", "a: 1\né: two\n"}, 2, 4}.Errorf("no")
	if want := "f:2:4: no\n    é: two\n       ^"; err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestMapKeepsOrderAndMerges(t *testing.T) {
	root, err := Parse(&File{"f", "---\np: &p {no: 1, y: 2}\nq: &q {y: 3, on: 4}\nr: {z: 5, <<: [*p, *q], no: 010}\n---\n"})
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	for _, e := range root.Map()[2].Value.Map() {
		got += fmt.Sprint(e.Key.Text(), "=", e.Value.Int(), " ")
	}
	if want := "z=5 y=2 on=4 no=10 "; got != want || root.Err() != nil {
		t.Errorf("got %s, %v; want %s", got, root.Err(), want)
	}
}

func TestKeys(t *testing.T) {
	keys := Keys[float64]{{Name: "speed", Doc: "How fast.", Shape: NumberShape, Required: true, Read: func(x *float64, n Node) { *x = n.Number() }}}
	for text, want := range map[string]string{
		"speed: 1e3": "1000 <nil>",
		"sped: 1":    `0 f:1:1: a car has no key "sped"; did you mean speed?`,
		"colour: 1":  `0 f:1:1: a car has no key "colour"; its keys are speed`,
		"{}":         "0 f:1:1: a car needs the key speed",
		"speed: [1]": "0 f:1:8: expected a single value",
	} {
		root, err := Parse(&File{"f", text})
		if err != nil {
			t.Fatal(err)
		}
		var speed float64
		keys.Read(root, "a car", &speed)
		if got := fmt.Sprint(speed, root.Err()); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	if s := keys.Schema(); s.Properties["speed"].Description != "How fast." || len(s.Required) != 1 || !strings.Contains(string(s.JSON("car")), `"additionalProperties": false`) {
		t.Errorf("the schema is %s", s.JSON("car"))
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{"010": 10, "1e6": 1e6, "1_000": 1000, ".5": 0.5, "+2.": 2, " −3 ": -3, "1E-2": 0.01} {
		if got, err := ParseNumber(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"0,5": "with a point", "1,000": "1_000", "1 000": "1_000", "5%": "fraction", "1e999": "too large",
		"NaN": "not a number", "inf": "not a number", "0x10": "not a number", "1__0": "not a number", "": "not a number",
	} {
		if _, err := ParseNumber(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
	for text, want := range map[string]int64{"9007199254740991": MaxInt, "1.5e3": 1500, "-010": -10, "3.0": 3} {
		if got, err := ParseInt(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"9007199254740992", "9007199254740990.5", "1." + strings.Repeat("0", 99) + "1", "1e-400", "1e-99999999999"} {
		if got, err := ParseInt(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"x", "width", "height", "regrowth"}
	for name, want := range map[string]string{"widht": "width", "WIDTH": "width", "regroth": "regrowth", "hight": "height", "y": "", "colour": "", "": ""} {
		if want != "" {
			want = "; did you mean " + want + "?"
		}
		if got := Suggest(name, known); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
