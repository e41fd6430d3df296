package alife_test

import (
	"slices"
	"testing"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
)

func TestTextsAreRecordedAsTheyAreWritten(t *testing.T) {
	p := programOf(t, `
world: {width: 2}
ground: {attributes: {soil: "'sand' if x < 1 else 'clay'"}}
types:
  bird: {count: 3, attributes: {role: {text: dove}, run: {text: '=1+1'}}}
  rock: {count: 1}
rules: [{for: bird, do: "if id == 1: role = 'hawk'"}]`, alife.Options{Record: []string{"individuals", "cells"}})
	w := advance(t, must(p.NewWorld(1))(t), 1)
	w = reloaded(t, must(w.Edit(alife.Code{Text: "entity(2).role = 'owl'"}))(t), p)
	birds, cells := recorded(t, w, "individuals"), recorded(t, w, "cells")
	for column, want := range map[*table.Column][]string{
		birds.Column("role"): {"dove", "hawk", "owl", ""},
		birds.Column("run_"): {"=1+1", "=1+1", "=1+1", ""},
		cells.Column("soil"): {"sand", "clay"},
	} {
		if column == nil || !slices.Equal(column.Texts, want) {
			t.Errorf("got %+v, want %q", column, want)
		}
	}
}
