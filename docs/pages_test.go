// Package docs holds the manual, and the tests that keep it true.
//
// Each page is followed from top to bottom in a folder of its own. A word after
// a fence's language says what to do with the block:
//
//	```yaml              a whole model or experiment, which is checked and run
//	```yaml NAME.yaml    the same, and later commands find it by that name
//	```yaml in:WRAPPER   a fragment, run in place of FRAGMENT in testdata/wrappers/WRAPPER.yaml
//	```python in:WRAPPER the same, for statements
//	```sh                commands, whose runs are cut short as [bounded] describes
//	```sh exact          commands that later ones need in full
//
// The folder starts with docs/examples, and a copy of testdata/PAGE if there is
// one: the files that the page takes for granted, and in before.sh the commands.
package docs

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// page is a Markdown file, split into its code and its prose.
type page struct {
	path   string
	blocks []block
	prose  string
}

// block is a fenced block, or an indented one that starts with a picoworld command.
type block struct {
	line           int
	language, word string
	text           string
}

var (
	codeBlock = regexp.MustCompile("(?m)^ *```(\\S*) *(.*)\n((?s:.*?))^ *```$|^\n( {4}picoworld .*\n(?: {4}.*\n)*)")
	codeSpan  = regexp.MustCompile("`[^`]+`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	text := read(t, path)
	p := page{path: path, prose: codeBlock.ReplaceAllString(text, "\n")}
	for _, at := range codeBlock.FindAllStringIndex(text, -1) {
		parts := codeBlock.FindStringSubmatch(text[at[0]:at[1]])
		b := block{line: 1 + strings.Count(text[:at[0]], "\n"), language: parts[1], word: parts[2], text: parts[3]}
		if parts[4] != "" {
			b.language, b.text = "sh", parts[4]
		}
		p.blocks = append(p.blocks, b)
	}
	return p
}

// eachPage runs a subtest for the README and for every page, side by side.
func eachPage(t *testing.T, test func(*testing.T, page)) {
	paths, err := filepath.Glob("*.md")
	check(t, err)
	for _, path := range append(paths, filepath.Join("..", "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, readPage(t, path))
		})
	}
}

// anchors returns the fragments that GitHub makes of a page's headings.
func (p page) anchors() (anchors []string) {
	for _, title := range heading.FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return anchors
}

func TestLinksResolve(t *testing.T) {
	eachPage(t, func(t *testing.T, p page) {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			address, err := url.Parse(match[1])
			check(t, err)
			if address.IsAbs() {
				continue
			}
			target := p.path
			if address.Path != "" {
				target = filepath.Join(filepath.Dir(p.path), address.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("the link to %s is broken: %v", address, err)
			} else if address.Fragment != "" && !slices.Contains(readPage(t, target).anchors(), address.Fragment) {
				t.Errorf("the link to %s is broken: there is no such heading", address)
			}
		}
	})
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, filepath.Join("..", "README.md"))
	eachPage(t, func(t *testing.T, p page) {
		if filepath.Dir(p.path) == "." && !strings.Contains(readme, "(docs/"+p.path) {
			t.Error("README.md has no link to this page")
		}
	})
}
