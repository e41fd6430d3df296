package alife_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/alife"
)

func describes(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("%q is missing from\n%s", part, page)
		}
	}
}

func TestEveryBuiltinIsDescribedInTheOrderOfODD(t *testing.T) {
	want := []string{"## 1. Purpose", "## 2. Entities, state variables and scales", "## 3. Process overview and scheduling",
		"## 4. Design concepts", "## 5. Initialisation", "## 6. Input data", "## 7. Submodels"}
	for _, name := range alife.Builtins() {
		page := must(must(alife.Load(name))(t).Compile(alife.Options{}))(t).Describe()
		if got := regexp.MustCompile(`(?m)^## .*`).FindAllString(page, -1); !slices.Equal(got, want) || strings.Contains(page, "%!") {
			t.Errorf("%s has the headings %q, or a botched format", name, got)
		}
	}
}

func TestDescriptionResolvesTypesAndTheSchedule(t *testing.T) {
	page := programOf(t, `
params:
  herd: 3   # head at the start
influences:
  ages: {attributes: {lifespan: 400}}
  lame: {modify: {speed: speed / 2}, priority: 3}
types:
  animal: {is: [ages], attributes: {speed: {value: 1, max: 9}}}
  deer: {parent: animal, count: herd * 2, genome: coat, attributes: {speed: 2}}
genomes: {coat: {mutation: 0.25, modules: {fur: {max: 4}}}}
rules:
  - {name: roam, for: deer, do: gain(lame)}
  - {name: roam, for: animal, do: wander()}`, alife.Options{Params: numbers(map[string]float64{"herd": 5})}).Describe()
	describes(t, page, "| `lifespan` | `400` |  |  | `ages` |", "| `speed` | `2` |  | `9` | `deer` |", "| `fur` | from its genes | `0` | `4` | `coat` |",
		"| `lame` | can be gained | modifies `speed = speed / 2` | 3 |", "point `0.25`", "| `herd` | `5` | `3` | head at the start |", "| `deer` | 10 |",
		"| 2 | `roam` | for `animal`; except `deer` |", "```python\ngain(lame)\n```")
}

func TestDescriptionKeepsUsersTextAsText(t *testing.T) {
	page := programOf(t, "summary: '# <b>x</b> [a](b)'\nparams:\n  motto: \"a|b`c\\nd\"   # *up* | <i>\n"+
		"types: {a: {count: 1}}\nrules:\n  - for: a\n    do: |\n      # ```\n      wander()\n", alife.Options{}).Describe()
	describes(t, page, `\# &lt;b&gt;x&lt;/b&gt; \[a\](b)`, "| `motto` | `` a\\|b`c d `` | \\*up\\* \\| &lt;i&gt; |\n", "````python\n# ```\nwander()\n````")
}

func TestDescriptionHasDescriptionsAndOnlyTheFunctionsInUse(t *testing.T) {
	model := must(alife.Parse(alife.Source{Name: "m.yaml", Text: `
include: [parts.yaml]
influences: {lame: {describe: {replace: {swift: slow}, add: limping}}}
types: {deer: {is: [lame], count: 1, describe: {set: a swift deer}, attributes: {age: first_age()}}}
measures: {m: outer()}`, Includes: map[string]string{"parts.yaml": `
influences: {winged: {}}
functions: {first_age(): 1, outer(): inner(), inner(): 2, idle(): 3, flap(): wander()}
rules: [{for: winged, do: flap()}]`}}))(t)
	page := must(model.Compile(alife.Options{}))(t).Describe()
	describes(t, page, "It sets the description to `a swift deer`.", "replaces `swift` in the description by `slow` and adds `limping` to the description")
	got := regexp.MustCompile("### Function .*").FindAllString(page, -1)
	if want := []string{"### Function `first_age()`", "### Function `outer()`", "### Function `inner()`"}; !slices.Equal(got, want) {
		t.Errorf("it lists %q, want %q", got, want)
	}
}
