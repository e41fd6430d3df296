package plugin_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/cmd/cli"
	"github.com/picoworld/picoworld/experiments/results"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildClock builds testdata/clock as a module outside the checkout, and returns its folder.
func buildClock(t *testing.T) string {
	const path = "github.com/picoworld/picoworld"
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/clock")))
	root, err := filepath.Abs("../..")
	check(t, err)
	// It starts from our requirements, so that the build needs no network.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	for _, args := range [][]string{
		{"mod", "edit", "-module=example.org/clock", "-require=" + path + "@v0.0.0", "-replace=" + path + "=" + root},
		{"build", "-buildvcs=false", "-o", "clock.exe"},
	} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
	}
	return dir
}

// ending is a row of runs.
type ending struct{ status, failure, digest string }

func TestAUsersProgramAddsAPlugin(t *testing.T) {
	dir := buildClock(t)
	endings := func(t *testing.T, out string, status int, args string) map[int64]ending {
		t.Helper()
		command := exec.CommandContext(t.Context(), filepath.Join(dir, "clock.exe"), strings.Fields(args+" --no-report --out "+out)...)
		command.Dir = dir
		if said, err := command.CombinedOutput(); command.ProcessState.ExitCode() != status {
			t.Fatalf("%s: %v, want status %d\n%s", args, err, status, said)
		}
		folder, err := results.Open(filepath.Join(dir, out))
		check(t, err)
		rows, err := folder.Read("runs", "run", "status", "error", "digest")
		check(t, err)
		all, c := map[int64]ending{}, rows.Columns
		for i, run := range c[0].Ints {
			all[run] = ending{c[1].Texts[i], c[2].Texts[i], c[3].Texts[i]}
		}
		return all
	}
	const sweep = "sweep sleepers.yaml --replicates 4 "
	want := endings(t, "one", 0, sweep+"--workers 1 --record checkpoints --checkpoint-every 15")
	if len(want) != 4 || want[0] == want[1] {
		t.Fatalf("the runs ended as %v", want)
	}

	t.Run("workers change nothing", func(t *testing.T) {
		if got := endings(t, "four", 0, sweep+"--workers 4 --threads 2"); !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
	t.Run("a checkpoint holds its state", func(t *testing.T) {
		if got := endings(t, "fork", 0, "run one/checkpoints/run-2-tick-15.checkpoint --ticks 40"); got[0] != want[2] {
			t.Errorf("got %v, want %v", got[0], want[2])
		}
	})
	t.Run("a fault fails only its own run", func(t *testing.T) {
		// One worker does them all, so the sound run follows the faulty ones.
		got := endings(t, "faulty", 1, "sweep sleepers.yaml --vary fault=1,2,3,0 --workers 1")
		for run, cause := range []string{"NaN", "a spring broke", "+Inf"} {
			if e := got[int64(run)]; e.status != results.Failed || !strings.Contains(e.failure, cause) || !strings.Contains(e.failure, "tick 5") {
				t.Errorf("want a failure by %s at tick 5, got %v", cause, e)
			}
		}
		if alone := endings(t, "sound", 0, "sweep sleepers.yaml --vary fault=0"); got[3] != alone[0] {
			t.Errorf("the sound run ended as %v, but alone as %v", got[3], alone[0])
		}
	})
}

func TestTheStockProgramNamesAPluginThatItLacks(t *testing.T) {
	var said bytes.Buffer
	status := cli.Run(t.Context(), []string{"check", "testdata/clock/sleepers.yaml"}, io.Discard, &said)
	if got := fmt.Sprint(status, " ", &said); status != 2 || !strings.Contains(got, "no plug-in called clock") {
		t.Error(got)
	}
}
