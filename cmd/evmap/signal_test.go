//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// interrupt feeds evmap a good event and a bad one, waits for the message about
// the second, and then sends SIGTERM. It returns the exit status.
func interrupt(t *testing.T, args ...string) int {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "evmap", append(args, "--select", "n=n | int")...)
	stdin, inErr := cmd.StdinPipe()
	stderr, outErr := cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(stdin, "n=1\nn=x\n")
	_, err := bufio.NewReader(stderr).ReadString('\n')
	if err := errors.Join(err, cmd.Process.Signal(syscall.SIGTERM)); err != nil {
		t.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, stderr) // until it exits
	_ = cmd.Wait()                     // the status is the result
	return cmd.ProcessState.ExitCode()
}

func TestInterruptLeavesTheOldOutput(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "out.json")
	writeFile(t, name, "old\n")
	status := interrupt(t, "-o", name)
	text, _ := os.ReadFile(name)
	if files, _ := os.ReadDir(dir); status != 143 || string(text) != "old\n" || len(files) != 1 {
		t.Errorf("exit status %d, the file has %q, and the folder %v", status, text, files)
	}
}

func TestInterruptKeepsWhatWasAppended(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out.sql")
	status := interrupt(t, "-o", name, "--append", "-O", "dialect=sqlite", "-O", "table=t")
	if text, _ := os.ReadFile(name); status != 143 || !strings.HasSuffix(string(text), "(1);\nCOMMIT;\n") {
		t.Errorf("exit status %d, and the file has %q", status, text)
	}
}

func TestInterruptRollsBackSQLOnStandardOutput(t *testing.T) {
	const script = `{ echo n=1; until grep -qs INSERT out; do sleep 0.1; done
		kill $(cat pid); while kill -0 $(cat pid); do sleep 0.1; done; } |
		sh -c 'echo $$ >pid; exec evmap -t sql -O dialect=sqlite -O table=t >out'; cat out`
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Dir = t.TempDir()
	if out, err := cmd.Output(); err != nil || !strings.HasSuffix(string(out), "('1');\nROLLBACK;\n") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestClosedPipeIsQuiet(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `yes a=1 | evmap | head -n 1`).CombinedOutput()
	if string(out) != "{\"a\":\"1\"}\n" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
}

// runWithClosedPipe runs evmap on a bad event and a good one, with a pipe that no one reads as its
// descriptor 3, and also as its standard error if asked. It returns the exit status.
func runWithClosedPipe(t *testing.T, asStderr bool, args ...string) int {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	cmd := exec.CommandContext(t.Context(), "evmap", append(args, "--select", "n=n | int")...)
	cmd.Stdin = strings.NewReader("n=x\nn=1\n")
	cmd.ExtraFiles = []*os.File{w}
	if asStderr {
		cmd.Stderr = w
	}
	if err := errors.Join(r.Close(), cmd.Start()); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // the status is the result
	return cmd.ProcessState.ExitCode()
}

func TestClosedStandardErrorLosesNoOutput(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "out.json")
	status := runWithClosedPipe(t, true, "-o", name)
	text, _ := os.ReadFile(name)
	if files, _ := os.ReadDir(dir); status != 1 || string(text) != "{\"n\":1}\n" || len(files) != 1 {
		t.Errorf("exit status %d, the file has %q, and the folder %v", status, text, files)
	}
}

func TestClosedPipeOfRejectsIsAFailure(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out.json")
	if status := runWithClosedPipe(t, false, "-o", name, "--rejects", "/dev/fd/3"); status != 3 {
		t.Errorf("exit status %d", status)
	}
}
