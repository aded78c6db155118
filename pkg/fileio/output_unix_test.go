//go:build unix

package fileio_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/evmap/evmap/pkg/fileio"
)

func TestTheOwnerIsKept(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out")
	must(t, os.WriteFile(name, nil, 0o640))
	const user, group = 1234, 5678
	if err := os.Chown(name, user, group); err != nil {
		t.Skip("only root can give a file away")
	}
	must(t, begin(t, fileio.Create, name, "new").Commit())
	var stat syscall.Stat_t
	must(t, syscall.Stat(name, &stat))
	if stat.Uid != user || stat.Gid != group {
		t.Errorf("it belongs to %d:%d", stat.Uid, stat.Gid)
	}
}

func TestAChainOfLinksIsFollowedToANewFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o777))
	must(t, os.Symlink("a/b", "short"))
	must(t, os.Symlink("../second", "a/b/first"))
	must(t, os.Symlink("target", "a/second"))
	must(t, begin(t, fileio.Create, "short/first", "made").Commit())
	wantText(t, "a/target", "made")
}
