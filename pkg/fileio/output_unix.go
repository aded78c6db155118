//go:build unix

package fileio

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// tryLock takes a file for this opening of it until that is closed, and reports false if another has it.
func tryLock(file *os.File) (bool, error) {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil, err
}

// mayWrite reports whether the user could write to a file in place.
func mayWrite(name string) bool { return !errors.Is(unix.Access(name, unix.W_OK), fs.ErrPermission) }

// inheritOwner gives a file the owner and the group of another, as far as the
// user may. It reports whether the group is the same.
func inheritOwner(file *os.File, old fs.FileInfo) bool {
	ids, ok := old.Sys().(*syscall.Stat_t)
	if !ok {
		return true
	}
	const unchanged = -1
	return file.Chown(int(ids.Uid), int(ids.Gid)) == nil || file.Chown(unchanged, int(ids.Gid)) == nil
}
