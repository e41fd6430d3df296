package chart

import (
	"fmt"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// letters sets text in Liberation Sans, which has Latin, Greek and Cyrillic.
// An SVG leaves other scripts to its viewer's fonts. A PNG cannot, so it shows
// their code points, which unlike empty boxes still tell names apart.
type letters struct {
	text.Plain
	raster bool
	face   font.Face
	buffer sfnt.Buffer
}

func newLetters(raster bool) *letters {
	l := &letters{Plain: text.Plain{Fonts: font.DefaultCache}, raster: raster}
	l.face = font.DefaultCache.Lookup(l.plain(8).Font, 8)
	return l
}

func (l *letters) plain(size vg.Length) text.Style {
	return text.Style{Color: Ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: l}
}

func (l *letters) bold(size vg.Length) text.Style {
	style := l.plain(size)
	style.Font.Weight = xfont.WeightBold
	return style
}

// has reports whether r can be drawn as it is. The font has Hebrew, but nothing
// here lays text out from right to left.
func (l *letters) has(r rune) bool {
	if r < unicode.MaxASCII {
		return true
	}
	glyph, err := l.face.Face.GlyphIndex(&l.buffer, r)
	return err == nil && glyph != 0 && !unicode.Is(unicode.Hebrew, r)
}

// spell returns txt as it will be written, and how many of its characters are
// left to the viewer's fonts.
func (l *letters) spell(txt string) (spelt string, foreign int) {
	var out strings.Builder
	for _, r := range txt {
		switch {
		case !unicode.IsGraphic(r) && !unicode.Is(unicode.Cf, r) || l.raster && !l.has(r):
			fmt.Fprintf(&out, "[U+%04X]", r)
			continue
		case !l.has(r):
			foreign++
		}
		out.WriteRune(r)
	}
	return out.String(), foreign
}

// Lines keeps a label on one line, whatever it holds.
func (l *letters) Lines(txt string) []string { return []string{txt} }

// Box allows for foreign characters being a full em wide.
func (l *letters) Box(txt string, f font.Font) (width, height, depth vg.Length) {
	spelt, foreign := l.spell(txt)
	width, height, depth = l.Plain.Box(spelt, f)
	return width + vg.Length(foreign)*f.Size/4, height, depth
}

// Draw writes txt as spell gives it.
func (l *letters) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	spelt, foreign := l.spell(txt)
	if style.Rotation == 0 {
		at.X += vg.Length(style.XAlign) * vg.Length(foreign) * style.Font.Size / 4
	}
	l.Plain.Draw(c, spelt, style, at)
}

// fit shortens txt in the middle until it is no wider than room. Names that
// are alike tend to differ at one end.
func fit(style text.Style, txt string, room vg.Length) string {
	runes := []rune(txt)
	for keep := min(len(runes)-1, 120); keep > 1 && style.Width(txt) > room; keep-- {
		txt = string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	return txt
}
