package cli

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"picoworld": Main}) }

// TestScripts runs testdata/*.txtar. There, `exits N COMMAND…` requires an exit status.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			if status := strconv.Itoa(exitStatus(ts.Exec(args[1], args[2:]...))); status != args[0] {
				ts.Fatalf("exit status %s, want %s", status, args[0])
			}
		},
	}})
}

func exitStatus(err error) int {
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// picoworld runs a command that must succeed, and returns what it printed.
func picoworld(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := Run(t.Context(), args, &stdout, &stderr); status != 0 {
		t.Fatalf("picoworld %s: exit status %d\n%s", strings.Join(args, " "), status, stderr.String())
	}
	return stdout.String()
}

func TestEveryCommandHasExamplesWhoseFlagsParse(t *testing.T) {
	for _, name := range append(commandNames(newRoot()), "help", "completion") {
		if !strings.Contains(picoworld(t, "help", name), "Examples:") {
			t.Errorf("%s has no examples", name)
		}
	}
	for _, command := range commands {
		for line := range strings.Lines(command().Example) {
			if words := strings.Fields(line); len(words) > 2 && words[0] == "picoworld" {
				cmd := command()
				if err := cmd.ParseFlags(words[2:]); err != nil {
					t.Errorf("%s: %v", line, err)
				}
			}
		}
	}
}
