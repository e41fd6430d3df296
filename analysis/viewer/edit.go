package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/internal/shell"
	"github.com/picoworld/picoworld/internal/source"
)

func refuse(format string, args ...any) error { return alife.Pos{}.Errorf(format, args...) }

// Edit is [alife.World.Edit], but it refuses statements that change nothing,
// since a verb that a constraint forbids says so only by giving False.
func Edit(world *alife.World, statements string) (*alife.World, error) {
	if strings.TrimSpace(statements) == "" {
		return nil, refuse("the edit is empty: write statements, such as entity(7).die()")
	}
	file := &source.File{Name: "edit", Text: statements}
	edited, err := world.Edit(alife.Code{Text: statements, At: alife.Pos{File: file, Line: 1, Column: 1}})
	if err == nil && edited.Digest() == world.Digest() {
		return nil, refuse("the edit changed nothing: the world is already so, the entity is not alive, or a range, size, prerequisite or blocked cell forbids it")
	}
	return edited, err
}

// Save writes a checkpoint to a new file. If the file exists, it is left alone and the error is [fs.ErrExist].
func Save(world *alife.World, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err := cmp.Or(world.Save(file), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

type editRequest struct {
	Code string `json:"code"`
}

type editReply struct {
	Created *int64 `json:"created"` // the first entity that it made
}

func (p *player) edit(r editRequest) (reply editReply, err error) {
	if p.moving() {
		return reply, refuse("pause the world before editing it")
	}
	var crowd alife.Crowd
	p.run.world.Crowd(&crowd)
	newest := slices.Max(append(crowd.ID, -1))
	if err := p.run.edit(r.Code); err != nil {
		return reply, err
	}
	p.failure = ""
	p.announce()
	p.run.world.Crowd(&crowd)
	if created := slices.DeleteFunc(crowd.ID, func(id int64) bool { return id <= newest }); len(created) > 0 {
		reply.Created = new(slices.Min(created))
	}
	return reply, nil
}

func (p *player) undo(struct{}) (struct{}, error) {
	tick, err := p.run.undo()
	if err == nil {
		p.failure = ""
		p.head(tick)
	}
	return struct{}{}, err
}

type saveReply struct {
	Path    string `json:"path"`
	Command string `json:"command"` // that goes on from it
}

// save chooses the name itself, so a page has no say in where anything is written.
func (p *player) save(struct{}) (saveReply, error) {
	tick := p.run.world.Tick()
	stem := fmt.Sprintf("%s-tick-%d", filepath.Base(p.base.Name), tick)
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprintf("%s-%d", stem, n) {
		path, err := filepath.Abs(filepath.Join(p.subject.SaveIn, name+".checkpoint"))
		if err == nil {
			err = Save(p.run.world, path)
		}
		if !errors.Is(err, fs.ErrExist) {
			return saveReply{path, fmt.Sprintf("picoworld run %s --ticks %d", shell.Quote(path), tick+p.base.Model.Ticks())}, err
		}
	}
}
